// The floor for any tool built on tree-sitter: start, then read and parse each named file once.
import { readFileSync } from 'node:fs';
import { Language, Parser } from 'web-tree-sitter';

await Parser.init();
const parser = new Parser();
parser.setLanguage(await Language.load(readFileSync(new URL('../grammars/tree-sitter-cpp.wasm', import.meta.url))));
for (const file of process.argv.slice(2)) parser.parse(readFileSync(file, 'utf8')).delete();
process.exit();
