// The programs that a notebook's cells make.
import path from 'node:path';
import { useOf } from '../../frontend/python/notebook';
import { type Excerpt, joined, verbatim } from '../../source/embedded';
import type { SourceFile } from '../../source/source';
import type { Embedded } from './embedded-units';

export interface Programs {
  /** The cells that share the notebook's names. */
  readonly python: readonly SourceFile[];
  /** What cells save as files, by name. */
  readonly written: ReadonlyMap<string, SourceFile>;
  readonly cuda: readonly Embedded[];
}

export function programsIn(notebook: SourceFile, cells: readonly SourceFile[]): Programs {
  const python: SourceFile[] = [];
  const files: { name: string | undefined; excerpt: Excerpt; options: string; isCuda: boolean }[] = [];
  for (const cell of cells) {
    const use = useOf(cell);
    if (use.kind === 'python') python.push(cell);
    if (use.kind === 'python' || use.kind === 'other') continue;
    const name = use.name && path.basename(use.name);
    const before = use.appends ? files.findLast((file) => file.name === name) : undefined;
    if (before) before.excerpt = joined([before.excerpt, verbatim(use.code)]);
    else files.push({ name, excerpt: verbatim(use.code), options: use.options, isCuda: use.kind === 'cuda' });
  }
  // A `!nvcc` line may give other macros.
  const hasFlags = /nvcc[^\n"]* -D/.test(notebook.text);
  return {
    python,
    written: new Map(
      files.flatMap(({ name, excerpt }) =>
        name ? [[name, { path: `${notebook.path}#${name}`, ...excerpt }] as const] : [],
      ),
    ),
    cuda: files
      .filter(({ isCuda }) => isCuda)
      .map(({ excerpt, options }) => ({ excerpt, options: hasFlags ? undefined : [options], home: notebook.path })),
  };
}
