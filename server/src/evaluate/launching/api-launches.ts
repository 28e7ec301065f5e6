import type { Call } from '../../frontend/cpp/ast';
import type { LaunchApi } from '../../frontend/cpp/launch-functions';
import { fieldNamed } from '../../frontend/cpp/semantics/records';
import { INT, SIZE, UNSIGNED } from '../../frontend/cpp/semantics/types';
import { KERNEL_NODE_TYPE } from '../../library/launch-api';
import { callUnseen } from '../calls/unseen-calls';
import { convert } from '../expressions/initialise';
import type { Dimensions } from '../findings/observation';
import type { Machine } from '../machine';
import { statusOf } from '../memory/library-values';
import { decay, pointee, read } from '../memory/memory';
import { partOf } from '../memory/parts';
import { toInt } from '../values/arithmetic';
import { type Int, lost, NOTHING, passed, type Passed, type Value } from '../values/values';
import { attributesOf } from './launch-attributes';
import { bytesOf, dimensionsOf, observe, ONE, type Sizes } from './observations';

function fromAxes(m: Machine, axes: readonly Passed[]): Dimensions {
  const axis = (i: number): Int => toInt(m, convert(m, axes[i] ?? ONE, UNSIGNED), UNSIGNED);
  return { axes: [axis(0), axis(1), axis(2)], nodes: [...new Set(axes.flatMap(({ node }) => node ?? []))] };
}

const structAt = (m: Machine, source: Passed): Value =>
  source.value.type.kind === 'record' ? source.value : read(m, pointee(m, decay(m, source)));

/** The runtime's structs hold two `dim3`, and the driver's six numbers. */
function sizesOfStruct(m: Machine, struct: Value, { node }: Passed): Sizes {
  const has = (name: string): boolean => fieldNamed(struct.type, name) !== undefined;
  const field = (name: string): Passed => passed(partOf(m, struct, name), node);
  const shape = (name: string): Dimensions =>
    has(`${name}X`)
      ? fromAxes(m, [field(`${name}X`), field(`${name}Y`), field(`${name}Z`)])
      : dimensionsOf(m, field(name));
  return {
    grid: shape('gridDim'),
    block: shape('blockDim'),
    shared: bytesOf(m, field(has('sharedMemBytes') ? 'sharedMemBytes' : 'dynamicSmemBytes')),
    sharedNode: node,
  };
}

function sizesOfArguments(m: Machine, api: LaunchApi, args: readonly Passed[]): Sizes {
  const at = api.sizesAt;
  const inBlocks = (axis: Passed): Passed =>
    api.countsThreads ? passed(m.unknown(lost('?', `\`${api.name}\` counts threads`), UNSIGNED), axis.node) : axis;
  const [grid, block] =
    api.sizes === 'axes'
      ? [fromAxes(m, args.slice(at, at + 3).map(inBlocks)), fromAxes(m, args.slice(at + 3, at + 6))]
      : [dimensionsOf(m, args[at]), dimensionsOf(m, args[at + 1])];
  const shared = api.sharedAt === undefined ? undefined : args[api.sharedAt];
  return { grid, block, shared: bytesOf(m, shared), sharedNode: shared?.node, cooperative: api.cooperative === true };
}

/** The variables in `void *arguments[] = {&values, &count};`. */
function pointedAt(m: Machine, array: Passed | undefined): Pick<Sizes, 'args'> | undefined {
  if (array?.value.kind !== 'aggregate' || array.value.type.kind !== 'array') return undefined;
  const { parts } = array.value;
  const pointers = Array.from({ length: parts.size }, (_, i) => parts.get(`${i}`));
  return {
    args: pointers.map((pointer) => (pointer?.kind === 'pointer' && pointer.place ? read(m, pointer.place) : NOTHING)),
  };
}

function observeNode(m: Machine, api: LaunchApi, call: Call, source: Passed): void {
  const given = structAt(m, source);
  const isGeneral = api.sizes === 'any-node';
  if (isGeneral && toInt(m, partOf(m, given, 'type'), INT).operand !== KERNEL_NODE_TYPE) return;
  const struct = isGeneral ? partOf(m, given, 'kernel') : given;
  observe(m, call, partOf(m, struct, 'func'), undefined, sizesOfStruct(m, struct, source));
}

export function evaluateApiLaunch(m: Machine, api: LaunchApi, call: Call, args: readonly Passed[]): Value {
  const [source, kernel] = [args.at(api.sizesAt), args.at(api.kernelAt)];
  const listed = api.argumentsAt === undefined ? undefined : args.slice(api.argumentsAt);
  if (!source || !kernel) return statusOf(m, api.name);
  if (api.sizes === 'node' || api.sizes === 'any-node') {
    observeNode(m, api, call, source);
    // It gives the new node through its first argument, and a node of another kind may write or call anything later.
    const others = api.sizes === 'node' ? args.slice(0, -1) : args;
    return callUnseen(m, { name: api.name, qualifier: undefined, args: others, node: call, result: INT, why: '' });
  }
  if (api.sizes === 'config') {
    const config = structAt(m, source);
    observe(m, call, kernel.value, listed, {
      ...sizesOfStruct(m, config, source),
      ...attributesOf(m, config, source.node),
    });
  } else
    observe(m, call, kernel.value, listed, {
      ...sizesOfArguments(m, api, args),
      ...(!listed && pointedAt(m, args[api.pointersAt ?? -1])),
    });
  return statusOf(m, api.name);
}

/** A call out of sight that is given a kernel and two `dim3` is taken to launch it, with the grid first. */
export function observeGuessedLaunch(m: Machine, call: Call, callee: string, args: readonly Passed[]): void {
  const { index } = m;
  const { dim3 } = m.index;
  const kernel = args.find(({ value }) => value.kind === 'function' && index.isKernel(value.functions.name));
  const [grid, block] = kernel ? args.filter(({ value }) => value.type === dim3) : [];
  if (!kernel?.node || !grid || !block) return;
  m.findings.guessedLaunches.set(call, { kernel: kernel.node, owner: m.frame?.instance.declaration });
  observe(m, call, kernel.value, undefined, {
    grid: dimensionsOf(m, grid),
    block: dimensionsOf(m, block),
    shared: m.unknownInt(lost('?', `\`${callee}\` is not in sight`), SIZE),
    sharedNode: undefined,
    guessedCallee: callee,
  });
}
