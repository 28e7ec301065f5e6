import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');

/** The bundles that others load, and their entry points. */
const LOADED = {
  commands: 'server/src/cli/main.ts',
  session: 'server/src/lsp/session.ts',
  worker: 'server/src/lsp/worker.ts',
  helper: 'server/src/cli/check/helper.ts',
};

/** The WebAssembly files in grammars/, and the packages that they are copied from. */
export const WASM_FILES = [
  { name: 'web-tree-sitter.wasm', from: 'web-tree-sitter' },
  { name: 'tree-sitter-cpp.wasm', from: 'tree-sitter-cpp' },
  { name: 'tree-sitter-python.wasm', from: 'tree-sitter-python' },
];

/** Leaves an `import()` of another bundle's entry point as a load of that bundle. */
const linkBundles = {
  name: 'link-bundles',
  setup(build) {
    build.onResolve({ filter: /^\.\/(main|session)$/ }, ({ path: specifier, resolveDir, kind }) => {
      if (kind !== 'dynamic-import') return undefined;
      const source = path.resolve(resolveDir, `${specifier}.ts`);
      const name = Object.keys(LOADED).find((key) => path.join(ROOT, LOADED[key]) === source);
      return name && { path: `./${name}.js`, external: true };
    });
  },
};

/** Of all that decides a result. It keys the cache on disk. */
function buildDigest() {
  const sources = readdirSync(path.join(ROOT, 'server/src'), { recursive: true }).filter((name) =>
    /\.(ts|json)$/.test(name),
  );
  const files = ['package-lock.json', ...sources.sort().map((name) => path.join('server/src', name))];
  return files
    .reduce((hash, file) => hash.update(readFileSync(path.join(ROOT, file))), createHash('sha1'))
    .digest('hex');
}

const forNode = {
  define: { 'process.env.BUILD_DIGEST': JSON.stringify(buildDigest()) },
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  mainFields: ['module', 'main'],
  // Its ES module needs import.meta.url, which a CommonJS bundle lacks.
  alias: { 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
  plugins: [linkBundles],
  // `require` is quicker than starting Node's loader of ES modules.
  supported: { 'dynamic-import': false },
};

const forWebview = { platform: 'browser', target: 'chrome122' };

/** esbuild's options for each bundle. A module behind `import()` runs on first use. */
export const BUNDLES = [
  ['cli', 'server/src/cli/bin.ts', forNode],
  ['server', 'server/src/lsp/main.ts', forNode],
  ...Object.entries(LOADED).map(([name, source]) => [name, source, forNode]),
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
