import type { SourceFile } from '../source/source';
import type { BuildFlags } from '../workspace/flags';

/** A unit as the analysis read it. */
export interface CompileUnit {
  readonly main: SourceFile;
  readonly flags: BuildFlags;
  readonly files: ReadonlyMap<string, SourceFile>;
  readonly impliedFolders: readonly string[];
}
