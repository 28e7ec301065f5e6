// The programs that a notebook's cells make.
import path from 'node:path';
import { notebookOf, useOf } from '../../frontend/python/notebook';
import { type Excerpt, joined, verbatim } from '../../source/embedded';
import type { SourceFile } from '../../source/source';
import { NotChecked } from '../not-checked';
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
  const commands = python.flatMap(({ text }) => text.match(/^[ \t]*!.*\bnvcc\b.*/gm) ?? []);
  /** Unknown where the lines that compile the file disagree, or name it in some other way. */
  function optionsFor(name: string | undefined, own: string): string[] | undefined {
    const naming = commands.filter((line) => name !== undefined && line.includes(name));
    const lists = new Set(
      (naming.length > 0 || name === undefined ? naming : commands).map((line) =>
        (line.match(/\s-D\s*\S+/g) ?? []).join(''),
      ),
    );
    const [macros = ''] = lists;
    return lists.size > 1 || /[${]/.test(macros) || (macros && naming.length === 0) ? undefined : [own, macros];
  }
  return {
    python,
    written: new Map(
      files.flatMap(({ name, excerpt }) =>
        name ? [[name, { path: `${notebook.path}#${name}`, ...excerpt }] as const] : [],
      ),
    ),
    cuda: files
      .filter(({ isCuda }) => isCuda)
      .map(({ name, excerpt, options }) => ({ excerpt, options: optionsFor(name, options), home: notebook.path })),
  };
}

export function cellsOf(file: SourceFile): readonly SourceFile[] {
  const notebook = notebookOf(file);
  if ('problem' in notebook) throw new NotChecked(notebook.problem);
  return notebook.cells;
}
