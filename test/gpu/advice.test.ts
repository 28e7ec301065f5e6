import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  betterBlockSize,
  blockSizeCurve,
  nextRegisterStep,
  nextSharedStep,
  registerBudget,
  registerCurve,
  sharedCurve,
  waves,
} from '../../server/src/gpu/advice';
import { resolveTarget } from '../../server/src/gpu/names';
import { calculateOccupancy } from '../../server/src/gpu/occupancy';
import { ARCHITECTURES, findArchitecture } from '../../server/src/gpu/table';

const sm86 = findArchitecture('8.6');
const brief = (point) => point && [point.value, point.result.activeWarps];

describe('advice', () => {
  it("draws curves that hold the launch's own point", () => {
    assert.deepEqual(
      blockSizeCurve(sm86, { threads: 100, maxThreads: 128 }).map(({ value }) => value),
      [32, 64, 96, 100, 128],
    );
    assert.deepEqual(brief(registerCurve(sm86, { threads: 128 }).find(({ value }) => value === 168)), [168, 12]);
    const shared = sharedCurve(sm86, { threads: 128, staticShared: 20000, dynamicShared: 1 });
    assert.deepEqual(brief(shared.find(({ value }) => value === 20001)), [20001, 16]);
    assert.deepEqual(brief(shared.at(-1)), [101376, 4]);
  });

  it("offers a better block only where there is one, within the kernel's bounds", () => {
    assert.deepEqual(brief(betterBlockSize(sm86, { threads: 1024 })), [512, 48]);
    assert.deepEqual(brief(betterBlockSize(sm86, { threads: 32, maxThreads: 64 })), [64, 32]);
    assert.equal(betterBlockSize(sm86, { threads: 256 }), undefined);
  });

  it('gives the register budget', () => {
    assert.deepEqual(
      [256, 1024, 2048].map((threads) => registerBudget(sm86, { threads })),
      [40, 64, undefined],
    );
  });

  it('says what to shed for the next step, if shedding it alone helps', () => {
    assert.deepEqual(brief(nextRegisterStep(sm86, { threads: 128, registers: 168 })), [128, 16]);
    assert.deepEqual(brief(nextSharedStep(sm86, { threads: 256, staticShared: 40000 })), [33024, 24]);
    assert.equal(nextRegisterStep(sm86, { threads: 256, registers: 128, staticShared: 40000 }), undefined);
    assert.equal(nextSharedStep(sm86, { threads: 256, staticShared: 1024 }), undefined);
  });

  it('puts each step exactly where occupancy changes', () => {
    const query = fc.record({
      threads: fc.integer({ min: 1, max: 1024 }),
      registers: fc.integer({ min: 1, max: 255 }),
      dynamicShared: fc.integer({ min: 0, max: 60000 }),
    });
    const property = fc.property(fc.constantFrom(...ARCHITECTURES), query, (architecture, query) => {
      const blocks = (change) => calculateOccupancy(architecture, { ...query, ...change }).activeBlocks;
      for (const [key, step] of [
        ['registers', nextRegisterStep(architecture, query)],
        ['dynamicShared', nextSharedStep(architecture, query)],
      ]) {
        assert.equal(step !== undefined, blocks({ [key]: key === 'registers' ? 1 : 0 }) > blocks({}));
        if (step)
          assert.ok(blocks({ [key]: step.value }) > blocks({}) && blocks({ [key]: step.value + 1 }) === blocks({}));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('counts waves where the number of multiprocessors is known', () => {
    const result = calculateOccupancy(sm86, { threads: 256 });
    assert.deepEqual(waves(resolveTarget('3090').assumed, result, 41), {
      blocksPerWave: 492,
      waves: 41 / 492,
      idleSms: 41,
    });
    assert.equal(waves(resolveTarget('sm_86').assumed, result, 41), undefined);
  });
});
