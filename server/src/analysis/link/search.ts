import type { SourceFile } from '../../source/source';
import type { Want } from '../../domain/launch';
import { isReadable } from '../../workspace/files';
import { areOtherPrograms, byNearness, MAX_HOLDERS, mayDefine, nearestDefiner } from '../../workspace/programs';
import type { Workspace } from '../../workspace/workspace';

/** Finds the files that define or call what one unit wants, and notes what the answers rest on. */
export class Search {
  readonly holders = new Map<string, readonly string[]>();
  readonly judged = new Set<SourceFile>();

  constructor(
    private readonly workspace: Workspace,
    private readonly main: SourceFile,
  ) {}

  /** As seen from `user`, which is this unit or a file that calls it. */
  definerOf(want: Want, user: SourceFile): SourceFile | undefined {
    const definers = this.filesHolding(want).filter(
      (file) => mayDefine(file, want) && !areOtherPrograms(this.main, file),
    );
    return nearestDefiner(user, definers);
  }

  /** The nearest first. */
  callersOf(want: Want): SourceFile[] {
    const files = this.filesHolding(want);
    const definers = files.filter((file) => mayDefine(file, want));
    const callers = files.filter(
      (file) => !definers.includes(file) && nearestDefiner(file, definers)?.path === this.main.path,
    );
    return byNearness(this.main, callers);
  }

  private filesHolding({ name, owner }: Want): SourceFile[] {
    const { references, files } = this.workspace;
    const paths = references.filesWith(name);
    this.holders.set(name, paths);
    if (paths.length > MAX_HOLDERS) return [];
    const texts = paths.map((path) => files.read(path)).filter(isReadable);
    for (const text of texts) this.judged.add(text);
    return texts.filter(({ text }) => text.includes(owner ?? ''));
  }
}
