import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CannotRunError } from './errors';

const RUNTIME = 'web-tree-sitter.wasm';
const CPP = 'tree-sitter-cpp.wasm';
/** From a bundle in dist/, and from this file. */
const FOLDERS = ['../grammars', '../../../grammars'];

export function loadGrammars(): { runtime: Uint8Array; cpp: Uint8Array } {
  const candidates = FOLDERS.map((folder) => path.join(__dirname, folder));
  const folder = candidates.find((candidate) => [RUNTIME, CPP].every((name) => existsSync(path.join(candidate, name))));
  if (!folder)
    throw new CannotRunError(`The parser is missing from ${candidates[0]}. Install again, or run "npm run build".`);
  return { runtime: readFileSync(path.join(folder, RUNTIME)), cpp: readFileSync(path.join(folder, CPP)) };
}
