// Triton: the subscript is the grid, and the block is 32 threads for each of `num_warps`.
import { doubt } from '../../domain/doubt';
import { WARP } from '../../kernel/thread';
import { TRITON } from '../../library/python/launchers';
import { argumentOf, argumentsAt, bindArguments } from '../arguments';
import { callValue } from '../calls';
import { dictOf, entriesOf, itemsOf, pairsOfKeywords } from '../collections';
import { type KernelObject, observe, unknownKernel } from '../launching/observations';
import { Machine } from '../machine';
import { asNumber, constant, whole } from '../numbers';
import { textValue } from '../strings';
import { COUNT, lost } from '../unknowns';
import {
  type Arguments,
  callable,
  type Closure,
  integerOf,
  type Modelled,
  NONE,
  type Passed,
  type Plain,
  stringOf,
  type Value,
} from '../values';
import type { Model, Models } from './model';
import { decorator } from './numba';

const DEFAULT_WARPS = 4;
const MOST_WARPS = 32;

/** What the decorators around a kernel add to its launches. */
interface Tuning {
  /** The arguments of each `triton.Config`; `unknown` where anything may be set. */
  readonly configs: readonly Arguments[] | 'unknown' | undefined;
  /** The names that heuristics set. */
  readonly computed: readonly string[];
  /** A hook may drop some configs. */
  readonly isPruned: boolean;
}

const UNTUNED: Tuning = { configs: undefined, computed: [], isPruned: false };
export const ANY_TUNING: Tuning = { ...UNTUNED, configs: 'unknown' };

const tunings = new WeakMap<Modelled, Tuning>();

function warpsOf(m: Machine, tuning: Tuning, config: Arguments | undefined, args: Arguments): Passed {
  const node = args.call.callee;
  const isOpen =
    tuning.computed.includes('num_warps') || (tuning.configs === 'unknown' && !args.named.has('num_warps'));
  if (isOpen)
    return {
      value: m.unknowns.int(lost('num_warps', '`num_warps` is set by a decorator'), {
        min: 1n,
        max: BigInt(MOST_WARPS),
      }),
      node,
    };
  return (
    (config ? argumentOf(m, config, 1, 'num_warps') : argumentOf(m, args, -1, 'num_warps')) ?? {
      value: constant(DEFAULT_WARPS),
      node,
    }
  );
}

/** What a grid function is given. */
function metaOf(
  m: Machine,
  kernel: KernelObject,
  tuning: Tuning,
  config: Arguments | undefined,
  args: Arguments,
): Value {
  const key = (name: string): Value => textValue(name, args.call);
  const closure = kernel.language === 'triton' ? kernel.closure : undefined;
  const bound = closure ? bindArguments(m, closure.definition.parameters, args) : [];
  const tuned = config && argumentOf(m, config, 0, 'kwargs');
  const pairs = [
    ...[...(tuning.configs === 'unknown' ? [] : (closure?.defaults ?? [])), ...bound].map(
      ([name, value]) => [key(name), value] as const,
    ),
    ...pairsOfKeywords(args),
    ...((tuned && entriesOf(m, tuned.value)?.pairs.values()) ?? []),
  ];
  return dictOf(
    m,
    pairs.filter(([name]) => !tuning.computed.includes(stringOf(name) ?? '')),
    true,
  );
}

function launchWith(
  m: Machine,
  kernel: KernelObject,
  tuning: Tuning,
  index: Passed,
  config: Arguments | undefined,
  args: Arguments,
): void {
  const { call } = args;
  const warps = warpsOf(m, tuning, config, args);
  const mayFit = (other: Arguments): boolean => !((integerOf(warpsOf(m, tuning, other, args).value) ?? 0) > MOST_WARPS);
  const hasFallback = (): boolean => typeof tuning.configs === 'object' && tuning.configs.some(mayFit);
  const shared = {
    value: m.unknowns.int(lost('?', "Triton's compiler chooses the shared memory"), COUNT),
    node: call.callee,
  };
  const pruned = tuning.isPruned ? doubt('choice', 'a hook may drop this configuration') : undefined;
  const launch = ([given, count]: Plain[]): void => {
    const number = asNumber(m, count!);
    const known = integerOf(count!);
    // The tuner drops what is out of resources.
    if (known !== undefined && known > MOST_WARPS && hasFallback()) return;
    const isCallable = given!.kind === 'function' || (given!.kind === 'modelled' && given!.call);
    const grid = isCallable
      ? callValue(
          m,
          given!,
          argumentsAt(index.node, [{ value: metaOf(m, kernel, tuning, config, args), node: index.node }]),
        )
      : given!;
    const block = number?.kind === 'int' ? whole(m, '*', number, constant(WARP)) : m.unknowns.int(lost('num_warps'));
    const problem =
      known !== undefined && (known < 1 || (known & (known - 1)) !== 0)
        ? `\`num_warps\` is ${known}; Triton takes a power of 2, and raises \`AssertionError\`.`
        : undefined;
    observe(m, TRITON, kernel, call, [], {
      grid: { ...index, value: grid, isResult: grid !== given },
      block: { ...warps, value: block },
      shared,
      problem,
      doubt: pruned,
    });
  };
  m.attempt(() => m.splitAll([index.value, warps.value], launch));
}

export function tritonKernel(m: Machine, kernel: KernelObject, tuning = UNTUNED): Modelled {
  const item = (index: Passed): Modelled => ({
    kernel,
    ...callable((args) => {
      for (const config of typeof tuning.configs === 'object' ? tuning.configs : [undefined])
        launchWith(m, kernel, tuning, index, config, args);
      return m.unknown(args.call);
    }),
  });
  const run = callable((args) => {
    const [grid, warmup] = ['grid', 'warmup'].map((name) => args.named.get(name));
    return grid && warmup && integerOf(warmup.value) === 0 ? item(grid).call!(args) : undefined;
  });
  const self: Modelled = { kind: 'modelled', kernel, item, attribute: (name) => (name === 'run' ? run : undefined) };
  tunings.set(self, tuning);
  return self;
}

export function tritonFunction(m: Machine, closure: Closure, guess?: string): KernelObject {
  m.session.kernels.add(closure.definition);
  return { language: 'triton', name: closure.definition.name, closure, guess };
}

const retuning =
  (change: (m: Machine, args: Arguments, before: Tuning) => Partial<Tuning>): Model =>
  (m, args) =>
    callable(({ positional: [given], call }) =>
      m.split(given?.value ?? NONE, (inner) => {
        const [kernel, before] =
          inner.kind === 'modelled' && tunings.has(inner)
            ? [inner.kernel!, tunings.get(inner)!]
            : [unknownKernel(call), ANY_TUNING];
        return tritonKernel(m, kernel, { ...before, ...change(m, args, before) });
      }),
    );

function tuned(m: Machine, args: Arguments, before: Tuning): Partial<Tuning> {
  const given = argumentOf(m, args, 0, 'configs');
  const configs =
    given && itemsOf(m, given.value)?.map((item) => (item.kind === 'modelled' ? item.settings : undefined));
  const isKnown = before.configs === undefined && configs?.length && configs.every((config) => config !== undefined);
  return {
    configs: isKnown ? (configs as Arguments[]) : 'unknown',
    isPruned: args.named.has('prune_configs_by') || args.hasMoreNames,
  };
}

function withHeuristics(m: Machine, args: Arguments, { computed }: Tuning): Partial<Tuning> {
  const given = argumentOf(m, args, 0, 'values');
  const names = given && itemsOf(m, given.value)?.map((key) => stringOf(key) ?? '');
  return names ? { computed: [...computed, ...names] } : { configs: 'unknown' };
}

export const TRITON_MODELS: Models = {
  'triton.jit': decorator(
    (m, closure) => tritonKernel(m, tritonFunction(m, closure)),
    (m, node) => tritonKernel(m, unknownKernel(node)),
  ),
  'triton.autotune': retuning(tuned),
  'triton.heuristics': retuning(withHeuristics),
  'torch.{library,_library}.{wrap,capture}_triton': (_, { positional: [kernel] }) => kernel?.value,
  'triton.Config': (_, settings) => ({ kind: 'modelled', settings }),
};
