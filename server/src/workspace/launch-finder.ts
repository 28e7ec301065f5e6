import { intersects } from '../common/collections';
import { type Files, isReadable } from './files';
import type { IncludeGraph } from './include-graph';
import { holdsLaunch, type LaunchText, launchTextOf } from './launch-text';
import type { Layout } from './layout';
import { isCudaFile, isPythonFile } from './paths';
import { PythonModules } from './python-modules';

/** The one rule for which files are worth checking, in a folder, in the editor and in a commit. */
export class LaunchFinder {
  private readonly answers = new Map<string, boolean>();

  constructor(
    private readonly files: Files,
    private readonly layout: Layout,
    private readonly graph: IncludeGraph,
    private readonly python: PythonModules,
    private readonly isBuiltAsCuda: (file: string) => boolean,
  ) {}

  canLaunch(file: string): boolean {
    if (isCudaFile(file)) return true;
    if (!this.answers.has(file))
      this.answers.set(
        file,
        isPythonFile(file) ? this.python.canLaunch(file) : this.isBuiltAsCuda(file) || this.judgeText(file),
      );
    return this.answers.get(file)!;
  }

  /** Whether a unit is worth evaluating. It may say so of one with no launch. */
  mayLaunch(unit: string): boolean {
    return isPythonFile(unit) ? this.canLaunch(unit) : this.graph.mayLaunch(unit);
  }

  /** Any file may have changed. */
  startRound(): void {
    this.answers.clear();
  }

  private judgeText(file: string): boolean {
    const outline = this.files.outline(file);
    if (outline && !outline.spellsLaunch && !this.graph.mayLaunch(file)) return false;
    const content = this.files.read(file);
    // What cannot be read may launch, and its report will say that it was not checked.
    if (!isReadable(content)) return !content.missing;
    return holdsLaunch(content) || intersects(launchTextOf(content).uses, this.launchersFor(file));
  }

  /** The macros and functions in the project's headers through which the file could launch. */
  private launchersFor(file: string): Set<string> {
    const { graph, layout } = this;
    return this.launchersIn([...graph.reachedFrom(file)].filter((header) => header !== file && layout.isOwn(header)));
  }

  /** The macros and functions of these headers that launch, at any depth. */
  launchersIn(headers: readonly string[]): Set<string> {
    const spelling = headers.filter((header) => this.files.outline(header)?.spellsLaunch);
    const direct = this.textsOf(spelling).flatMap(({ definitions }) => definitions.filter(({ launches }) => launches));
    const names = new Set(direct.flatMap((definition) => definition.names));
    const texts = names.size > 0 ? this.textsOf(headers) : [];
    for (let known = 0; known < names.size;) {
      known = names.size;
      for (const { definitions } of texts.filter(({ uses }) => intersects(uses, names))) {
        for (const user of definitions)
          if (intersects(user.uses, names)) for (const name of user.names) names.add(name);
      }
    }
    return names;
  }

  private textsOf(files: readonly string[]): LaunchText[] {
    return files
      .map((file) => this.files.read(file))
      .filter(isReadable)
      .map(launchTextOf);
  }
}
