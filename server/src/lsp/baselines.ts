import type { Report } from '../analysis/report';
import { applyBaseline } from '../baseline/apply';
import { type Baseline, type Entry, readBaseline } from '../baseline/format';
import { wasSought } from '../baseline/stale';
import type { Configuration } from '../workspace/configuration';
import { CannotRunError, type Problem } from '../workspace/errors';
import { diskFileSystem } from '../workspace/file-system';
import { Files } from '../workspace/files';
import { displayPath } from '../workspace/paths';
import { readerOf } from '../workspace/shown-source';
import { Stamped } from './stamped';

interface Sifted {
  readonly report: Report;
  /** The entries of the checked file that no finding matches. */
  readonly stale: readonly Entry[];
}

/** Takes accepted findings out of the worker's reports. A baseline that cannot be read hides nothing. */
export class Baselines {
  private readonly read = new Stamped<Baseline | Problem>();
  private readonly files = new Files(diskFileSystem, () => {});

  setBuffer(file: string, text: string | undefined): void {
    this.files.setBuffer(file, text);
  }

  problemsOf(root: string, file: string | undefined): Problem[] {
    const baseline = file === undefined ? undefined : this.load(root, file);
    return baseline && 'message' in baseline ? [baseline] : [];
  }

  /** The report's first file is the one that was checked. */
  apply(report: Report, root: string, configuration: Configuration): Sifted {
    const file = configuration.settings.baseline;
    const baseline = file === undefined ? undefined : this.load(root, file);
    if (!baseline || 'message' in baseline) return { report, stale: [] };
    this.files.startRound();
    const launches = report.files.flatMap((one) => [...one.launches, ...one.linkedLaunches]);
    const checked = report.files[0]!.path;
    const launching = new Set([checked, ...launches.map(({ at }) => at.path)]);
    // This runs at each keystroke, and most entries are of other files.
    const entries = baseline.entries.filter(({ path }) => launching.has(path));
    if (entries.length === 0) return { report, stale: [] };
    const applied = applyBaseline(report, { ...baseline, entries }, readerOf(this.files));
    // nvcc answers later, and a header's other includers are still to come.
    const isStale = (entry: Entry): boolean =>
      entry.path === checked && !entry.nvcc && !report.isPartial && wasSought(entry, configuration);
    return { report: applied.report, stale: applied.unused.filter(isStale) };
  }

  private load(root: string, file: string): Baseline | Problem {
    return this.read.get(file, () => {
      try {
        return readBaseline(file, displayPath(root, file));
      } catch (error) {
        if (error instanceof CannotRunError) return { message: error.message };
        throw error;
      }
    });
  }
}
