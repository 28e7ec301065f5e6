import fc from 'fast-check';
import type { Architecture } from '../server/src/gpu/gpu';
import { FORMS, type Setup, type Trial } from './trial';

const SEED = 1;

const sometimes = <T>(arbitrary: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, { arbitrary, weight: 1 });

const between = (min: number, max: number): fc.Arbitrary<number> => fc.noBias(fc.integer({ min, max }));

function setups(architecture: Architecture, sms: number): fc.Arbitrary<Setup> {
  const { sharedPerBlockDefault, sharedPerBlockOptIn, maxPortableClusterSize } = architecture;
  const bytes = fc.oneof(between(1, sharedPerBlockDefault), between(1, sharedPerBlockOptIn * 1.125));
  const shapes = fc.record({
    form: fc.constantFrom(...FORMS),
    grid: fc.tuple(between(1, 4 * sms), between(1, 3), between(1, 2)),
    block: fc.tuple(between(1, 200), between(1, 3), between(1, 2)),
    staticShared: sometimes(between(2048, sharedPerBlockDefault)),
    cluster: maxPortableClusterSize ? sometimes(between(1, 3)) : fc.constant(undefined),
  });
  const dynamicShared = fc.oneof(
    fc.record({ dynamicShared: sometimes(bytes), optIn: sometimes(bytes) }),
    bytes.map((size) => ({ dynamicShared: size, optIn: size })),
  );
  // nvcc takes only one of the two attributes.
  const registers = fc.oneof(
    fc.constant({}),
    fc.record({ launchBounds: between(32, 1024) }),
    fc.record({ registers: between(24, 255) }),
  );
  return fc.tuple(shapes, dynamicShared, registers).map(([a, b, c]) => ({ ...a, ...b, ...c }));
}

/** Seeded launches in which several limits bear at once. */
export function mixedTrials(architecture: Architecture, sms: number, count: number): Trial[] {
  return fc
    .sample(fc.noBias(setups(architecture, sms)), { seed: SEED, numRuns: count })
    .map((setup) => ({ title: JSON.stringify(setup), ...setup }));
}
