import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { cardRows, cudaCores, maxResidentThreads, THREADS_AND_CORES } from '../gpu/card';
import { formatCount } from '../gpu/format';
import type { Gpu } from '../gpu/gpu';
import { type CustomGpu, gpuFromCustom, resolveTarget } from '../gpu/names';
import { generations, PRODUCTS } from '../gpu/table';
import { CannotRunError } from '../workspace/errors';
import { SETTINGS_FILE } from '../workspace/settings';
import { readCustomGpus } from './custom-gpus';
import { alignColumns, printable, printResult } from './terminal';

export interface GpusFlags {
  readonly from?: readonly string[];
  readonly format: 'text' | 'json';
}

interface Listed {
  /** With only what the listing states. */
  readonly stated: Gpu;
  /** With the gaps filled from the table. */
  readonly gpu: Gpu;
  /** The setting to add, for a device that the table does not describe. */
  readonly custom: CustomGpu | undefined;
}

export async function runGpus(names: readonly string[], { from = [], format }: GpusFlags): Promise<void> {
  const customGpus = readCustomGpus();
  const named = names.flatMap((name) => resolveTarget(name, customGpus).candidates);
  const listed: Listed[] = [];
  for (const listing of new Set(from)) listed.push(...(await readDevices(listing)));
  const all = listed.length + named.length === 0;

  if (format === 'json') {
    const gpus = all
      ? [...customGpus.map(gpuFromCustom), ...PRODUCTS]
      : [...listed.map(({ stated }) => stated), ...named];
    printResult(JSON.stringify(gpus.map(gpuJson), undefined, 2));
  } else if (all) {
    printResult(catalogue(customGpus.map(gpuFromCustom)));
  } else {
    const distinct = [...new Map(listed.map((device) => [JSON.stringify(device), device])).values()];
    const table = comparison([...distinct.map(({ gpu }) => gpu), ...named]);
    printResult([table, THREADS_AND_CORES, ...distinct.map(howToTarget)].join('\n\n'));
  }
}

async function readDevices(from: string): Promise<Listed[]> {
  const { customGpuOf, readListing, tableTargetOf } = await import('../gpu/listings');
  const source = from === '-' ? 'stdin' : from;
  const bytes = await (from === '-' ? buffer(process.stdin) : readFile(from)).catch((error: Error) => {
    throw new CannotRunError(`Cannot read ${source}: ${error.message}`);
  });
  const devices = readListing(legacyHookDecode(bytes));
  if (devices.length === 0) {
    throw new CannotRunError(
      `No GPU is listed in ${source}. Expected the output of deviceQuery, nvidia-smi or numba.cuda.detect(), as UTF-8 or as UTF-16 with a byte-order mark.`,
    );
  }
  return devices.map((device) => {
    const custom = customGpuOf(device);
    const known = tableTargetOf(device)?.assumed;
    const described = gpuFromCustom(custom);
    const stated = gpuFromCustom({ ...custom, sms: device.sms ?? undefined, memoryGB: device.memoryGB ?? undefined });
    const peakFp32Tflops = described.peakFp32Tflops ?? known?.peakFp32Tflops ?? null;
    const memoryBandwidthGBs = known?.memoryBandwidthGBs ?? null;
    return { stated, gpu: { ...described, peakFp32Tflops, memoryBandwidthGBs }, custom: known ? undefined : custom };
  });
}

function howToTarget({ gpu, custom }: Listed): string {
  const flag = printable(`--gpu ${JSON.stringify(gpu.name)}`);
  if (!custom) return `To check against it, use ${flag}.`;
  return `To check against it, add this to "customGpus" in ${SETTINGS_FILE} and use ${flag}:\n${printable(JSON.stringify(custom))}`;
}

function gpuJson(gpu: Gpu): object {
  const { cc, sm, family, ...limits } = gpu.architecture;
  return {
    name: gpu.name,
    cc,
    sms: gpu.sms,
    cudaCores: cudaCores(gpu),
    maxResidentThreads: maxResidentThreads(gpu),
    memoryGB: gpu.memoryGB,
    memoryBandwidthGBs: gpu.memoryBandwidthGBs,
    peakFp32Tflops: gpu.peakFp32Tflops,
    limits,
  };
}

function comparison(gpus: readonly Gpu[]): string {
  const rows = cardRows(gpus).map(({ label, cells }) => [
    label,
    ...cells.map(({ text, ratio }) => (ratio === undefined ? text : `${text} (${ratio})`)),
  ]);
  return alignColumns([['', ...gpus.map(({ name }) => name)], ...rows]).join('\n');
}

function catalogue(custom: readonly Gpu[]): string {
  const count = (value: number | null): string => (value === null ? '' : formatCount(value));
  const groups = [
    ...(custom.length > 0 ? [{ family: 'Custom', gpus: custom }] : []),
    ...generations().map(({ family, products, architectures }) => ({ family, gpus: [...products, ...architectures] })),
  ];
  const rows = groups.flatMap(({ family, gpus }) => [
    [],
    [family, 'CC', 'SMs', 'Cores', 'GB', 'GB/s', 'TFLOPS'],
    ...gpus.map((gpu) => [
      `  ${gpu.name}`,
      gpu.architecture.cc,
      ...[gpu.sms, cudaCores(gpu), gpu.memoryGB, gpu.memoryBandwidthGBs, gpu.peakFp32Tflops].map(count),
    ]),
  ]);
  return alignColumns(rows.slice(1)).join('\n');
}
