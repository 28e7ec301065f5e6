import path from 'node:path';
import { buildsAsCuda } from './build-language';
import { type Configuration, loadConfiguration, type LoadedConfiguration } from './configuration';
import type { FileSystem } from './file-system';
import { Files } from './files';
import { type BuildFlags, mergeDefines, NO_FLAGS } from './flags';
import { IncludeGraph } from './include-graph';
import { IncludeSearch } from './include-search';
import { LaunchFinder } from './launch-finder';
import { Layout } from './layout';
import { isSourceFile } from './paths';
import type { Settings } from './settings';
import { externNames, namesBesideAttributes, namesHandedOn, namesLinked, TextIndex } from './text-index';
import { PythonModules } from './python-modules';

/** Everything that rests on which files exist. All of it is lazy, so it is simply made anew when they change. */
export interface Indexes {
  readonly layout: Layout;
  readonly search: IncludeSearch;
  readonly graph: IncludeGraph;
  readonly finder: LaunchFinder;
  readonly python: PythonModules;
}

/** One folder's files and settings, kept up to date. */
export class Workspace {
  readonly files: Files;
  readonly externs: TextIndex;
  readonly attributeSetters: TextIndex;
  readonly handOvers: TextIndex;
  readonly references: TextIndex;
  private detectedGpu: string | undefined;
  private loaded: LoadedConfiguration | undefined;
  private currentIndexes: Indexes | undefined;

  constructor(
    readonly root: string,
    system: FileSystem,
    private settings: Settings,
  ) {
    this.files = new Files(system, (file) => this.noteChange(file));
    const codeFiles = (): readonly string[] => this.indexes.layout.codeFiles();
    this.externs = new TextIndex(this.files, codeFiles, externNames);
    this.attributeSetters = new TextIndex(this.files, codeFiles, namesBesideAttributes);
    this.handOvers = new TextIndex(this.files, codeFiles, namesHandedOn);
    this.references = new TextIndex(this.files, codeFiles, namesLinked);
  }

  get configuration(): Configuration {
    return this.load().configuration;
  }

  get indexes(): Indexes {
    return (this.currentIndexes ??= this.createIndexes());
  }

  configure(settings: Settings, detectedGpu: string | undefined): void {
    if (detectedGpu === this.detectedGpu && JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    this.detectedGpu = detectedGpu;
    this.unload();
  }

  /** Catches up with the disk, which not every editor watches. Call it before each piece of work. */
  refresh(): void {
    this.files.startRound();
    this.currentIndexes?.graph.startRound();
    this.currentIndexes?.finder.startRound();
    this.currentIndexes?.python.startRound();
    const inputs = [...(this.loaded?.inputs ?? [])];
    if (inputs.some(([file, stamp]) => this.files.system.status(file)?.stamp !== stamp)) this.unload();
  }

  setBuffer(file: string, text: string | undefined): void {
    const opensOrCloses = this.files.isOpen(file) !== (text !== undefined);
    this.files.setBuffer(file, text);
    const isNew = !this.files.system.status(file) || this.currentIndexes?.layout.lists(file) === false;
    if (opensOrCloses && isNew) this.currentIndexes = undefined;
    this.noteEdit(file);
  }

  fileChanged(file: string): void {
    this.files.distrust(file);
    if (this.loaded?.inputs.has(file)) this.unload();
    else this.noteChange(file);
  }

  /** The named files, and those in the named folders that can launch. */
  discover(entries: readonly string[]): string[] {
    const { layout, finder } = this.indexes;
    return layout.discover(entries, (file) => finder.canLaunch(file));
  }

  /** The build's flags for a unit, with the settings on top. */
  flagsOf(unit: string): BuildFlags {
    const { includePaths = [], defines = [] } = this.configuration.settings;
    const build = this.load().commands?.flagsOf(unit) ?? NO_FLAGS;
    return {
      ...build,
      includePaths: [...includePaths, ...build.includePaths],
      defines: mergeDefines(build.defines, defines),
    };
  }

  private load(): LoadedConfiguration {
    return (this.loaded ??= loadConfiguration(this.root, this.files.system, this.settings, this.detectedGpu));
  }

  private unload(): void {
    this.loaded = undefined;
    this.currentIndexes = undefined;
  }

  private noteChange(file: string): void {
    const wasThere = this.currentIndexes?.layout.lists(file) && path.basename(file) !== '.gitignore';
    if (!wasThere || this.files.system.status(file)?.kind !== 'file') this.currentIndexes = undefined;
    this.noteEdit(file);
  }

  private noteEdit(file: string): void {
    for (const index of [
      this.currentIndexes?.graph,
      this.externs,
      this.attributeSetters,
      this.handOvers,
      this.references,
    ])
      index?.fileEdited(file);
  }

  private createIndexes(): Indexes {
    const { files } = this;
    const { commands, configuration } = this.load();
    const built = new Set(commands?.units());
    const isBuilt = (file: string): boolean => built.has(file) && buildsAsCuda(this.flagsOf(file).command.join(' '));
    const layout = new Layout(this.root, files, configuration.settings.exclude ?? [], isBuilt);
    const search = new IncludeSearch(files, layout);
    const units = (): string[] =>
      [...layout.codeFiles().filter(isSourceFile), ...built].filter(
        (file) => !layout.isLeftOut(file) && files.outline(file),
      );
    const graph = new IncludeGraph(files, search, (unit) => this.flagsOf(unit), units);
    const python = new PythonModules(this.root, files);
    return { layout, search, graph, python, finder: new LaunchFinder(files, layout, graph, python, isBuilt) };
  }
}
