import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');

/** The bundles that a launcher runs from a code cache, and their entry points. */
export const LAUNCHED = {
  commands: 'server/src/cli/main.ts',
  session: 'server/src/lsp/session.ts',
  worker: 'server/src/lsp/worker.ts',
};

/** Leaves an `import()` of another bundle's entry point as a load of that bundle. */
const linkBundles = {
  name: 'link-bundles',
  setup(build) {
    build.onResolve({ filter: /^\.\/(main|session)$/ }, ({ path: specifier, resolveDir, kind }) => {
      if (kind !== 'dynamic-import') return undefined;
      const source = path.resolve(resolveDir, `${specifier}.ts`);
      const name = Object.keys(LAUNCHED).find((key) => path.join(ROOT, LAUNCHED[key]) === source);
      return name && { path: `./${name}.js`, external: true };
    });
  },
};

const forNode = {
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  mainFields: ['module', 'main'],
  plugins: [linkBundles],
  // `require` is quicker than starting Node's loader of ES modules.
  supported: { 'dynamic-import': false },
};

const forWebview = { platform: 'browser', target: 'chrome122' };

/** esbuild's options for each bundle. A module behind `import()` runs on first use. */
export const BUNDLES = [
  ['cli', 'server/src/cli/bin.ts', forNode],
  ['server', 'server/src/lsp/main.ts', forNode],
  // It starts after V8's flags have changed, when a code cache would be refused.
  ['helper', 'server/src/cli/check/helper.ts', forNode],
  ...Object.entries(LAUNCHED).flatMap(([name, source]) => [
    [name, 'server/src/boot/launcher.ts', forNode],
    [`${name}.bundle`, source, forNode],
  ]),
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
