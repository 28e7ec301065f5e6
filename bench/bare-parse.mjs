// A yardstick: start, then read each named file once and parse it with tree-sitter.
import { readFileSync } from 'node:fs';
import { Language, Parser } from 'web-tree-sitter';

await Parser.init();
const parser = new Parser();
parser.setLanguage(
  await Language.load(readFileSync(new URL(import.meta.resolve('tree-sitter-cpp/tree-sitter-cpp.wasm')))),
);
for (const file of process.argv.slice(2)) parser.parse(readFileSync(file, 'utf8')).delete();
process.exit();
