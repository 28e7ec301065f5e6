// Calls of what has no body in sight.
import { constant, UNKNOWN } from '../../../../ir/device/terms';
import type { TokenRange } from '../../../../source/token';
import type { Call, Expression, Name } from '../../ast';
import { spanOf } from '../../locate';
import { resolveArguments, resolveName } from '../../semantics/lookup';
import type { Scope } from '../../semantics/scope';
import { lastName } from '../../semantics/syntax-queries';
import { INT, UNKNOWN as UNKNOWN_TYPE, UNSIGNED } from '../../semantics/types';
import { handOver } from './give-up';
import { KERNEL_LABEL, type Lowering, type Operand } from './lowering';
import { access, converted, data, lend, read } from './operands';
import { applyBinary } from './operators';
import { pointee } from './places';

/** It may write its arguments, and do the thread's work. */
export function callUnseen(l: Lowering, args: readonly Operand[], node: TokenRange): Operand {
  for (const argument of args) handOver(l, argument, node);
  access(l, 'lend', { kind: 'memory', type: UNKNOWN_TYPE, address: UNKNOWN, subscripts: [], node });
  return data();
}

export function callLibrary(
  l: Lowering,
  name: string,
  qualifier: string | undefined,
  args: readonly Operand[],
  call: Call,
): Operand {
  const { library } = l;
  if (library.endsThread(name)) l.emit({ kind: 'leave', label: KERNEL_LABEL });
  if (!library.isPure(name, qualifier)) return callUnseen(l, args, call);

  const values = args.map((argument) => read(l, argument));
  const [first, second, third, fourth] = values;
  if (first && second && values.length === 2) {
    if (name === 'min' || name === 'max') return applyBinary(name, first, second);
    if (name === '__mul24' || name === '__umul24') return applyBinary('*', first, second);
  }
  if (first && (library.isAtomic(name) || name === '__ldg')) {
    const target = first.target ?? pointee(first, call.args[0]!);
    if (name === '__ldg') return read(l, target);
    if (target.kind === 'memory') access(l, 'update', target);
    return data(target.type);
  }
  if (first && second && third && library.shufflesUpward(name)) {
    const width = fourth ? converted(fourth, INT) : constant(32);
    l.emit({
      kind: 'shuffle',
      mask: converted(first, UNSIGNED),
      distance: converted(third, INT),
      width,
      span: spanOf(call),
    });
    return data(second.type);
  }
  for (const given of values) lend(l, given, call);
  return data();
}

/** The name that a type's aliases end in, and the scope of its arguments. */
function classNamed(name: Name, scope: Scope, depth = 0): { name: Name; scope: Scope } {
  const entity = name.parts.at(-1)?.args ? undefined : resolveName(name, scope);
  const isAlias = entity?.kind === 'alias' && entity.declaration.type.kind === 'named-type' && depth < 8;
  return isAlias ? classNamed(entity.declaration.type.name, entity.scope, depth + 1) : { name, scope };
}

/** For `Reduce(storage).Sum(x)`, where `Reduce` is a class out of sight that was told the size of the block. */
export function noteCollective(
  l: Lowering,
  { object, member }: Expression & { kind: 'member' },
  call: Call,
  outer: Scope,
): void {
  const written =
    object.kind === 'call'
      ? object.callee
      : object.kind === 'construct' && object.type.kind === 'named-type'
        ? object.type.name
        : undefined;
  if (written?.kind !== 'name') return;
  const { name, scope } = classNamed(written, outer);
  const positions = l.library.blockArgumentsOf(lastName(name));
  const spelled = name.parts.at(-1)?.args;
  if (!positions || !spelled || resolveName(name, scope)) return;
  const args = resolveArguments(spelled, scope);
  const axes = positions
    .map((at) => args[at])
    .map((axis) => (!axis ? 1 : axis.kind === 'constant' ? Number(axis.value) : NaN));
  const threads = axes.reduce((product, axis) => product * axis);
  const allowsFewer = l.library.takesThreadCount(member.name, call.args.length);
  if (threads > 1) l.emit({ kind: 'collective', name: lastName(name), threads, allowsFewer, span: spanOf(call) });
}
