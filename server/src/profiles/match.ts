// Gives each launch of a report what the profiles say of its kernel. It changes no finding.
import path from 'node:path';
import type { ConfigReport, KernelReport, LaunchReport, Report } from '../analysis/report';
import { appendTo, groupBy } from '../common/collections';
import { type KernelName, kernelNameOf } from './kernel-name';
import { isBlockSize, type KernelRuns, type Profile, type Profiler, totalTimeOf } from './profile';

export interface Measured extends KernelRuns {
  /** The profile's absolute path. */
  readonly profile: string;
  readonly profiler: Profiler;
  /** False where the source gives other sizes than these, as it does when the profile is older. */
  readonly agrees: boolean;
}

/** Takes any of the report's launches, the linked ones too. The longest in total comes first. */
export type MeasuredOf = (launch: LaunchReport) => readonly Measured[];

/** One way in which a launch runs. */
interface Candidate {
  readonly launch: LaunchReport;
  readonly config: ConfigReport;
  readonly name: KernelName;
}

const keyOf = ({ at, kernel }: LaunchReport): string => JSON.stringify([at, kernel]);

/** Old versions of Triton add what they know of each argument: `add_0d1d2c`. */
const TRITON_SUFFIX = /_0[\dcde]*$/;
const SETTLED_ARGUMENT = /^(-?\d+|(?:un)?(?:signed)?(?:char|short|int|long|longlong)|float|double|bool)$/;

/** A name that may mean several of the report's kernels matches none. */
export function matchProfiles(report: Report, profiles: readonly Profile[]): MeasuredOf {
  const candidates = groupBy(profiles.length > 0 ? candidatesIn(report) : [], ({ name }) => name.bare);
  const measured = new Map<string, Measured[]>();
  for (const { path: profile, profiler, kernels } of profiles) {
    for (const [bare, namesakes] of groupBy(kernels, ({ kernel }) => kernel)) {
      const named =
        candidates.get(bare) ??
        candidates.get(bare.replace(TRITON_SUFFIX, ''))?.filter(({ launch }) => launch.library === 'Triton');
      if (!named?.length) continue;
      const functions = [...groupBy(namesakes, ({ name }) => name)].map(([written, all]) => {
        const name = kernelNameOf(written);
        return { name, all, possible: named.filter((candidate) => mayBe(candidate, name)) };
      });
      const contested = contestedAmong(functions);
      for (const { name, all, possible } of functions) {
        for (const runs of all) {
          const { chosen, agrees } = choose(possible, name, runs);
          const keys = new Set(chosen.filter((one) => !contested.has(one)).map(({ launch }) => keyOf(launch)));
          for (const key of keys) appendTo(measured, key, { ...runs, profile, profiler, agrees });
        }
      }
    }
  }
  for (const list of measured.values()) list.sort((a, b) => totalTimeOf(b) - totalTimeOf(a));
  return (launch) => measured.get(keyOf(launch)) ?? [];
}

function candidatesIn({ files }: Report): Candidate[] {
  return files
    .flatMap(({ launches, linkedLaunches }) => [...launches, ...linkedLaunches])
    .flatMap((launch) => launch.configs.map((config) => ({ launch, config, name: nameIn(launch, config.kernel) })));
}

/** Its `scopes` are the innermost of the kernel's namespaces, as far as the launch spells them out. */
function nameIn(launch: LaunchReport, kernel: KernelReport | undefined): KernelName {
  const written = kernelNameOf(launch.library ? launch.kernel.replace(/^.*\./s, '') : launch.kernel);
  if (!kernel) return written;
  const name = kernelNameOf(kernel.name);
  return { ...name, scopes: written.bare === name.bare ? written.scopes : undefined };
}

function mayBe({ launch, config, name: ours }: Candidate, theirs: KernelName): boolean {
  if (theirs.isNumba) return launch.library === 'Numba' && isInModule(config.kernel, theirs.scopes ?? []);
  if (launch.library === 'Numba' || launch.library === 'Triton') return theirs.parameters === undefined;
  if (config.kernel && !mayBeDefinedAs(config.kernel, theirs)) return false;
  const { scopes } = theirs;
  if (!scopes) return true;
  if (config.kernel && !ours.templateArguments && theirs.templateArguments?.length) return false;
  return (ours.scopes ?? []).every((scope) => scopes.includes(scope));
}

/** It keeps a library's kernel, such as `at::native::reduce_kernel`, from a namesake in the project. */
function mayBeDefinedAs({ namespaces, overload }: KernelReport, theirs: KernelName): boolean {
  const { scopes = [], parameters, templateArguments } = theirs;
  const isNamedByMacro = namespaces.some((name) => /^[A-Z\d_]{2,}$/.test(name));
  if (!isNamedByMacro && !scopes.every((scope) => namespaces.includes(scope))) return false;
  // A template's parameters are written as `T1`.
  if (!overload || templateArguments?.length) return true;
  const plain = (list: string): string => list.replace(/const|^\(void\)$|[\s()]/g, '');
  return parameters !== undefined && !overload.includes(null) && plain(overload.join()) === plain(parameters);
}

function isInModule(kernel: KernelReport | undefined, scopes: readonly string[]): boolean {
  if (!kernel || kernel.definition.cell !== undefined || scopes.includes('__main__')) return true;
  const { dir, name } = path.parse(kernel.definition.path);
  return scopes.includes(name === '__init__' ? path.basename(dir) : name);
}

/** The launches that may mean either of two functions that ran: overloads, or namesakes in two namespaces. */
function contestedAmong(functions: readonly { name: KernelName; possible: readonly Candidate[] }[]): Set<Candidate> {
  const meanings = new Map<Candidate, string>();
  const contested = new Set<Candidate>();
  for (const { name, possible } of functions) {
    // The instantiations of one template differ in their parameters, as do the compilations of one Python function.
    const isGeneric = name.isNumba || name.templateArguments?.length !== 0;
    const meaning = JSON.stringify([name.scopes, isGeneric || name.parameters]);
    for (const candidate of possible) {
      if ((meanings.get(candidate) ?? meaning) !== meaning) contested.add(candidate);
      meanings.set(candidate, meaning);
    }
  }
  return contested;
}

/** Of one kernel's launches, those whose sizes agree with the runs; failing that, those whose block does; or all. */
function choose(
  possible: readonly Candidate[],
  theirs: KernelName,
  runs: KernelRuns,
): { chosen: readonly Candidate[]; agrees: boolean } {
  // An argument that is the block's size changes while one launch is tuned.
  const isTuned = (ours: string, other: string): boolean => /^\d+$/.test(ours) && isBlockSize(other, runs);
  const instances = preferring(
    possible.filter((one) =>
      argumentsHold(one.name, theirs, (ours, other) => !SETTLED_ARGUMENT.test(ours) || isTuned(ours, other)),
    ),
    (one) => argumentsHold(one.name, theirs, () => false),
  );
  const definitions = new Set(
    instances.flatMap(({ config }) => (config.kernel ? JSON.stringify(config.kernel.definition) : [])),
  );
  if (definitions.size > 1) return { chosen: [], agrees: false };

  const agreeing = instances.filter(({ config }) => hasSizesOf(config, runs));
  if (agreeing.length > 0) return { chosen: agreeing, agrees: true };
  return { chosen: preferring(instances, ({ config }) => agreesIn(config, runs, 'block')), agrees: false };
}

/** Whether each template argument that both names spell out is the same in both, or passes the test. */
function argumentsHold(name: KernelName, theirs: KernelName, test: (ours: string, other: string) => boolean): boolean {
  return (name.templateArguments ?? []).every((ours, index) => {
    const other = theirs.templateArguments?.[index];
    return !ours || !other || ours === other || test(ours, other);
  });
}

/** Whether runs that match a launch may be those of this one among its instantiations. */
export function isInstanceOf(kernel: string, { name }: KernelRuns): boolean {
  return argumentsHold(kernelNameOf(kernel), kernelNameOf(name), (ours) => !SETTLED_ARGUMENT.test(ours));
}

function agreesIn(config: ConfigReport, runs: KernelRuns, size: 'grid' | 'block'): boolean {
  return config[size].every(({ value }, axis) => value === null || value === (runs[size]?.[axis] ?? value));
}

/** As far as both are known. */
export function hasSizesOf(config: ConfigReport, runs: KernelRuns): boolean {
  return agreesIn(config, runs, 'block') && agreesIn(config, runs, 'grid');
}

function preferring<Item>(items: readonly Item[], test: (item: Item) => boolean): readonly Item[] {
  const preferred = items.filter(test);
  return preferred.length > 0 ? preferred : items;
}
