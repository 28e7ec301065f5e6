// A yardstick: start, then read each named file once and parse it with tree-sitter.
import { readFileSync } from 'node:fs';
import { Language, Parser } from 'web-tree-sitter';

await Parser.init();
const files = process.argv.slice(2);
const grammar = files[0].endsWith('.py') ? 'tree-sitter-python' : 'tree-sitter-cpp';
const parser = new Parser();
parser.setLanguage(await Language.load(readFileSync(new URL(import.meta.resolve(`${grammar}/${grammar}.wasm`)))));
for (const file of files) parser.parse(readFileSync(file, 'utf8')).delete();
process.exit();
