import type { Gpu } from '../gpu/gpu';
import type { Limit, Occupancy } from '../gpu/occupancy';

/** The occupancy object of `check` and `occupancy`. Its fields are a contract. */
export interface OccupancyJson {
  readonly gpu: string;
  readonly activeBlocks: number;
  readonly activeWarps: number;
  readonly occupancy: number;
  readonly limitedBy: readonly Limit[];
  readonly registers: number | null;
}

export function occupancyJson(gpu: Gpu, result: Occupancy, registers: number | undefined): OccupancyJson {
  const { activeBlocks, activeWarps, occupancy, limitedBy } = result;
  return { gpu: gpu.name, activeBlocks, activeWarps, occupancy, limitedBy, registers: registers ?? null };
}
