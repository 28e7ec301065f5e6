import { memoised } from '../common/collections';
import type { Target, Triple } from '../gpu/gpu';
import { calculateOccupancy } from '../gpu/occupancy';
import type { Config, Kernel, Size } from '../domain/launch';
import { checkLaunch, type CheckOptions } from '../rules/check';
import { firstDoubtIn } from '../rules/doubts';
import { mayBeOffered } from '../rules/fixes/offer';
import { formulaText } from '../rules/formula-text';
import { occupancyQueryOf } from '../rules/occupancy-query';
import type { Finding, Fix, Measured, Refused, Surroundings } from '../rules/rule';
import { isInUserFile, spanKey } from '../rules/spans';
import { suppressionFix } from '../rules/suppressions';
import { locationOf } from '../workspace/location';
import type { Compiler } from '../compiler/compiler';
import type { Measurement } from '../compiler/measurement';
import { feedersOf } from './feeders';
import type { MergedLaunch, Sighting } from './merge';
import type {
  ConfigReport,
  Diagnostic,
  FixReport,
  KernelReport,
  LaunchReport,
  OccupancyReport,
  SizeReport,
} from './report';
import { sharedPerThreadOf } from './shared-growth';
import type { Silencer } from './silencer';
import type { UnitResult } from './unit-result';
import { displayPath } from '../workspace/paths';

export interface LaunchContext {
  readonly root: string;
  readonly targets: readonly Target[];
  readonly levels: CheckOptions['levels'];
  readonly silencer: Silencer;
  readonly buildFileNaming: CheckOptions['buildFileNaming'];
  readonly compiler: Compiler | undefined;
  surroundingsOf(units: ReadonlySet<UnitResult>): Surroundings;
}

/** What a config is on any target. */
type Sizes = Omit<ConfigReport, 'targets' | 'failsOn' | 'unproved' | 'occupancy'>;

interface Alternative {
  readonly sizes: Sizes;
  readonly targets: Set<string>;
  readonly failsOn: Set<string>;
  unproved?: string | undefined;
  readonly occupancy: OccupancyReport[];
}

/** Runs the rules on each target, and joins what the targets have in common. */
export function reportLaunch({ launch, sightings, units }: MergedLaunch, context: LaunchContext): LaunchReport {
  const { targets, levels, silencer, buildFileNaming, compiler } = context;
  const surroundings = context.surroundingsOf(units);
  const alternatives = new Map<string, Alternative>();
  const findings = new Map<string, { finding: Finding; gpus: string[]; folded: boolean }>();
  // A fix accounts for the uses in one unit's text, and this launch has others.
  const isLinked = [...units].some(({ links }) => links?.launches.some((at) => spanKey(at) === spanKey(launch.at)));
  const isAlone = targets.length === 1 && sightings[0]?.length === 1;

  targets.forEach((target, index) => {
    const configs = sightings[index]!.map(({ config }) => config);
    const measurements = measurementsOf(sightings[index]!, target, context);
    // A count for the assumed GPU proves nothing about the other candidates.
    const measured: Measured = (kernel) => {
      const measurement = measurements.get(kernel);
      return target.candidates.length === 1 && measurement?.stale === false ? measurement : undefined;
    };
    const refused: Refused = (kernel) =>
      target.candidates.length === 1
        ? [...units].map((unit) => compiler?.refusalOf(unit, kernel, target.assumed.architecture)).find(Boolean)
        : undefined;
    const verdict = checkLaunch(
      { ...launch, configs },
      { target, levels, measured, refused, buildFileNaming, surroundings },
    );

    for (const finding of verdict.findings.filter((candidate) => !silencer.isSilenced(candidate, launch))) {
      const { key } = finding;
      const fixes = finding.fixes.filter((fix) => !isLinked && mayBeOffered(fix, finding.span, surroundings));
      const entry = findings.get(key) ?? { finding: { ...finding, fixes }, gpus: [], folded: true };
      findings.set(key, {
        finding: entry.finding,
        gpus: [...entry.gpus, target.name],
        folded: entry.folded && finding.folded,
      });
    }

    for (const config of configs) {
      const sizes = sizesReport(config);
      const key = isAlone ? '' : JSON.stringify(sizes);
      const alternative: Alternative = alternatives.get(key) ?? {
        sizes,
        targets: new Set(),
        failsOn: new Set(),
        occupancy: [],
      };
      alternatives.set(key, alternative);
      if (verdict.failing.has(config)) alternative.failsOn.add(target.name);
      alternative.unproved ??= verdict.unproved.get(config);
      if (alternative.targets.has(target.name)) continue;
      alternative.targets.add(target.name);
      const measurement = config.kernel && measurements.get(config.kernel);
      const query = occupancyQueryOf(config, measurement);
      if (!query) continue;
      const result = calculateOccupancy(target.assumed.architecture, query);
      alternative.occupancy.push({ target: target.name, query, result, measurement });
    }
  });

  return {
    at: locationOf(launch.at),
    extent: locationOf(launch.span),
    kernel: launch.kernelText,
    library: launch.configs[0]?.library?.name,
    compileFailure: targets
      .flatMap(({ assumed }) => [...units].map((unit) => compiler?.failureOf(unit, assumed.architecture)))
      .find(Boolean),
    configs: [...alternatives.values()]
      .map(({ sizes, targets, failsOn, unproved, occupancy }) => ({
        ...sizes,
        targets: [...targets],
        failsOn: [...failsOn],
        unproved,
        occupancy,
      }))
      .sort(compareConfigs),
    diagnostics: [...findings.values()].map(({ finding, gpus, folded }) =>
      diagnosticOf(finding, gpus, folded, context.root),
    ),
  };
}

function measurementsOf(
  sightings: readonly Sighting[],
  target: Target,
  context: LaunchContext,
): Map<Kernel, Measurement> {
  const measurements = new Map<Kernel, Measurement>();
  for (const { config, units } of sightings) {
    const { kernel } = config;
    if (!kernel) continue;
    const all = units.flatMap(
      (unit) => context.compiler?.measurementOf(unit, kernel, target.assumed.architecture) ?? [],
    );
    const [best] = all.sort((a, b) => Number(a.stale) - Number(b.stale) || b.registers - a.registers);
    if (best) measurements.set(kernel, best);
  }
  return measurements;
}

/** A launch's configurations point at the same few places. */
const sharedLocationOf = memoised(locationOf);

function sizesReport(config: Config): Sizes {
  const axes = ([x, y, z]: Triple<Size>): Triple<SizeReport> => [sizeReport(x), sizeReport(y), sizeReport(z)];
  return {
    grid: axes(config.grid.axes),
    block: axes(config.block.axes),
    shared: sizeReport(config.shared),
    sharedPerThread: sharedPerThreadOf(config),
    kernel: config.kernel && kernelReport(config.kernel),
    callers: config.callers
      .filter(({ span }) => isInUserFile(span))
      .map(({ callee, span, wraps }) => ({ callee, location: sharedLocationOf(span), wraps })),
    constants: feedersOf(config)
      .filter(({ role }) => role !== 'argument')
      .map(({ name, span, spelling }) => ({
        name,
        location: sharedLocationOf(span),
        valueLocation: spelling && isInUserFile(spelling) ? sharedLocationOf(spelling) : undefined,
      })),
    doubt: firstDoubtIn(config),
  };
}

const sizeReport = memoised(({ value, formula, whyUnknown }: Size): SizeReport => ({
  value,
  formula: formulaText(formula),
  whyUnknown,
}));

function kernelReport({
  name,
  label,
  path,
  overloaded,
  parameterTypes,
  definition,
  staticShared,
  staticSharedDoubt,
  launchBounds,
  blockIsFixed,
}: Kernel): KernelReport {
  const maxThreads = launchBounds?.maxThreads;
  return {
    name,
    label,
    namespaces: path.slice(0, -1),
    overload: overloaded ? parameterTypes : undefined,
    definition: sharedLocationOf(definition),
    staticShared,
    staticSharedDoubt,
    maxThreads,
    blockIsFixed,
  };
}

function compareConfigs(a: ConfigReport, b: ConfigReport): number {
  const [left, right] = [a, b].map(({ grid, block, shared }) =>
    [...grid, ...block, shared].map(({ value }) => value ?? Infinity),
  );
  const index = left!.findIndex((value, at) => value !== right![at]);
  return index < 0 ? 0 : Math.sign(left![index]! - right![index]!);
}

function diagnosticOf(finding: Finding, gpus: readonly string[], folded: boolean, root: string): Diagnostic {
  const { code, severity, message, span, related, fixes, cause } = finding;
  const { path, cell, line, column } = locationOf(cause.span);
  // A message that names no GPU already speaks for all of them.
  const needsOthers = gpus.length > 1 && message.includes(gpus[0]!);
  return {
    code,
    severity,
    message: needsOthers ? `${message} The finding also holds for ${gpus.slice(1).join(', ')}.` : message,
    cause: `${code} ${displayPath(root, path)}${cell ? `#${cell}` : ''}:${line}:${column} ${cause.about}`.trim(),
    gpus,
    location: locationOf(span),
    related: related
      .filter((item) => isInUserFile(item.span))
      .map((item) => ({ location: locationOf(item.span), message: item.message })),
    fixes: fixes.map(fixReport),
    suppression: fixReport(suppressionFix(finding)),
    folded,
  };
}

function fixReport({ title, safe, edits }: Fix): FixReport {
  return { title, safe, edits: edits.map(({ span, text }) => ({ location: locationOf(span), text })) };
}
