// Numba's kernels, and those of `cupyx.jit`, whose bodies are Python too.
import type { Expression } from '../../frontend/python/ast';
import { CUPY_SUBSCRIPT, FORALL, type Launcher, NUMBA } from '../../library/python/launchers';
import type { Span } from '../../source/source';
import { argumentOf } from '../arguments';
import { itemOf } from '../collections';
import { bodyOf } from '../launching/kernels';
import { type KernelObject, observe, passedValues, type Sizes, unknownKernel } from '../launching/observations';
import { Machine } from '../machine';
import { leavesOf } from '../merge';
import { asNumber, constant, dividedUp } from '../numbers';
import { lost } from '../unknowns';
import { type Arguments, callable, type Closure, integerOf, type Modelled, type Passed, type Value } from '../values';
import type { Model, Models } from './model';
import { callAsCupy } from './sources';

export const configured = (m: Machine, launcher: Launcher, kernel: KernelObject, sizes: Sizes): Modelled => ({
  ...callable((args) =>
    observe(m, launcher, kernel, args.call, passedValues(args), {
      ...sizes,
      shared: sizes.shared ?? args.named.get('shared_mem'),
    }),
  ),
  kernel,
});

/** `k[grid, block, stream, bytes]`. */
export function bySubscript(m: Machine, launcher: Launcher, kernel: KernelObject, index: Passed): Value {
  return m.split(index.value, (value) => {
    const { node } = index;
    if (value.kind === 'int' && value.type === 'int' && !kernel.guess) {
      const problem = `The subscript has a grid but no block; ${launcher.library.name} takes both, and raises \`TypeError\`.`;
      return configured(m, launcher, kernel, {
        grid: index,
        block: { node, value: m.unknown(node, 'no block is given') },
        shared: undefined,
        problem,
      });
    }
    const items =
      value.kind === 'tuple'
        ? value.items
        : [0, 1, 2, 3].map((i) => itemOf(m, value, constant(i), node) ?? m.unknown(node));
    const spans = (node as Expression).kind === 'tuple' && value.kind === 'tuple' ? value.spans : undefined;
    const [grid, block, , shared] = items.map((item, i): Passed => ({ value: item, node: spans?.[i] ?? node }));
    return grid && block ? configured(m, launcher, kernel, { grid, block, shared }) : m.unknown(node);
  });
}

export function byConfigure(m: Machine, kernel: KernelObject, args: Arguments): Value | undefined {
  const [grid, block] = [argumentOf(m, args, 0, 'griddim'), argumentOf(m, args, 1, 'blockdim')];
  return grid && block && configured(m, NUMBA, kernel, { grid, block, shared: argumentOf(m, args, 3, 'sharedmem') });
}

export function byForall(m: Machine, kernel: KernelObject, args: Arguments): Value | undefined {
  const [tasks, threads] = [argumentOf(m, args, 0, 'ntasks'), argumentOf(m, args, 1, 'tpb')];
  const shared = argumentOf(m, args, 3, 'sharedmem');
  if (!tasks) return undefined;
  return m.splitAll([tasks.value, threads?.value ?? constant(0)], (values) => {
    const [count, given] = values.map((value) => asNumber(m, value));
    const isChosen = given?.kind !== 'int' || given.operand === 0n;
    const block = isChosen
      ? m.unknowns.int(lost('?', 'Numba asks the driver for the block'), { min: 1n, max: 1024n })
      : given;
    const grid =
      count?.kind === 'int' ? (count.operand === 0n ? count : dividedUp(m, count, block)) : m.unknown(tasks.node);
    return configured(m, FORALL, kernel, {
      grid: { ...tasks, value: grid },
      block: { node: (threads ?? tasks).node, value: block },
      shared,
      problem:
        count && (integerOf(count) ?? 0) < 0 ? 'The count of tasks is negative; Numba raises `ValueError`.' : undefined,
    });
  });
}

/** A function that nothing in sight calls may itself run on the GPU, where such a call is right. */
function callUnconfigured(m: Machine, kernel: KernelObject, { call }: Arguments): Value | undefined {
  if (m.context.isLate || m.context.forced) return undefined;
  const unset = { node: call.callee, value: m.unknown(call, 'no grid and block are given') };
  const problem = `The kernel is called without \`[grid, block]\`; Numba raises \`ValueError\`.`;
  return observe(m, NUMBA, kernel, call, [], { grid: unset, block: unset, shared: undefined, problem });
}

export function numbaKernel(m: Machine, closure: Closure, options?: Arguments, guess?: string): Modelled {
  const kernel: KernelObject = {
    language: 'numba',
    name: closure.definition.name,
    closure,
    bounds: options?.named.get('launch_bounds'),
    guess,
  };
  m.session.kernels.add(closure.definition);
  // With a signature it is compiled at once.
  if (options?.positional[0] && options.positional[0].value.kind !== 'function' && m.context.scope.module.isMain)
    bodyOf(m, closure);
  const self: Modelled = {
    kind: 'modelled',
    kernel,
    item: (index) => bySubscript(m, NUMBA, kernel, index),
    call: (args) => (guess || options?.named.has('device') ? undefined : callUnconfigured(m, kernel, args)),
    attribute(name) {
      if (name === 'specialize') return callable(() => self);
      const configure = name === 'forall' ? byForall : name === 'configure' ? byConfigure : undefined;
      return configure && callable((args) => configure(m, kernel, args));
    },
  };
  return self;
}

/** It is given the function, or else options and then the function. */
export function decorator(
  make: (m: Machine, closure: Closure, options: Arguments) => Value,
  launcher: (m: Machine, node: Span) => Value,
): Model {
  return (m, options) => {
    const wrap = ({ positional: [given], call }: Arguments): Value | undefined =>
      given &&
      m.split(given.value, (value) => (value.kind === 'function' ? make(m, value, options) : launcher(m, call)));
    const first = options.positional[0] && m.resolve(options.positional[0].value);
    if (first && leavesOf(first).every(({ kind }) => kind === 'function')) return wrap(options);
    if (first?.kind !== 'opaque') return callable(wrap);
    // A signature, or a function that is out of sight.
    return { ...(launcher(m, options.call) as Modelled), call: wrap };
  };
}

function unseenKernel(m: Machine, node: Span): Modelled {
  const kernel = unknownKernel(node);
  const attribute = (name: string): Value | undefined =>
    name === 'forall' ? callable((args) => byForall(m, kernel, args)) : undefined;
  return { kind: 'modelled', kernel, item: (index) => bySubscript(m, NUMBA, kernel, index), attribute };
}

function cupyKernel(m: Machine, closure: Closure): Modelled {
  const kernel: KernelObject = { language: 'numba', name: closure.definition.name, closure, bounds: undefined };
  m.session.kernels.add(closure.definition);
  return {
    kind: 'modelled',
    kernel,
    item: (index) => bySubscript(m, CUPY_SUBSCRIPT, kernel, index),
    call: (args) => callAsCupy(m, kernel, args),
  };
}

/** Its body is no host code, and the library chooses its launch. */
function elementwiseFunction(m: Machine, { definition }: Closure): Value {
  m.session.kernels.add(definition);
  return m.unknown(definition.nameSpan);
}

export const NUMBA_MODELS: Models = {
  'numba.cuda.{jit,autojit}': decorator(numbaKernel, unseenKernel),
  'numba.{vectorize,guvectorize,cuda.reduce} cupy.fuse': decorator(elementwiseFunction, (m, node) => m.unknown(node)),
  'cupyx.jit.rawkernel': decorator(cupyKernel, (m, node) => m.unknown(node)),
};
