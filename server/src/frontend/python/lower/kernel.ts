import type { Statement } from '../../../ir/device/statements';
import { TOO_LARGE } from '../../../ir/device/writer';
import type { FunctionDefinition } from '../ast';
import { DATA, Lowering, type Operand } from './lowering';
import type { Globals } from './meanings';
import { lowerBody } from './statements';

export interface LoweredKernel {
  /** Undefined if it is too large. */
  readonly statements: readonly Statement[] | undefined;
  /** How many indices each array among the arguments is given. Its addresses count in that many axes. */
  readonly ranks: ReadonlyMap<string, number>;
  readonly seesBlocks: boolean;
  readonly staticShared: number;
  readonly staticSharedDoubt: string | undefined;
}

function modesIn(statements: readonly Statement[], found = new Map<unknown, Set<string>>()): Map<unknown, Set<string>> {
  for (const one of statements) {
    if (one.kind === 'access')
      found.set(one.address.buffer, (found.get(one.address.buffer) ?? new Set<string>()).add(one.mode));
    for (const inner of one.kind === 'if' ? [one.then, one.otherwise] : 'body' in one ? [one.body] : [])
      modesIn(inner, found);
  }
  return found;
}

/** A kernel of Numba or `cupyx.jit`, with its device functions in place. */
export function lowerPythonKernel(definition: FunctionDefinition, globals: Globals): LoweredKernel {
  const l = new Lowering();
  const args = definition.parameters.map(({ name, span, takes }, i): Operand =>
    takes === 'position'
      ? { kind: 'parameter', buffer: { name, space: 'argument', span, path: `${i}`, elementBytes: 1 } }
      : DATA,
  );
  try {
    const statements = l.collect(() => lowerBody(l, definition, globals, args));
    const modes = modesIn(statements);
    const buffers = [...l.shared.values()]
      .map(({ address }) => address.buffer!)
      .filter(({ space }) => space === 'static shared');
    // The compiler drops an array that is never read, or never written.
    const kept = buffers.filter((buffer) => modes.get(buffer)?.has('read') && modes.get(buffer)!.size > 1);
    const doubt =
      l.sharedDoubt ?? (kept.length < buffers.length ? 'the compiler may drop an array that is not used' : undefined);
    return {
      statements,
      ranks: l.ranks,
      seesBlocks: l.seesBlocks,
      staticShared: kept.reduce((sum, { bytes = 0 }) => sum + bytes, 0),
      staticSharedDoubt: doubt,
    };
  } catch (error) {
    if (error !== TOO_LARGE) throw error;
    return {
      statements: undefined,
      ranks: new Map(),
      seesBlocks: true,
      staticShared: 0,
      staticSharedDoubt: 'the kernel is too large to follow',
    };
  }
}
