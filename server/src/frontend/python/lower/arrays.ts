// Indexing, and shared arrays.
import type { Access } from '../../../ir/device/statements';
import {
  type Buffer,
  constant,
  operation,
  parameter,
  startOf,
  type Term,
  UNKNOWN,
  valueOf,
} from '../../../ir/device/terms';
import type { Span } from '../../../source/source';
import { type Call, type Expression, spanOf } from '../ast';
import { lower, termOf } from './expressions';
import { DATA, Lowering, type Operand, value, type View } from './lowering';

export const extentIn = ({ path, name }: Buffer, axis: number | 'size'): Term =>
  parameter(`${path}.${axis}`, axis === 'size' ? `${name}.size` : `${name}.shape[${axis}]`);

function inArgument(l: Lowering, buffer: Buffer, indices: readonly Term[]): View {
  const path = buffer.path!;
  const rank = l.ranks.get(path) ?? indices.length;
  // An array that is indexed in two ways has no one length.
  l.ranks.set(path, rank === indices.length ? rank : Infinity);
  const offset = indices.reduce((before, index, axis) =>
    operation('+', operation('*', before, extentIn(buffer, axis)), index),
  );
  return { kind: 'array', address: operation('+', startOf(buffer), offset), lengths: [], bytes: 1, subscripts: [] };
}

function inShared({ address, lengths = [], bytes, subscripts }: View, indices: readonly Term[]): View {
  const strideOf = (axis: number): Term =>
    constant(lengths.slice(axis + 1).reduce<number>((product, length) => product * (length ?? NaN), bytes ?? 1));
  return {
    kind: 'array',
    address: indices.reduce((sum, index, axis) => operation('+', sum, operation('*', index, strideOf(axis))), address),
    lengths: lengths.slice(indices.length),
    bytes,
    subscripts: [...subscripts, ...indices.map((index, axis) => ({ index, length: lengths[axis] }))],
  };
}

const hasSlice = (index: Expression): boolean =>
  index.kind === 'tuple' ? index.items.some(hasSlice) : ['slice', 'string', 'other'].includes(index.kind);

/** Does what `mode` says to an element. A row of a shared array is only picked. */
export function accessElement(
  l: Lowering,
  whole: Operand,
  index: Expression,
  mode: Access['mode'],
  node: Span,
): Operand {
  const given = hasSlice(index) ? undefined : lower(l, index);
  const indices = given && (given.kind === 'tuple' ? given.items : [given]).map(termOf);
  const view = !indices?.length
    ? undefined
    : whole.kind === 'parameter'
      ? inArgument(l, whole.buffer, indices)
      : whole.kind === 'array'
        ? inShared(whole, indices)
        : undefined;
  if (!view) {
    if (mode !== 'read')
      l.emit({ kind: 'access', mode, address: UNKNOWN, bytes: undefined, subscripts: [], span: spanOf(node) });
    return l.lend(whole, node);
  }
  if (view.lengths?.length) return mode === 'read' ? view : l.lend(view, node);
  l.emit({
    kind: 'access',
    mode,
    address: view.address,
    bytes: view.bytes,
    subscripts: view.subscripts,
    span: spanOf(node),
  });
  return DATA;
}

/** `shape` is 0, or in CuPy `None`, for the launch's dynamic bytes. */
export function sharedArray(
  l: Lowering,
  call: Call,
  shape: Expression | undefined,
  type: Expression | undefined,
  name: string,
): View {
  const given = shape && !(shape.kind === 'constant' && shape.value === null) ? lower(l, shape) : value(constant(0));
  const lengths = (given.kind === 'tuple' ? given.items : [given]).map((item) => valueOf(termOf(item)));
  const element = type && lower(l, type);
  const bytes = element?.kind === 'library' ? element.itemSize : undefined;
  const isDynamic = lengths.length === 1 && lengths[0] === 0;
  const total = lengths.reduce<number>((product, length) => product * (length ?? NaN), bytes ?? NaN);
  if (!isDynamic && Number.isNaN(total)) l.sharedDoubt = `the size of \`${name}\` is not known`;
  const buffer: Buffer = {
    name,
    space: isDynamic ? 'dynamic shared' : 'static shared',
    span: spanOf(call),
    bytes: isDynamic || Number.isNaN(total) ? undefined : total,
    elementBytes: bytes,
  };
  if (!l.shared.has(call))
    l.shared.set(call, {
      kind: 'array',
      address: startOf(buffer),
      lengths: isDynamic ? [undefined] : lengths,
      bytes,
      subscripts: [],
    });
  return l.shared.get(call)!;
}
