// What a program is told when it asks its GPU about a limit.
import type { Architecture, Gpu } from './gpu';
import { isIntegrated } from './host';

/** What a GPU answers, or the least and the most that it may. */
type Query = (gpu: Gpu) => number | readonly [number, number];

const limit =
  (read: (architecture: Architecture) => number): Query =>
  ({ architecture }) =>
    read(architecture);

const AXES = ['X', 'Y', 'Z'] as const;
const MOST_MULTIPROCESSORS = 1024;

/** By the field of `cudaDeviceProp`, and by the enumerator of `cudaDeviceAttr` without its prefix. */
const QUERIES: ReadonlyMap<string, { field: string; query: Query }> = new Map(
  (
    [
      [['major', 'ComputeCapabilityMajor'], limit(({ cc }) => Number(cc.split('.')[0]))],
      [['minor', 'ComputeCapabilityMinor'], limit(({ cc }) => Number(cc.split('.')[1]))],
      [['warpSize', 'WarpSize'], limit((a) => a.warpSize)],
      [['maxThreadsPerBlock', 'MaxThreadsPerBlock'], limit((a) => a.maxThreadsPerBlock)],
      [['maxThreadsPerMultiProcessor', 'MaxThreadsPerMultiProcessor'], limit((a) => a.maxThreadsPerSM)],
      [['maxBlocksPerMultiProcessor', 'MaxBlocksPerMultiprocessor'], limit((a) => a.maxBlocksPerSM)],
      [['regsPerBlock', 'MaxRegistersPerBlock'], limit((a) => a.maxRegistersPerBlock)],
      [['regsPerMultiprocessor', 'MaxRegistersPerMultiprocessor'], limit((a) => a.registersPerSM)],
      [['sharedMemPerBlock', 'MaxSharedMemoryPerBlock'], limit((a) => a.sharedPerBlockDefault)],
      [['sharedMemPerBlockOptin', 'MaxSharedMemoryPerBlockOptin'], limit((a) => a.sharedPerBlockOptIn)],
      [['sharedMemPerMultiprocessor', 'MaxSharedMemoryPerMultiprocessor'], limit((a) => a.sharedPerSM)],
      [['reservedSharedMemPerBlock', 'ReservedSharedMemoryPerBlock'], limit((a) => a.sharedReservedPerBlock)],
      [['clusterLaunch', 'ClusterLaunch'], limit((a) => Number(a.clusters))],
      [
        ['multiProcessorCount', 'MultiProcessorCount'],
        ({ sms, fewestSms, mostSms }) =>
          sms === null ? [1, MOST_MULTIPROCESSORS] : [fewestSms ?? sms, mostSms ?? sms],
      ],
      [['integrated', 'Integrated'], (gpu) => Number(isIntegrated(gpu))],
      ...AXES.flatMap((axis, i): [string[], Query][] => [
        [[`maxThreadsDim[${i}]`, `MaxBlockDim${axis}`], limit((a) => a.maxBlockDim[i] ?? 0)],
        [[`maxGridSize[${i}]`, `MaxGridDim${axis}`], limit((a) => a.maxGridDim[i] ?? 0)],
      ]),
    ] satisfies [string[], Query][]
  ).flatMap(([names, query]) => names.map((name) => [name, { field: names[0]!, query }] as const)),
);

export const isDeviceLimit = (field: string): boolean => QUERIES.has(field);

const IN_ANY_CASE = new Map([...QUERIES.keys()].map((name) => [name.toLowerCase(), name]));

/** The query that Python's libraries spell as `MAX_GRID_DIM_Y` or `shared_memory_per_block`. */
export function querySpelled(spelling: string): string | undefined {
  const plain = spelling.replaceAll('_', '').toLowerCase();
  return IN_ANY_CASE.get(plain) ?? IN_ANY_CASE.get(`max${plain}`);
}

/** The least and the most that one of the GPUs answers. Undefined for what the table does not hold. */
export function answersTo(name: string, gpus: readonly Gpu[]): { field: string; min: number; max: number } | undefined {
  const known = QUERIES.get(name);
  if (!known) return undefined;
  const answers = gpus.flatMap(known.query);
  return { field: known.field, min: Math.min(...answers), max: Math.max(...answers) };
}
