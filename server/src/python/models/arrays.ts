// Arrays and tensors, of which only the shape and the size of an element matter.
import { rangeOf } from '../../domain/ranges';
import { lastName, spanOf } from '../../frontend/python/ast';
import { itemSizeOf, KEEPS_SHAPE, KEEPS_TYPE } from '../../library/python/modules';
import { argumentOf, valueOfArgument } from '../arguments';
import { extent, extentOf, opaqueBehind, partOf } from '../attributes';
import { itemsOf } from '../collections';
import { Machine } from '../machine';
import { asNumber, constant, mayBeTuple, productOf, rounded, whole } from '../numbers';
import { shortText } from '../unknowns';
import {
  type Arguments,
  type ArrayValue,
  type Int,
  integerOf,
  type Modelled,
  type Plain,
  stringOf,
  tuple,
  type Value,
} from '../values';
import { type Model, type Models, onPlain } from './model';

export function itemSizeOfType(given: Value | undefined): number | undefined {
  if (given?.kind === 'modelled') return given.itemSize;
  const name = given?.kind === 'opaque' ? given.path : given && stringOf(given);
  return name === undefined ? undefined : itemSizeOf(name);
}

const dtype = (itemSize: number | undefined): Modelled | undefined =>
  itemSize === undefined
    ? undefined
    : { kind: 'modelled', itemSize, attribute: (name) => (name === 'itemsize' ? constant(itemSize) : undefined) };

function extentsOf(m: Machine, values: readonly Value[]): Int[] | undefined {
  const extents = values.map((given) => {
    const value = m.resolve(given);
    return value.kind === 'opaque' || value.kind === 'int' ? asNumber(m, value) : undefined;
  });
  return extents.length > 0 && extents.every((extent) => extent?.kind === 'int')
    ? extents.map((extent) => ({ ...extent, type: 'int' }))
    : undefined;
}

/** One tuple or number, or with `isSpread` a number for each axis. */
function shapeOf(m: Machine, args: Arguments, isSpread: boolean, at = 0): Int[] | undefined {
  const keyword = args.named.get('shape') ?? args.named.get('size');
  const given = (keyword ? [keyword] : args.positional.slice(at, isSpread ? undefined : at + 1)).map(({ value }) =>
    m.resolve(value),
  );
  const [only, more] = given;
  if (!only || args.rest.length > 0) return undefined;
  if (more) return extentsOf(m, given);
  return mayBeTuple(m, only) ? undefined : extentsOf(m, itemsOf(m, only) ?? given);
}

function sizeGiven(m: Machine, args: Arguments, position: number, otherwise: number | undefined): number | undefined {
  const type = valueOfArgument(m, args, position, 'dtype');
  return type ? itemSizeOfType(type) : otherwise;
}

const array = (
  shape: readonly Int[] | undefined,
  itemSize: number | undefined,
  { call }: Arguments,
): ArrayValue | undefined => shape && { kind: 'array', shape, itemSize, span: spanOf(call) };

const making =
  (typeAt: number, defaultSize: number | undefined, isSpread = false, shapeAt = 0): Model =>
  (m, args) =>
    array(shapeOf(m, args, isSpread, shapeAt), sizeGiven(m, args, typeAt, defaultSize), args);

const MAX_RANK = 6;

function shapeOfItems(m: Machine, value: Value, rank = 1): Int[] | undefined {
  const [start, stop, step] = (value.kind === 'modelled' && value.range) || [];
  if (start?.operand === 0n && step?.operand === 1n && (integerOf(stop!) ?? 0) >= 0) return [stop!];
  const items = value.kind === 'dict' || rank > MAX_RANK ? undefined : itemsOf(m, value);
  const inner =
    items?.[0] &&
    (items.every(({ kind }) => kind === 'int' || kind === 'float') ? [] : shapeOfItems(m, items[0], rank + 1));
  const isWritten = items?.every((item) => item.kind !== 'int' || item.type === 'int');
  return inner && isWritten ? [constant(items.length), ...inner] : undefined;
}

/** What is out of sight stands for its copy, so that the two share their extents. */
const copying: Model = onPlain((m, [source], args) => {
  if (source?.kind === 'opaque' && !source.path) return source;
  if (!source || args.named.has('shape') || args.named.has('ndmin')) return undefined;
  const isRetyped = args.positional.length > 1 && !/to_device|to_gpu/.test(lastName(args.call));
  const own = source.kind === 'array' && !isRetyped ? source.itemSize : undefined;
  return array(source.kind === 'array' ? source.shape : shapeOfItems(m, source), sizeGiven(m, args, -1, own), args);
});

const arange: Model = onPlain((m, values, args) => {
  const [first, second, step] = values.map((value) => asNumber(m, value));
  if (first?.kind !== 'int' || (values[1] && second?.kind !== 'int') || step || args.named.has('step'))
    return undefined;
  const length = second?.kind === 'int' ? whole(m, '-', second, first) : first;
  return (integerOf(length) ?? 0) < 0
    ? undefined
    : array([{ ...length, type: 'int' }], sizeGiven(m, args, -1, undefined), args);
});

export const ARRAY_MODELS: Models = {
  '{numpy,cupy}.{zeros,ones,empty} numba.cuda.{device,pinned,mapped,managed}_array pycuda.gpuarray.{zeros,ones,empty,GPUArray}':
    making(1, 8),
  '{numpy,cupy}.full': making(2, undefined),
  '{numpy,cupy}.random.{rand,randn}': making(-1, 8, true),
  '{numpy,cupy}.random.{random,random_sample,standard_normal}': making(-1, 8),
  '{numpy,cupy}.random.{randint,integers,uniform,normal} torch.randint': making(-1, undefined, false, 2),
  'torch.{zeros,ones,empty,rand,randn}': making(-1, undefined, true),
  'torch.full': making(-1, undefined),
  '{numpy,cupy}.linspace': (m, args) =>
    array(extentsOf(m, [argumentOf(m, args, 2, 'num')?.value ?? constant(50)]), sizeGiven(m, args, -1, 8), args),
  '{numpy,cupy}.{eye,identity}': onPlain((m, [side, more], args) =>
    array(
      side && !more && !args.named.has('M') ? extentsOf(m, [side, side]) : undefined,
      sizeGiven(m, args, -1, 8),
      args,
    ),
  ),
  '{numpy,cupy}.random.{default_rng,RandomState}': (m) => ({
    kind: 'modelled',
    attribute: (name) => m.unknowns.external(`numpy.random.${name}`),
  }),
  '{numpy,cupy,torch}.arange': arange,
  '{numpy,cupy,torch}.{zeros,ones,empty,full,rand,randn}_like {numpy,cupy}.{array,asarray,ascontiguousarray,asnumpy,copy} torch.{tensor,as_tensor,from_numpy}':
    copying,
  'numba.cuda.{to_device,device_array_like,as_cuda_array} pycuda.gpuarray.{to_gpu,to_gpu_async,zeros_like,empty_like}':
    copying,
  'pycuda.driver.{In,Out,InOut}': onPlain((_, [given]) => (given?.kind === 'array' ? given : undefined)),
  'pycuda.driver.mem_alloc': (m, args) => array(shapeOf(m, args, false), 1, args),
  '{numpy,cupy}.dtype': onPlain((_, [type]) => dtype(itemSizeOfType(type))),
};

export function attributeOfArray(m: Machine, value: ArrayValue, name: string): Value | undefined {
  const { shape, itemSize } = value;
  if (name === 'shape') return tuple(shape);
  if (name === 'size') return productOf(m, shape);
  if (name === 'ndim') return constant(shape.length);
  if (name === 'T') return { ...value, shape: shape.toReversed() };
  if (name === 'gpudata') return value;
  if (name === 'dtype') return dtype(itemSize);
  if (itemSize === undefined) return undefined;
  return name === 'itemsize'
    ? constant(itemSize)
    : name === 'nbytes'
      ? productOf(m, [...shape, constant(itemSize)])
      : undefined;
}

function reshaped(m: Machine, value: ArrayValue, args: Arguments): Value | undefined {
  const shape = shapeOf(m, args, true);
  if (!shape || shape.some(({ operand }) => typeof operand !== 'bigint' && rangeOf(operand, m.path.facts).min < 0n))
    return undefined;
  const [given, size] = [shape.filter(({ operand }) => operand !== -1n), productOf(m, value.shape)];
  const rest = given.length === 0 ? size : whole(m, '//', size, productOf(m, given));
  return { ...value, shape: shape.map((extent) => (extent.operand === -1n ? rest : extent)) };
}

export function methodOfArray(m: Machine, object: Plain, name: string, args: Arguments): Value | undefined {
  const [first] = args.positional;
  const axis = first && name === 'size' ? integerOf(m.resolve(first.value)) : undefined;
  if (object.kind === 'float' && name === 'astype' && /int/.test(shortText(first?.node ?? args.call.callee)))
    return rounded(m, 'truncate', object);
  if (object.kind !== 'array') {
    const whole = opaqueBehind(m, object);
    if (!whole || whole.path) return undefined;
    if (name === 'numel' || name === 'nelement')
      return m.unknowns.once(`numel ${whole.term.id}`, () => extent(m, whole, shortText(args.call)));
    if (name === 'dim' || name === 'element_size')
      return partOf(m, whole, name === 'dim' ? '.ndim' : '.itemsize').value;
    if (name === 'size')
      return first ? (axis === undefined ? undefined : extentOf(m, whole, axis)) : partOf(m, whole, '.shape').value;
    return name !== 'copy' && (KEEPS_TYPE.has(name) || KEEPS_SHAPE.has(name)) ? whole : undefined;
  }
  if (KEEPS_TYPE.has(name) || (name === 'get' && !first)) return object;
  if (KEEPS_SHAPE.has(name))
    return { ...object, itemSize: name === 'astype' ? itemSizeOfType(first && m.resolve(first.value)) : undefined };
  if (name === 'size') return first ? (axis === undefined ? undefined : object.shape.at(axis)) : tuple(object.shape);
  if (name === 'numel' || name === 'nelement') return productOf(m, object.shape);
  if (name === 'element_size') return attributeOfArray(m, object, 'itemsize');
  if ((name === 'ravel' || name === 'flatten') && !first && args.named.size === 0)
    return { ...object, shape: [productOf(m, object.shape)] };
  return name === 'reshape' || name === 'view'
    ? first?.value.kind === 'opaque'
      ? undefined
      : reshaped(m, object, args)
    : undefined;
}

/** `a[:n]` and `a[i:j]`, where the bounds and the first extent are known. */
export function sliceOfArray(
  value: ArrayValue,
  [start = 0, stop = Infinity, step = 1]: readonly (number | undefined)[],
): Value | undefined {
  const [first, ...others] = value.shape;
  const length = integerOf(first!) ?? NaN;
  const [from, to] = [start, stop].map((bound) => (bound < 0 ? Math.max(length + bound, 0) : Math.min(bound, length)));
  const count = Math.max(to! - from!, 0);
  return step === 1 && !Number.isNaN(count) ? { ...value, shape: [constant(count), ...others] } : undefined;
}

/** Arithmetic with a number, or with an array of the same shape. */
export function elementwise(a: Plain, b: Plain): Value | undefined {
  const [own, other] = a.kind === 'array' ? [a, b] : [b as ArrayValue, a];
  const isAlike =
    other.kind === 'array' &&
    other.shape.length === own.shape.length &&
    other.shape.every(({ operand }, i) => operand === own.shape[i]!.operand);
  const isScalar = (other.kind === 'int' && other.type === 'int') || (other.kind === 'float' && other.value !== null);
  return isAlike || isScalar ? { ...own, itemSize: undefined } : undefined;
}
