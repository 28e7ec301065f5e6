import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { bestBlockSize, calculateOccupancy } from '../../server/src/gpu/occupancy';
import { findArchitecture } from '../../server/src/gpu/table';

function readTable(name) {
  const cast = (value, { column, header }) =>
    header || column === 'cc' ? value : value === '-1' ? undefined : Number(value);
  return parse(readFileSync(path.join(__dirname, 'data', name)), { columns: true, cast });
}

const kernelOf = (row) => ({
  registers: row.regs,
  staticShared: row.static_smem,
  dynamicShared: row.dynamic_smem,
  maxDynamicShared: row.max_dynamic_smem,
  carveout: row.carveout,
  barriers: row.barriers,
});

describe('occupancy', () => {
  it("equals NVIDIA's header in every limit and allocation", () => {
    const rows = readTable('occupancy.csv');
    assert.equal(rows.length, 6000);
    for (const row of rows) {
      const result = calculateOccupancy(findArchitecture(row.cc), { ...kernelOf(row), threads: row.threads });
      const limits = [row.limit_warps, row.limit_regs, row.limit_smem, row.limit_blocks, row.limit_barriers];
      assert.deepEqual(
        [result.activeBlocks, ...Object.values(result.limits), result.allocatedRegisters, result.allocatedShared],
        [row.active_blocks, ...limits.map((limit) => limit ?? null), row.alloc_regs, row.alloc_smem],
        JSON.stringify(row),
      );
    }
  });

  it("picks the header's best block size", () => {
    const rows = readTable('occupancy-best-block.csv');
    assert.equal(rows.length, 500);
    for (const row of rows) {
      const query = { ...kernelOf(row), maxThreads: row.max_threads, sharedPerThread: row.dynamic_smem_per_thread };
      const { threads, result } = bestBlockSize(findArchitecture(row.cc), query);
      assert.deepEqual([threads, result.activeBlocks], [row.best_block, row.active_blocks], JSON.stringify(row));
    }
  });

  it('follows the spreadsheet on 1.x and 2.x', () => {
    const rows = readTable('occupancy-legacy.csv');
    assert.equal(rows.length, 20);
    for (const { cc, threads, regs, shared, active_blocks, active_warps } of rows) {
      const result = calculateOccupancy(findArchitecture(cc), { threads, registers: regs, staticShared: shared });
      assert.deepEqual(
        [result.activeBlocks, result.activeWarps],
        [active_blocks, active_warps],
        `${cc} ${threads} ${regs}`,
      );
    }
  });

  it('gives 50% for blocks of 1,024 and 75% for blocks of 512 with 36 registers on sm_61', () => {
    const at = (threads) => {
      const { activeBlocks, occupancy, limitedBy } = calculateOccupancy(findArchitecture('6.1'), {
        threads,
        registers: 36,
      });
      return [activeBlocks, occupancy, limitedBy];
    };
    assert.deepEqual(at(1024), [1, 0.5, ['registers']]);
    assert.deepEqual(at(512), [3, 0.75, ['registers']]);
  });

  it('holds no block that is empty, too large or past what an opt-in can give', () => {
    const queries = [
      { threads: 0, registers: 32 },
      { threads: 2 ** 64 },
      { threads: 32, dynamicShared: 101377, maxDynamicShared: 101377 },
    ];
    for (const query of queries) {
      const { activeBlocks, activeWarps, occupancy } = calculateOccupancy(findArchitecture('8.6'), query);
      assert.deepEqual([activeBlocks, activeWarps, occupancy], [0, 0, 0]);
    }
  });
});
