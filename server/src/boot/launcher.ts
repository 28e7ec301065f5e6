import { readFileSync } from 'node:fs';
import path from 'node:path';
import { compileModule, unpackCache } from './code-cache';

// Built as NAME.js, it runs NAME.bundle.js, from the bytecode in NAME.cache where that fits.

type ModuleFunction = (
  exports: unknown,
  require: NodeJS.Require,
  module: NodeJS.Module,
  file: string,
  folder: string,
) => void;

const stem = __filename.slice(0, -'.js'.length);
const bundle = `${stem}.bundle.js`;

function compileFromCache(): ModuleFunction | undefined {
  try {
    const cache = readFileSync(`${stem}.cache`);
    const source = readFileSync(bundle);
    const bytecode = unpackCache(source, cache);
    return bytecode && (compileModule(bundle, source, bytecode).runInThisContext() as ModuleFunction);
  } catch {
    return undefined;
  }
}

/* eslint-disable @typescript-eslint/no-require-imports */
function runWithNodesCache(): void {
  // Node 22 has it. Its default folder is in the shared temporary one, where other users could plant code.
  const { enableCompileCache } = require('node:module') as { enableCompileCache?(folder: string): unknown };
  enableCompileCache?.(path.join(__dirname, 'compile-cache'));
  module.exports = require(bundle);
}

const run = compileFromCache();
if (run) run(module.exports, require, module, bundle, __dirname);
else runWithNodesCache();
