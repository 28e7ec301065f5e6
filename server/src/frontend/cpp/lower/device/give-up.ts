import type { TokenRange } from '../../../../source/token';
import { ASM_WORDS } from '../../keywords';
import type { Scope } from '../../semantics/scope';
import { mentionsOf } from '../../semantics/syntax-queries';
import { lookUp } from '../../semantics/visibility';
import type { Lowering, Operand } from './lowering';
import { forget, lend } from './operands';

const ENDS_THREAD = /\b(?:exit|trap)\s*;/;

/** Stands in for code that is not lowered: it may write, and write through, whatever it names. */
export function giveUp(l: Lowering, code: TokenRange, scope: Scope, seen = new Set<Operand>()): void {
  for (const name of mentionsOf(code)) {
    const entity = lookUp(name, scope);
    const operand = name === 'this' || entity?.kind === 'field' ? l.frame.self : entity && l.locals.get(entity);
    if (operand) handOver(l, operand, code, seen);
  }
}

/** For what code out of sight may take by reference. */
export function handOver(l: Lowering, operand: Operand, node: TokenRange, seen = new Set<Operand>()): void {
  if (seen.size === seen.add(operand).size) return;
  if (operand.kind === 'closure') return giveUp(l, operand.lambda, operand.scope, seen);
  lend(l, operand, node);
  forget(l, operand);
}

/** Of text that did not parse, only inline assembly is known to hold no `return` and no loop. */
export function mayHideJump({ tokens, from, to }: TokenRange): boolean {
  return !ASM_WORDS.has(tokens[from]!.text) || tokens.slice(from, to).some(({ text }) => ENDS_THREAD.test(text));
}
