import { copyFileSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);

copyFileSync(require.resolve('web-tree-sitter/web-tree-sitter.wasm'), 'grammars/web-tree-sitter.wasm');
copyFileSync('node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm', 'grammars/tree-sitter-cpp.wasm');

const entryPoints = {
  cli: 'server/src/cli/main.ts',
  server: 'server/src/lsp/main.ts',
  worker: 'server/src/lsp/worker.ts',
  extension: 'client/src/extension.ts',
};

const results = await Promise.allSettled(
  Object.entries(entryPoints)
    .filter(([, source]) => existsSync(source))
    .map(([name, source]) =>
      build({
        entryPoints: [source],
        outfile: `dist/${name}.js`,
        bundle: true,
        platform: 'node',
        target: 'node20',
        external: ['vscode'],
        mainFields: ['module', 'main'],
        // Its ES module needs import.meta.url, which a CommonJS bundle lacks.
        alias: { 'web-tree-sitter': require.resolve('web-tree-sitter') },
        sourcemap: true,
      }),
    ),
);
if (results.some(({ status }) => status === 'rejected')) process.exit(1);
