import { LRUCache } from 'lru-cache';
import type { Target } from '../gpu/gpu';
import type { SourceFile } from '../source/source';
import type { UnitParser } from '../frontend/cpp/unit';
import { isReadable } from '../workspace/files';
import type { BuildFlags } from '../workspace/flags';
import type { IncludeSearch } from '../workspace/include-search';
import type { Workspace } from '../workspace/workspace';
import { analyseWhole } from './analyse';
import { Draft } from './draft';
import {
  analyseUnit,
  answerTo,
  basesOf,
  type Basis,
  filesBehind,
  type UnitRequest,
  type UnitResult,
} from './unit-result';

const CACHE_BYTES = 192 * 1024 * 1024;
/** Rough sizes on the heap. */
const CONFIG_BYTES = 3000;
const INCLUSION_BYTES = 200;

interface Entry {
  readonly result: UnitResult;
  readonly targets: readonly Target[];
  /** The search that last confirmed `result.inclusions`. */
  search: IncludeSearch | undefined;
  /** The cache on disk still lacks it. */
  unstored: boolean;
}

/** The last result for each unit. One is used again only if everything that it rests on is still true. */
export class UnitCache {
  private readonly entries = new LRUCache<string, Entry>({ maxSize: CACHE_BYTES, sizeCalculation: sizeOf });
  /** Apart from `entries`, which might drop them before they are asked for. */
  private readonly offers = new Map<string, Entry>();
  private readonly unstored = new Map<string, Entry>();
  /** The open file that was last evaluated whole. */
  private edited: { readonly draft: Draft; readonly entry: Entry } | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly parser: UnitParser,
    /** Someone will call `takeUnstored`. */
    private readonly isStored: boolean,
  ) {}

  resultOf(request: UnitRequest, mayRevise = false): UnitResult {
    const { path } = request.main;
    const known = this.offers.get(path) ?? this.entries.get(path);
    this.offers.delete(path);
    const isUsable = known && (mayRevise || !known.result.isRevision) && this.isCurrent(known, request);
    const entry = isUsable ? known : this.analyse(request, mayRevise);
    this.entries.set(path, entry);
    if (this.isStored && entry.unstored && !entry.result.isRevision) this.unstored.set(path, entry);
    return entry.result;
  }

  has(unit: string): boolean {
    return this.offers.has(unit) || this.entries.has(unit);
  }

  /** Takes a result that an earlier run or a helper worked out with the same settings. */
  offer(result: UnitResult): void {
    const { targets } = this.workspace.configuration;
    this.offers.set(result.main.path, { result, targets, search: undefined, unstored: false });
  }

  /** The offer for a unit, if it holds whatever headers it is asked to cover. */
  offerFor(unit: string): UnitResult | undefined {
    const entry = this.offers.get(unit);
    return entry && this.holds(entry, this.workspace.flagsOf(unit)) ? entry.result : undefined;
  }

  /** Each only once. */
  takeUnstored(isDue: (result: UnitResult) => boolean): UnitResult[] {
    const { targets } = this.workspace.configuration;
    const due = [...this.unstored.values()].filter(
      (entry) => isSameData(entry.targets, targets) && isDue(entry.result),
    );
    return due.map((entry) => {
      entry.unstored = false;
      this.unstored.delete(entry.result.main.path);
      return entry.result;
    });
  }

  private analyse(request: UnitRequest, mayRevise: boolean): Entry {
    const { search } = this.workspace.indexes;
    const result = analyseWhole(this.workspace, this.parser, request, () => this.analyseAlone(request, mayRevise));
    return { search, result, targets: this.workspace.configuration.targets, unstored: true };
  }

  private analyseAlone(request: UnitRequest, mayRevise: boolean): UnitResult {
    const { workspace, parser } = this;
    if (!workspace.files.isOpen(request.main.path)) return analyseUnit(workspace, parser, request);
    const earlier = mayRevise ? this.draftFor(request) : undefined;
    const revised = earlier?.revise(request);
    if (revised) return revised;

    const { search } = workspace.indexes;
    const draft = new Draft(workspace, parser, request);
    const carried = earlier?.carryOver(draft);
    if (carried) return carried;
    const { result } = draft;
    this.edited = { draft, entry: { search, result, targets: workspace.configuration.targets, unstored: false } };
    return result;
  }

  /** Undefined unless nothing but the main file has changed since it was made. */
  private draftFor(request: UnitRequest): Draft | undefined {
    if (this.edited?.entry.result.main.path !== request.main.path) return undefined;
    const { draft, entry } = this.edited;
    const { result } = draft;
    return this.isCurrent({ ...entry, result }, request, result.main) ? draft : undefined;
  }

  private isCurrent(entry: Entry, { flags, covers }: UnitRequest, butFor?: SourceFile): boolean {
    return (
      this.holds(entry, flags, butFor) &&
      [...entry.result.coverage].every(([header, covered]) => covered === covers(header))
    );
  }

  private holds(entry: Entry, flags: BuildFlags, butFor?: SourceFile): boolean {
    const { workspace } = this;
    const { result } = entry;
    const isStillTrue = (basis: Basis): boolean =>
      [...basis.unreadable].every((path) => !isReadable(workspace.files.read(path))) &&
      isSameData(basis.flags, basis === result ? flags : workspace.flagsOf(basis.main.path)) &&
      basis.questions.every((question) => answerTo(workspace, question, basis) === question.answer);
    return (
      filesBehind(result).every((file) => file === butFor || workspace.files.isCurrent(file)) &&
      isSameData(entry.targets, workspace.configuration.targets) &&
      this.findsSameHeaders(entry) &&
      basesOf(result).every(isStillTrue) &&
      [...(result.links?.holders ?? [])].every(([name, files]) =>
        isSameData(workspace.references.filesWith(name), files),
      )
    );
  }

  private findsSameHeaders(entry: Entry): boolean {
    const { search } = this.workspace.indexes;
    const findsSame = ({ inclusions, flags }: Basis): boolean =>
      inclusions.every((include) => search.find(include, include.from, flags.includePaths).path === include.found);
    if (entry.search !== search && !basesOf(entry.result).every(findsSame)) return false;
    entry.search = search;
    return true;
  }
}

function isSameData(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function sizeOf({ result }: Entry): number {
  const configs = result.launches.flat().reduce((sum, launch) => sum + 1 + launch.configs.length, 1);
  return 2 * result.main.text.length + configs * CONFIG_BYTES + result.inclusions.length * INCLUSION_BYTES;
}
