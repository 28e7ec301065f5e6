import type { UnitParser } from '../frontend/cpp/unit';
import type { SourceFile } from '../source/source';
import { isReadable } from '../workspace/files';
import type { Workspace } from '../workspace/workspace';
import { analyseWhole } from './analyse';
import { addCoverage, type CoveredLengths, coversWith } from './header-coverage';
import type { Progress } from './options';
import { pack, unpack } from './packing';
import type { StoredUnits } from './stored-units';
import type { UnitCache } from './unit-cache';
import type { UnitResult } from './unit-result';
import { isPythonFile } from '../workspace/paths';

// A unit's result depends on the headers that the units before it have covered. A helper is given a guess from those
// that have finished, and the few units whose guess proves wrong are done again, so the report is that of one thread.

/** With less text, a helper would spend its time on starting and on reading the headers that all share. */
const LENGTH_PER_HELPER = 128 * 1024;
/** What a unit's headers are taken to add to its length. */
const INCLUDED_LENGTH = 8 * 1024;
/** Python takes less work for its length. */
const PYTHON_WEIGHT = 0.25;

const weightOf = ({ path, text }: SourceFile): number =>
  isPythonFile(path) ? text.length * PYTHON_WEIGHT : text.length + INCLUDED_LENGTH;

export interface Task {
  readonly unit: string;
  readonly named: ReadonlySet<string>;
  readonly covered: CoveredLengths;
}

export interface Helper {
  /** Gives what `Analyzer.help` does. Rejects if the helper has died. */
  run(task: Task): Promise<Uint8Array | undefined>;
  stop(): void;
}

export interface PrepareOptions {
  /** The most helpers to start. */
  readonly jobs: number;
  startHelper(): Helper;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export function runTask(
  workspace: Workspace,
  parser: UnitParser,
  { unit, named, covered }: Task,
): Uint8Array | undefined {
  const main = workspace.files.read(unit);
  if (!isReadable(main)) return undefined;
  const request = {
    main,
    flags: workspace.flagsOf(unit),
    covers: coversWith(workspace, named, covered),
    throwIfCancelled() {},
  };
  try {
    return pack(analyseWhole(workspace, parser, request));
  } catch {
    return undefined;
  }
}

/** Hands out units, and confirms their results in the order of a single thread. */
class Schedule {
  private readonly finished = new Map<number, UnitResult | undefined>();
  private readonly covered: CoveredLengths = new Map();
  private nextNew = 0;
  private misguessed: number | undefined;
  confirmed = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly units: readonly string[],
    private readonly named: ReadonlySet<string>,
  ) {}

  take(): { position: number; task: Task } | undefined {
    const position = this.misguessed ?? this.nextNew++;
    this.misguessed = undefined;
    const unit = this.units[position];
    if (unit === undefined) return undefined;
    const covered = new Map(this.covered);
    for (const [other, result] of this.finished) if (result && other < position) addCoverage(covered, result);
    return { position, task: { unit, named: this.named, covered } };
  }

  finish(position: number, result: UnitResult | undefined): void {
    const covers = coversWith(this.workspace, this.named, this.covered);
    for (this.finished.set(position, result); this.finished.has(this.confirmed); this.confirmed++) {
      const next = this.finished.get(this.confirmed);
      this.finished.delete(this.confirmed);
      if (!next) continue;
      if ([...next.coverage].some(([header, covered]) => covered !== covers(header))) {
        this.misguessed = this.confirmed;
        return;
      }
      addCoverage(this.covered, next);
    }
  }
}

/** Fills the cache, and the store, with these units' results. Whatever a helper fails at is left to the check. */
export async function prepareUnits(
  workspace: Workspace,
  cache: UnitCache,
  stored: StoredUnits | undefined,
  units: readonly string[],
  named: ReadonlySet<string>,
  { jobs, startHelper, onProgress }: PrepareOptions,
): Promise<void> {
  const restored = new Map(units.map((unit) => [unit, cache.offerFor(unit)]));
  const absent = units.filter((unit) => !restored.get(unit));
  const length = absent
    .map((unit) => workspace.files.read(unit))
    .reduce((sum, content) => sum + (isReadable(content) ? weightOf(content) : 0), 0);
  const count = Math.min(jobs, absent.length, Math.floor(length / LENGTH_PER_HELPER));
  if (count < 2) return;
  const schedule = new Schedule(workspace, units, named);
  let writing = Promise.resolve();

  async function employ(helper: Helper): Promise<void> {
    let isAlive = true;
    async function resultOf(task: Task): Promise<UnitResult | undefined> {
      const bytes = await helper.run(task).catch(() => void (isAlive = false));
      const result = bytes && unpack(workspace.files, bytes);
      if (!result) return undefined;
      cache.offer(result);
      if (stored) writing = writing.then(() => stored.keep(task.unit, bytes));
      return result;
    }
    for (let next = schedule.take(); next; next = isAlive ? schedule.take() : undefined) {
      const { position, task } = next;
      onProgress?.({ done: schedule.confirmed, total: units.length, path: task.unit });
      const known = restored.get(task.unit);
      // If it covered other headers than it now must, it comes round again.
      restored.delete(task.unit);
      schedule.finish(position, known ?? (await resultOf(task)));
    }
    helper.stop();
  }

  await Promise.all(Array.from({ length: count }, () => employ(startHelper())));
  await writing;
}
