// From all arrivals to the file's launches.
import { distinctBy, groupBy } from '../../common/collections';
import type { Config, Launch, Size } from '../../domain/launch';
import { spanOf } from '../../frontend/python/ast';
import { textOf } from '../../source/source';
import { NUMBA } from '../../library/python/launchers';
import type { CompiledKernel } from '../request';
import { Session } from '../session';
import { nodesWithin } from '../subjects';
import { type Arrival, arrivalOf } from './configs';
import type { KernelObject, Observation } from './observations';

/** A launch that runs in more ways keeps those with the largest and the smallest sizes. */
const MAX_CONFIGS = 48;

const allSizes = ({ grid, block, shared }: Config): Size[] => [...grid.axes, ...block.axes, shared];
const valuesKey = (config: Config): string =>
  allSizes(config)
    .map(({ value }) => value)
    .join();

function keyOfConfig(config: Config): string {
  const { kernel, callers, optIn, misfits = [], expectsFailure, capabilityGuard } = config;
  const given = Object.values(kernel?.arguments ?? {}).map((one) =>
    one.kind === 'number' ? one.size.value : 'bytes' in one && one.bytes?.value,
  );
  const sizes = allSizes(config).map(({ value, min, max, doubt, formula }) => [
    value ?? [min, max, nodesWithin([formula]).length],
    doubt?.why,
  ]);
  return JSON.stringify([
    sizes,
    kernel?.definition.start,
    given,
    callers.map(({ span }) => span.start),
    optIn.kind === 'set' ? optIn.bytes : optIn.kind,
    misfits.map(({ message }) => message),
    expectsFailure,
    capabilityGuard,
    config.doubt,
  ]);
}

function extremes(configs: readonly Config[]): readonly Config[] {
  if (configs.length <= MAX_CONFIGS) return configs;
  const measures = [0, 1, 2, 3, 4, 5, 6].map((i) => (config: Config) => allSizes(config)[i]!.value ?? 1);
  const threads = ({ block }: Config): number => block.axes.reduce((product, { value }) => product * (value ?? 1), 1);
  const ends = [...measures, threads].flatMap((measure) => {
    const sorted = configs.toSorted((a, b) => measure(a) - measure(b));
    return [sorted[0]!, sorted.at(-1)!];
  });
  return [...new Set([...ends, ...configs.filter(({ misfits }) => misfits?.length), ...configs])].slice(0, MAX_CONFIGS);
}

/** Where every one of the choices fails, none is in doubt. */
function withChoices(configs: readonly Config[]): Config[] {
  const keyOf = ({ callers }: Config): string => callers.map(({ span }) => span.start).join();
  const groups = groupBy(configs, keyOf);
  return configs.map((config) => ({
    ...config,
    choice:
      groups.get(keyOf(config))!.length > 1
        ? { key: keyOf(config), count: groups.get(keyOf(config))!.length }
        : undefined,
  }));
}

function compileAll({ request, sources, observations }: Session): (kernel: KernelObject) => CompiledKernel | undefined {
  const names = groupBy(
    observations.map(({ kernel }) => kernel),
    (kernel) => (kernel.language === 'c++' ? kernel.source : undefined),
  );
  const compiled = new Map(
    [...sources.values()].map((source) => [
      source,
      request.compile(source, [...new Set(names.get(source)?.map(({ name }) => name))]),
    ]),
  );
  return (kernel) =>
    kernel.language === 'c++' && kernel.source ? compiled.get(kernel.source)?.get(kernel.name) : undefined;
}

export function listLaunches(session: Session): Launch[] {
  const compiledOf = compileAll(session);
  const arrivals = new Map(session.observations.map((one) => [one, arrivalOf(session, one, compiledOf(one.kernel))]));
  // Numba keeps each configuration of a kernel, and finds it again by floats that are equal to its integers.
  const keyOfCached = ({ kernel }: Observation, { config }: Arrival): string => `${kernel.name} ${valuesKey(config)}`;
  const cached = new Set(
    [...arrivals].flatMap(([one, arrival]) =>
      arrival && !arrival.config.misfits?.length ? keyOfCached(one, arrival) : [],
    ),
  );

  return [...groupBy(session.observations, ({ call }) => call)].map(([call, all]) => {
    const configs = all.flatMap((one) => {
      const arrival = arrivals.get(one);
      if (!arrival) return [];
      const isCached = arrival.hasFloat && one.launcher === NUMBA && cached.has(keyOfCached(one, arrival));
      return isCached ? { ...arrival.config, misfits: [] } : arrival.config;
    });
    const { kernelNode } = all[0]!;
    const at = { ...spanOf(call), end: kernelNode.start === call.start ? kernelNode.end : call.callee.end };
    return {
      form: 'python',
      at,
      span: spanOf(call),
      kernelText: textOf(kernelNode).replace(/[\s\\]+/g, ' '),
      statement: undefined,
      onDevice: false,
      checked: true,
      missedStream: undefined,
      configs: withChoices(extremes(distinctBy(configs, keyOfConfig))),
    };
  });
}
