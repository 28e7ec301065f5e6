import type { Report } from '../analysis/report';
import { applyBaseline } from '../baseline/apply';
import { type Baseline, readBaseline } from '../baseline/format';
import { CannotRunError, type Problem } from '../workspace/errors';
import { diskFileSystem } from '../workspace/file-system';
import { Files } from '../workspace/files';
import { displayPath } from '../workspace/paths';
import { readerOf } from '../workspace/shown-source';
import { Stamped } from './stamped';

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

  apply(report: Report, root: string, file: string | undefined): Report {
    const baseline = file === undefined ? undefined : this.load(root, file);
    if (!baseline || 'message' in baseline) return report;
    this.files.startRound();
    const launches = report.files.flatMap((one) => [...one.launches, ...one.linkedLaunches]);
    const launching = new Set(launches.map(({ at }) => at.path));
    // This runs at each keystroke, and most entries are of other files.
    const entries = baseline.entries.filter(({ path }) => launching.has(path));
    return entries.length > 0 ? applyBaseline(report, { ...baseline, entries }, readerOf(this.files)).report : report;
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
