import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What any language's analysis is spoken in. */
const VOCABULARY = ['common', 'gpu', 'source', 'ir', 'kernel', 'domain'];
const CPP = [...VOCABULARY, 'frontend', 'library'];
const PURE_LAYERS = [...CPP, 'survey', 'evaluate', 'launches', 'python', 'rules'];
/** What those see that add to a report, or present it. */
const REPORTS = [...CPP, 'rules', 'workspace', 'compiler', 'cache', 'analysis'];

/** The layers of server/src, and the others that each may import. */
const LAYERS = {
  boot: [],
  common: [],
  gpu: ['common'],
  source: ['common'],
  ir: ['common', 'source'],
  kernel: ['common', 'source', 'ir'],
  domain: ['common', 'gpu', 'source', 'kernel'],
  frontend: ['common', 'source', 'ir', 'domain'],
  library: CPP,
  survey: CPP,
  evaluate: [...CPP, 'survey'],
  launches: [...CPP, 'survey', 'evaluate'],
  python: CPP,
  rules: CPP,
  workspace: [...CPP, 'rules'],
  compiler: [...CPP, 'rules', 'workspace', 'cache'],
  cache: ['workspace'],
  analysis: [...PURE_LAYERS, 'workspace', 'compiler', 'cache'],
  profiles: REPORTS,
  baseline: REPORTS,
  lsp: ['boot', ...REPORTS, 'profiles', 'baseline'],
  cli: ['boot', ...REPORTS, 'profiles', 'baseline', 'lsp'],
};

const NODE = { regex: `^(node:.*|${builtinModules.join('|')})$`, message: 'This code must run without Node.' };
const LSP = { regex: '^vscode-(language|jsonrpc)', message: 'Only server/src/lsp and the client speak LSP.' };
const VSCODE = { regex: '^vscode$', message: 'Only the extension host has the VS Code API.' };
const CLIENT = { regex: '/client/src/', message: 'The server knows nothing of the client.' };

const NO_HOST_GLOBALS = {
  'no-restricted-globals': ['error', 'process', 'Buffer', 'require', '__dirname', '__filename', 'fetch', 'console'],
};

/** Forbids the patterns both in `import` statements and in `import()`. */
function forbid(patterns) {
  const dynamic = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`,
    message,
  }));
  return { 'no-restricted-imports': ['error', { patterns }], 'no-restricted-syntax': ['error', ...dynamic] };
}

/** The parts of the C++ front end, and those that each may not import. */
const FRONT_END = {
  preprocess: 'parse|semantics|edits|lower',
  parse: 'preprocess|semantics|edits',
  semantics: 'parse|preprocess|edits|lower',
  lower: 'parse|preprocess|edits',
};

/** The rooms of the interpreter, which may each import only those before them. The ones in a list call each other. */
const INTERPRETER = [
  ['values'],
  ['paths'],
  ['memory'],
  ['findings'],
  ['machine', 'frame', 'services', 'model', 'summary-cache', 'initial-values'],
  ['expressions', 'calls', 'launching'],
  ['statements'],
  ['models', 'compile-time', 'kernels'],
  ['summaries', 'entries'],
  ['evaluator'],
];

const RUN_THE_IR = ['expressions', 'statements'];
const SYNTAX_WALK = {
  regex: '/semantics/(walk|lookup)$',
  importNames: ['childrenOf', 'descendantsOf', 'isPlain', 'resolveArguments'],
  message: 'Host code is run on the IR. What its syntax means is for `frontend/cpp/lower/host` to say.',
};

function layerConfig([layer, allowed], files = `${layer}/**`, own = []) {
  const pure = PURE_LAYERS.includes(layer);
  const others = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [VSCODE, CLIENT, ...own];
  if (others.length > 0) {
    patterns.push({ regex: `^(\\.\\./)+(${others.join('|')})(/|$)`, message: `Layers import one way only.` });
  }
  if (layer !== 'lsp') patterns.push(LSP);
  if (pure) patterns.push(NODE);
  return { files: [`server/src/${files}`], rules: { ...forbid(patterns), ...(pure && NO_HOST_GLOBALS) } };
}

export default defineConfig(
  globalIgnores(['dist', '.vscode-test']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{client,server}/src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-argument': 'error',
      '@typescript-eslint/no-unsafe-call': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  Object.entries(LAYERS).map((layer) => layerConfig(layer)),
  Object.entries(FRONT_END).map(([part, others]) =>
    layerConfig(['frontend', LAYERS.frontend], `frontend/cpp/${part}/**`, [
      { regex: `^(\\.\\./)+(${others})/`, message: 'The parts of the front end meet only in tokens and the AST.' },
    ]),
  ),
  INTERPRETER.slice(0, -1).map((rooms, i) =>
    layerConfig(['evaluate', LAYERS.evaluate], `evaluate/{${rooms.flatMap((room) => [`${room}/**`, `${room}.ts`])}}`, [
      {
        regex: `^\\.\\.?/(${INTERPRETER.slice(i + 1)
          .flat()
          .join('|')})(/|$)`,
        message: 'Rooms import one way only.',
      },
      ...(rooms.some((room) => RUN_THE_IR.includes(room)) ? [SYNTAX_WALK] : []),
    ]),
  ),
  layerConfig(['launches', LAYERS.launches], 'launches/**', [
    {
      regex: '/evaluate/(machine|frame|memory|expressions|statements|calls|models|launching|compile-time|entries)(/|$)',
      message: 'Launches are made of what evaluation has found, and ask `Evaluator` for the rest.',
    },
  ]),
  { files: ['client/src/webview/**'], rules: { ...forbid([NODE, LSP, VSCODE]), ...NO_HOST_GLOBALS } },
);
