import path from 'node:path';
import { Emitter } from 'vscode-languageserver';
import { type MeasuredOf, matchProfiles } from '../profiles/match';
import type { Profile } from '../profiles/profile';
import { CannotRunError } from '../workspace/errors';
import { type Context, logFailure, showWarning } from './context';
import { Method, type ProfileParams, type ProfileSummary } from './protocol';
import { Stamped } from './stamped';

type Outcome = Profile | { readonly problem: string };

/** Reads the profiles that the settings name, beside the checks, and matches them to the checked launches. */
export class Profiles {
  private readonly loaded = new Emitter<void>();
  readonly onDidLoad = this.loaded.event;

  private readonly reads = new Stamped<Promise<Outcome>>();
  /** By path: the read that is in use, and its profile once it has one. */
  private readonly inUse = new Map<string, { readonly read: Promise<Outcome>; profile?: Profile }>();
  /** By the list of profiles, until a result changes. */
  private readonly matches = new Map<string, MeasuredOf>();

  constructor(private readonly context: Context) {
    const { connection, checker } = context;
    checker.onDidChangeResult((file) => {
      this.matches.clear();
      for (const profile of this.pathsOf(file)) this.use(profile);
    });
    connection.onRequest(Method.readProfile, async ({ path: file }: ProfileParams): Promise<ProfileSummary> => {
      const outcome = await this.read(file);
      if ('problem' in outcome) return outcome;
      const { profiler, kernels, warnings } = outcome;
      return { profiler, warnings, kernels: new Set(kernels.map(({ kernel }) => kernel)).size };
    });
  }

  /** Resolves once the profiles of the file's last result are read. */
  async ready(file: string): Promise<void> {
    for (const profile of this.pathsOf(file)) await this.inUse.get(profile)?.read;
  }

  /** All of the project's checked files take part, so that a name which two of their kernels have matches neither. */
  measuredIn(file: string): MeasuredOf {
    const keyOf = (one: string): string => this.pathsOf(one).join('\n');
    const key = keyOf(file);
    if (key === '') return () => [];
    if (!this.matches.has(key)) {
      const results = [...this.context.checker.results].filter(([other]) => keyOf(other) === key);
      const files = results.flatMap(([, { checked }]) => checked?.report ?? []);
      const profiles = this.pathsOf(file).flatMap((profile) => this.inUse.get(profile)?.profile ?? []);
      this.matches.set(key, matchProfiles({ files, targets: [], isRevision: false, isPartial: false }, profiles));
    }
    return this.matches.get(key)!;
  }

  private pathsOf(file: string): readonly string[] {
    return this.context.checker.results.get(file)?.checked?.profiles ?? [];
  }

  private use(file: string): void {
    const read = this.read(file);
    if (this.inUse.get(file)?.read === read) return;
    this.inUse.set(file, { read });
    void read.then((outcome) => {
      if (this.inUse.get(file)?.read !== read) return;
      if (!('problem' in outcome)) this.inUse.set(file, { read, profile: outcome });
      const warnings = 'problem' in outcome ? [outcome.problem] : outcome.warnings;
      for (const warning of warnings) showWarning(this.context.connection, warning);
      this.matches.clear();
      this.loaded.fire();
    });
  }

  private read(file: string): Promise<Outcome> {
    const shownAs = path.basename(file);
    return this.reads.get(file, async () => {
      try {
        const { readProfile } = await import('../profiles/read');
        return await readProfile(file, { shownAs });
      } catch (error) {
        if (error instanceof CannotRunError) return { problem: error.message };
        logFailure(this.context.connection, `Reading ${file}`, error);
        return { problem: `The profile ${shownAs} was not read: the log says why.` };
      }
    });
  }
}
