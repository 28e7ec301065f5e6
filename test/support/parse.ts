import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { createUnitParser } from '../../server/src/syntax/parser';
import type { SourceFile } from '../../server/src/syntax/source';
import type { Unit, UnitParser } from '../../server/src/syntax/unit';

export interface ParseOptions {
  /** Headers by their path, relative to the main file's folder. */
  readonly files?: Record<string, string>;
  readonly defines?: readonly string[];
  readonly prelude?: SourceFile;
}

let shared: Promise<UnitParser> | undefined;

/** One parser for all tests, since loading the grammar takes a while. */
export function unitParser(): Promise<UnitParser> {
  shared ??= createUnitParser({
    runtime: readFileSync(require.resolve('web-tree-sitter/web-tree-sitter.wasm')),
    cpp: readFileSync(require.resolve('tree-sitter-cpp/tree-sitter-cpp.wasm')),
  });
  return shared;
}

/** Parses `text` as `main.cu`. */
export async function parseSource(
  text: string,
  { files = {}, defines = [], prelude }: ParseOptions = {},
): Promise<Unit> {
  const main = { path: 'main.cu', text };
  const sources = new Map(Object.entries(files).map(([path, header]) => [path, { path, text: header }]));
  sources.set(main.path, main);
  return (await unitParser()).parseUnit(main, {
    preludes: prelude ? [prelude] : [],
    defines,
    resolveInclude: ({ name, from }) => sources.get(posix.join(posix.dirname(from.path), name)) ?? sources.get(name),
  });
}
