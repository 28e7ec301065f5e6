// A Python file or a notebook as a unit: its own launches, and those of the C++ in it.
import path from 'node:path';
import type { UnitParser } from '../../frontend/cpp/unit';
import { scriptOf } from '../../frontend/python/parse';
import { evaluatePython } from '../../python/evaluate';
import type { PythonRequest } from '../../python/request';
import type { SourceFile } from '../../source/source';
import { isReadable } from '../../workspace/files';
import { isCodeFile, isNotebook, isPythonFile } from '../../workspace/paths';
import { foldersAbove } from '../../workspace/python-modules';
import { Workspace } from '../../workspace/workspace';
import type { UnitRequest, UnitResult } from '../unit-result';
import { cellsOf, programsIn } from './cells';
import { EmbeddedUnits } from './embedded-units';

export function analysePython(workspace: Workspace, parser: UnitParser, request: UnitRequest): UnitResult {
  const { main, flags, throwIfCancelled } = request;
  const { targets } = workspace.configuration;
  const files = new Map([[main.path, main]]);
  const unreadable = new Set<string>();
  const { python, written, cuda } = isNotebook(main.path)
    ? programsIn(main, cellsOf(main))
    : { python: [main], written: new Map<string, SourceFile>(), cuda: [] };
  const embedded = new EmbeddedUnits(workspace, parser, request, written);
  const homeOf = (file: SourceFile): string => (file.pieces ? main.path : file.path);

  function read(file: string): SourceFile | undefined {
    const content = files.get(file) ?? workspace.files.read(file);
    if (isReadable(content)) files.set(file, content);
    else unreadable.add(file);
    return files.get(file);
  }

  const findModule: PythonRequest['findModule'] = (name, from) => {
    const found = workspace.indexes.python.find(name, homeOf(from), (file) => unreadable.add(file));
    return written.get(`${name}.py`) ?? (typeof found === 'object' ? read(found.file) : found);
  };

  const readCode: PythonRequest['readCode'] = (name, from) => {
    if (!isCodeFile(name)) return undefined;
    let file = written.get(path.basename(name));
    for (const folder of foldersAbove(workspace.root, homeOf(from))) file ??= read(path.resolve(folder, name));
    return file;
  };

  const scripts = [...written]
    .filter(([name]) => isPythonFile(name))
    .map(([, file]) => ({ main: file, parts: [file] }));
  const programs = [{ main, parts: python }, ...scripts].filter(({ parts }) => parts.length > 0);
  const evaluations = targets.map((target, index) =>
    programs.map(({ main, parts }) =>
      evaluatePython({
        main,
        scripts: parts.map(scriptOf),
        target,
        findModule,
        readCode,
        compile: ({ text, options, home }, names) =>
          embedded.evaluate(
            { excerpt: text.excerpt, options, home: homeOf(home), isPartial: text.holes === 'any' },
            names,
            index,
          ),
        throwIfCancelled,
      }),
    ),
  );
  for (const source of cuda) embedded.evaluate(source, []);

  const inner = embedded.results;
  const all = inner.flatMap((result) => [...result.files.values()]);
  for (const file of all) if (!file.pieces) files.set(file.path, file);
  for (const result of inner) for (const file of result.unreadable) unreadable.add(file);
  return {
    main,
    flags,
    files,
    unreadable,
    embedded: all.filter(({ pieces }) => pieces),
    inclusions: inner.flatMap(({ inclusions }) => inclusions),
    questions: [],
    steps: Math.max(0, ...evaluations.flat().map(({ steps }) => steps)),
    launches: evaluations.map((own, index) => [
      ...own.flatMap(({ launches }) => launches),
      ...inner.flatMap(({ launches }) => launches[index]!),
    ]),
    inactiveLaunches: [],
    notes: [
      ...evaluations.flat().flatMap(({ notes }) => notes),
      ...inner.flatMap(({ notes }) => notes),
      ...inner
        .flatMap(({ inactiveLaunches }) => inactiveLaunches)
        .map(({ span, condition }) => ({
          span,
          message: `This launch was not checked: its branch needs \`${condition}\`.`,
        })),
    ],
    missingHeaders: [],
    impliedFolders: [],
    coverage: new Map(),
  };
}
