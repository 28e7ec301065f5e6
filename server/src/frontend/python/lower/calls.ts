// Numba's own functions, and device functions, which are written out where they are called.
import { type Axis, constant, indexTerm, operation, type Term, UNKNOWN, valueOf, wrap } from '../../../ir/device/terms';
import { type Call, type Expression, lastName, spanOf } from '../ast';
import { accessElement, extentIn, sharedArray } from './arrays';
import { lower, termOf } from './expressions';
import { DATA, type Frame, Lowering, type Operand, value } from './lowering';
import type { Role } from './meanings';
import { lowerBody } from './statements';

const MAX_DEPTH = 6;

const argumentNode = ({ args }: Call, position: number, name: string): Expression | undefined =>
  (args.find((one) => one.name === name) ?? (args[position]?.name === undefined ? args[position] : undefined))?.value;

/** `cuda.grid(n)` and `cuda.gridsize(n)`. */
function alongAxes(count: Operand | undefined, along: (axis: Axis) => Term): Operand {
  const axes = ([0, 1, 2] as const).slice(0, (count && valueOf(termOf(count))) ?? 0).map((axis) => value(along(axis)));
  return axes.length > 1 ? { kind: 'tuple', items: axes } : (axes[0] ?? DATA);
}

function callRole(l: Lowering, role: Role, call: Call, name: string): Operand {
  if (role === 'shared array')
    return sharedArray(l, call, argumentNode(call, 0, 'shape'), argumentNode(call, 1, 'dtype'), name);
  if (role === 'shared memory')
    return sharedArray(l, call, argumentNode(call, 1, 'size'), argumentNode(call, 0, 'dtype'), name);
  const isIndexed = role === 'atomic' && call.args.length > 2 && lastName(call) !== 'compare_and_swap';
  const args = call.args.map((one, i) => (isIndexed && i === 1 ? DATA : lower(l, one.value)));
  const [first = DATA, , third = DATA] = args;
  switch (role) {
    case 'grid':
      return alongAxes(first, (axis) =>
        operation('+', operation('*', indexTerm('block', axis), indexTerm('threads', axis)), indexTerm('thread', axis)),
      );
    case 'gridsize':
      return alongAxes(first, (axis) => operation('*', indexTerm('blocks', axis), indexTerm('threads', axis)));
    case 'len':
      if (first.kind === 'array') return value(constant(first.lengths?.[0] ?? NaN));
      return first.kind === 'parameter'
        ? value(extentIn(first.buffer, 0))
        : first.kind === 'tuple'
          ? value(constant(first.items.length))
          : DATA;
    case 'min':
    case 'max':
      return args.length > 1 ? value(args.map(termOf).reduce((a, b) => operation(role, a, b))) : DATA;
    case 'integer':
      return value(termOf(first));
    case 'atomic':
      return isIndexed ? accessElement(l, first, call.args[1]!.value, 'update', call) : l.lend(first, call);
    case 'shuffle':
      l.emit({
        kind: 'shuffle',
        mask: wrap(termOf(first), 32, false),
        distance: termOf(third),
        width: constant(32),
        span: spanOf(call),
      });
      return DATA;
    default:
      for (const one of args) if (one.kind === 'array') l.lend(one, call);
      return DATA;
  }
}

export function lowerCall(l: Lowering, call: Call, name: string): Operand {
  const callee = lower(l, call.callee);
  if (callee.kind === 'library' && callee.role) return callRole(l, callee.role, call, name);
  const args = call.args.map((one) => lower(l, one.value));
  if (callee.kind === 'function') {
    const { definition, globals } = callee;
    const callers: Frame[] = [];
    for (let frame: Frame | undefined = l.frame; frame; frame = frame.caller) callers.push(frame);
    const isPlain =
      call.args.every((one) => one.name === undefined && one.value.kind !== '*') &&
      definition.parameters.every(({ takes }) => takes === 'position');
    if (isPlain && callers.length < MAX_DEPTH && callers.every((frame) => frame.definition !== definition))
      return lowerBody(l, definition, globals, args);
    l.sharedDoubt ??= `\`${definition.name}\` is not followed`;
  }
  l.seesBlocks = true;
  for (const one of args) l.lend(one, call);
  l.emit({ kind: 'access', mode: 'lend', address: UNKNOWN, bytes: undefined, subscripts: [], span: spanOf(call) });
  return DATA;
}
