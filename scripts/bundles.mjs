import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

export const ROOT = path.resolve(import.meta.dirname, '..');

const forNode = {
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  mainFields: ['module', 'main'],
  // Its ES module needs import.meta.url, which a CommonJS bundle lacks.
  alias: { 'web-tree-sitter': require.resolve('web-tree-sitter') },
};

const forWebview = { platform: 'browser', target: 'chrome122' };

/** esbuild's options for each bundle. A module behind `import()` stays in its bundle, and runs on first use. */
export const BUNDLES = [
  ['cli', 'server/src/cli/main.ts', forNode],
  ['server', 'server/src/lsp/main.ts', forNode],
  ['worker', 'server/src/lsp/worker.ts', forNode],
  ['extension', 'client/src/extension.ts', forNode],
  ['explorer', 'client/src/webview/explorer.ts', forWebview],
  ['comparison', 'client/src/webview/comparison.ts', forWebview],
].map(([name, source, options]) => ({
  ...options,
  absWorkingDir: ROOT,
  entryPoints: [source],
  outfile: `dist/${name}.js`,
  bundle: true,
}));

/** The WebAssembly files in grammars/, and the packages that they are copied from. */
export const WASM_FILES = [
  { name: 'web-tree-sitter.wasm', from: 'web-tree-sitter' },
  { name: 'tree-sitter-cpp.wasm', from: 'tree-sitter-cpp' },
];
