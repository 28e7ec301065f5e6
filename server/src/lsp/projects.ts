import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Analyzer, type Configuration, createAnalyzer } from '../analysis/analyzer';
import type { Report } from '../analysis/report';
import { diskStore } from '../cache/store';
import { eitherName, findTarget } from '../gpu/names';
import { diskFileSystem, type FileSystem } from '../workspace/file-system';
import { isInside } from '../workspace/paths';
import { findRoot } from '../workspace/root';
import { readEditorSettings, SETTINGS_FILE } from '../workspace/settings';
import { Baselines } from './baselines';
import { folderOf, NO_FOLDER } from './folders';
import type { GpuSuggestion, TargetInfo } from './protocol';
import type { Changes, CheckedFile, Discovery, Environment, Project } from './worker-messages';

const QUIET_MS = 1000;

const DISK_WITHOUT_GIT: FileSystem = {
  ...diskFileSystem,
  tracked: () => ({ why: 'git is not run in a workspace that is not trusted' }),
};

/** The worker's analyzers: one for each workspace folder, and one for the project of each open file outside them. */
export class Projects {
  private readonly analyzers = new Map<string, Analyzer>();
  private readonly buffers = new Map<string, string>();
  private readonly store = diskStore();
  private readonly baselines = new Baselines();
  private persisting: NodeJS.Timeout | undefined;
  private environment: Environment = { folders: [], section: {}, detectedGpus: [], trusted: false };

  apply({ environment, buffers, files }: Changes): void {
    if (environment && environment.trusted !== this.environment.trusted) this.analyzers.clear();
    this.environment = environment ?? this.environment;
    for (const [file, text] of buffers) {
      if (text === undefined) this.buffers.delete(file);
      else this.buffers.set(file, text);
      this.baselines.setBuffer(file, text);
    }
    for (const [root, analyzer] of this.analyzers) {
      if (!this.isInUse(root)) {
        this.analyzers.delete(root);
        continue;
      }
      if (environment) this.configure(root, analyzer);
      for (const [file, text] of buffers) analyzer.setBuffer(file, text);
      for (const file of files) analyzer.fileChanged(file);
    }
  }

  analyzerOf(file: string): Analyzer {
    return this.analyzerAt(this.rootOf(file));
  }

  /** Without the findings that the baseline of the file's project accepts. */
  resultOf(file: string, whole: Report): CheckedFile {
    const root = this.rootOf(file);
    const configuration = this.analyzerAt(root).configuration();
    const { report, stale } = this.baselines.apply(whole, root, configuration);
    const { files, ...outcome } = report;
    return { report: files[0]!, stale, profiles: configuration.settings.profiles ?? [], ...outcome };
  }

  /** Once no check has been made for a while, so that typing never waits for the disk. */
  persistSoon(): void {
    clearTimeout(this.persisting);
    this.persisting = setTimeout(() => void this.persist(), QUIET_MS);
  }

  private async persist(): Promise<void> {
    const stored = await Promise.all([...this.analyzers.values()].map((analyzer) => analyzer.persist()));
    if (stored.includes(true)) await this.store.trim();
  }

  describe(paths: readonly string[]): Project[] {
    return [...new Set(paths.map((entry) => this.rootOf(entry)))].map((root) => {
      const configuration = this.analyzerAt(root).configuration();
      const { compileCommands = 'build/compile_commands.json', baseline, profiles = [] } = configuration.settings;
      return {
        target: targetInfoOf(configuration, this.environment.detectedGpus),
        problems: [
          ...this.settingsAt(root).problems,
          ...configuration.problems,
          ...configuration.warnings,
          ...this.baselines.problemsOf(root, baseline),
        ],
        files: [SETTINGS_FILE, compileCommands, ...profiles, ...(baseline ? [baseline] : [])].map((file) =>
          path.resolve(root, file),
        ),
      };
    });
  }

  discover(folders: readonly string[]): Discovery {
    const existing = folders.filter((folder) => existsSync(folder));
    const files = new Set(existing.flatMap((folder) => this.analyzerAt(folder).discover([folder])));
    return { files: [...files], warnings: existing.flatMap((folder) => this.analyzerAt(folder).discoveryWarnings()) };
  }

  private rootOf(file: string): string {
    if (isInside(NO_FOLDER, file)) return NO_FOLDER;
    return folderOf(this.environment.folders, file)?.path ?? findRoot(path.dirname(file), [file]);
  }

  private isInUse(root: string): boolean {
    if (this.environment.folders.some((folder) => folder.path === root)) return true;
    return [...this.buffers.keys()].some((file) => isInside(root, file));
  }

  private analyzerAt(root: string): Analyzer {
    const existing = this.analyzers.get(root);
    if (existing) return existing;
    const fileSystem = this.environment.trusted ? diskFileSystem : DISK_WITHOUT_GIT;
    const analyzer = createAnalyzer({ root, settings: {}, fileSystem, store: this.store });
    this.configure(root, analyzer);
    for (const [file, text] of this.buffers) analyzer.setBuffer(file, text);
    this.analyzers.set(root, analyzer);
    return analyzer;
  }

  private configure(root: string, analyzer: Analyzer): void {
    analyzer.configure(this.settingsAt(root).settings, eitherName(this.environment.detectedGpus));
  }

  private settingsAt(root: string): ReturnType<typeof readEditorSettings> {
    const { folders, section } = this.environment;
    return readEditorSettings(folders.find((folder) => folder.path === root)?.section ?? section);
  }
}

function targetInfoOf(configuration: Configuration, detectedGpus: readonly string[]): TargetInfo {
  const { targets, targetSource, buildArchitectures, settings } = configuration;
  const { customGpus = [] } = settings;
  const suggest = (origin: GpuSuggestion['origin'], names: readonly string[]): GpuSuggestion[] =>
    [...new Set(names)].flatMap((name) => {
      const target = findTarget(name, customGpus);
      return target ? [{ name, origin, gpu: target.assumed }] : [];
    });
  const customNames = customGpus.map(({ name }) => name);
  return {
    targets,
    source: targetSource === 'nvidia-smi' ? 'detected' : targetSource,
    suggestions: [
      ...suggest('detected', detectedGpus),
      ...suggest('build', buildArchitectures),
      ...suggest('custom', customNames),
    ],
  };
}
