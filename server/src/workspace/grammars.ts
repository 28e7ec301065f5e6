import { readFileSync } from 'node:fs';
import path from 'node:path';
import { loadGrammar } from '../frontend/cpp/parse/grammar';
import { CannotRunError } from './errors';
import { providePythonGrammar } from '../frontend/python/grammar';

/** Each thread that parses calls this first. `folder` is by default the one beside that of the bundles. */
export async function loadGrammars(folder = path.join(__dirname, '../grammars')): Promise<void> {
  try {
    const read = (name: string) => readFileSync(path.join(folder, name));
    providePythonGrammar(() => read('tree-sitter-python.wasm'));
    await loadGrammar({ runtime: read('web-tree-sitter.wasm'), cpp: read('tree-sitter-cpp.wasm') });
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new CannotRunError(
      `The C++ grammar in ${folder} is missing or damaged; install the package again. (${cause})`,
    );
  }
}
