import { appendTo, memoised } from '../common/collections';
import type { Config, Given, Kernel, Launch, Size } from '../domain/launch';
import type { InactiveLaunch } from '../frontend/cpp/unit';
import { sizesOf } from '../rules/constants';
import { inputsOf } from '../rules/formulas';
import { spanKey } from '../rules/spans';
import { feedersOf } from './feeders';
import type { UnitResult } from './unit-result';
import { shownSpanOf } from '../source/embedded';

/** A config, and the units that came to it. */
export interface Sighting {
  readonly config: Config;
  readonly units: UnitResult[];
}

/** One launch as all units and targets see it. */
export interface MergedLaunch {
  readonly launch: Launch;
  readonly units: Set<UnitResult>;
  /** One list for each target. */
  readonly sightings: Sighting[][];
}

export function mergeLaunches(results: readonly UnitResult[]): MergedLaunch[] {
  const merged = new Map<string, { -readonly [Key in keyof MergedLaunch]: MergedLaunch[Key] }>();
  for (const unit of results) {
    unit.launches.forEach((launches, target) => {
      for (const launch of launches) {
        const at = shownSpanOf(launch.at);
        const key = `${at.start} ${at.file.path}\0${launch.kernelText}`;
        const entry = merged.get(key) ?? {
          launch,
          units: new Set(),
          sightings: unit.launches.map((): Sighting[] => []),
        };
        merged.set(key, entry);
        entry.units.add(unit);
        // A caller that some unit sees may do the check.
        if (launch.checked && !entry.launch.checked) entry.launch = launch;
        for (const config of launch.configs) entry.sightings[target]!.push({ config, units: [unit] });
      }
    });
  }
  const included = new Set(
    results.flatMap(({ files, main }) => [...files.keys()].filter((path) => path !== main.path)),
  );
  for (const entry of merged.values()) {
    if (entry.units.size > 1) entry.sightings = entry.sightings.map((all) => distinct(preferCalled(all, included)));
  }
  return [...merged.values()];
}

function preferCalled(sightings: Sighting[], included: ReadonlySet<string>): Sighting[] {
  // A .cu file that others include is as much a header: alone, its launchers have no caller either.
  const isUncalled = ({ config, units }: Sighting): boolean =>
    config.uncalled ||
    (included.has(units[0]!.main.path) &&
      config.callers.length === 0 &&
      sizesOf(config).some(({ value }) => value === null));
  const called = sightings.filter((sighting) => !isUncalled(sighting));
  return called.length > 0 ? called : sightings;
}

function distinct(sightings: readonly Sighting[]): Sighting[] {
  const byKey = new Map<string, Sighting>();
  for (const sighting of sightings) {
    const key = keyOf(sighting.config);
    const first = byKey.get(key);
    if (first) first.units.push(...sighting.units);
    else byKey.set(key, sighting);
  }
  return [...byKey.values()];
}

/** All that a rule or a hover could tell two configs apart by. */
function keyOf(config: Config): string {
  const { grid, block, kernel, optIn, cluster } = config;
  const sizes = sizesOf(config);
  return JSON.stringify([
    sizes.map((size) => sizeKey(size)),
    [
      config.doubt?.why,
      grid.doubt?.why,
      block.doubt?.why,
      config.capabilityGuard,
      config.guesses,
      config.expectsFailure,
    ],
    kernel && kernelKey(kernel),
    optIn.kind === 'set' ? [optIn.bytes, optIn.isSole] : optIn.kind,
    cluster && [cluster.axes, cluster.nonPortableAllowed, cluster.bound?.maxBlocks, cluster.declared],
    config.callers.map(({ span }) => spanKey(span)),
    feedersOf(config).map(({ span }) => spanKey(span)),
  ]);
}

const sizeKey = memoised(({ value, min, max, doubt, formula }: Size): string => {
  const isFree = value === null && inputsOf([formula]).every(({ source, guarded }) => source !== 'lost' && !guarded);
  return `${value} ${min} ${max} ${isFree} ${doubt?.why}`;
});

function givenKey(given: Given): unknown {
  if (given.kind === 'number') return given.size.value;
  return 'bytes' in given ? [given.kind, given.bytes?.value] : given.kind;
}

function kernelKey({ name, definition, staticShared, launchBounds, facts, arguments: given }: Kernel): unknown {
  return [
    name,
    spanKey(definition),
    staticShared,
    launchBounds?.maxThreads,
    facts?.sites.length,
    Object.values(given).map(givenKey),
  ];
}

/** By file, the launches that are inactive in every unit that reads it. */
export function inactiveEverywhere(results: readonly UnitResult[]): Map<string, InactiveLaunch[]> {
  const readers = new Map<string, number>();
  const sightings = new Map<string, { launch: InactiveLaunch; units: Set<UnitResult> }>();
  for (const unit of results) {
    for (const path of unit.files.keys()) readers.set(path, (readers.get(path) ?? 0) + 1);
    for (const launch of unit.inactiveLaunches) {
      const key = spanKey(launch.span);
      if (!sightings.has(key)) sightings.set(key, { launch, units: new Set() });
      sightings.get(key)!.units.add(unit);
    }
  }
  const byFile = new Map<string, InactiveLaunch[]>();
  for (const { launch, units } of sightings.values()) {
    const { path } = launch.span.file;
    if (units.size === readers.get(path)) appendTo(byFile, path, launch);
  }
  return byFile;
}
