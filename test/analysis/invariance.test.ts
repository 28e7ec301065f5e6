// A result depends on the code that leads to it: not on the order of functions, on other code, or on what is cached.
import assert from 'node:assert/strict';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { generateProgram } from '../soundness/generate';
import { generateIndirectProgram } from '../soundness/indirect';
import { type Node, PADDING, render } from '../soundness/program';
import { generateProject, type Project, textsOf } from '../soundness/projects';
import { Random } from '../soundness/random';
import { check, launchesOf } from '../support/check';
import { inRoot, memoryDisk, ROOT } from '../support/memory-disk';
import { comparable } from './support';

const SEEDS = Array.from({ length: Number(process.env.INVARIANCE_SEEDS ?? 25) }, (_, index) => index + 1);

/** With no positions, which moving a function changes. Each launch has a kernel of its own. */
const essenceOf = (report) =>
  launchesOf(report)
    .map(({ kernel, configs, diagnostics }) => ({
      kernel,
      sizes: [
        ...new Set(configs.map(({ grid, block }) => [...grid, ...block].map(({ value }) => value).join())),
      ].sort(),
      codes: [...new Set(diagnostics.map(({ code }) => code))].sort(),
    }))
    .filter(({ kernel }) => kernel !== 'unrelated')
    .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

const shuffled = (random, items) =>
  items
    .map((item) => [random.between(0, 1e6), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

const withFunctions = (project: Project, change): Project =>
  Object.fromEntries(
    Object.entries(project).map(([name, file]) => [
      name,
      name.endsWith('.h') ? file : { ...file, functions: change(file.functions, name) },
    ]),
  );

function memoryStore() {
  const entries = new Map();
  const store = {
    hits: 0,
    async get(key) {
      const bytes = entries.get(JSON.stringify(key));
      store.hits += Number(bytes !== undefined);
      return bytes;
    },
    put: async (key, bytes) => void entries.set(JSON.stringify(key), Buffer.from(bytes)),
    trim: async () => {},
  };
  return store;
}

describe('the results of seeded projects are the same', () => {
  it('with their functions shuffled', () => {
    for (const seed of SEEDS) {
      const [project, random] = [generateProject(seed), new Random(seed)];
      const other = withFunctions(project, (functions) => shuffled(random, functions));
      assert.deepEqual(essenceOf(check(textsOf(other))), essenceOf(check(textsOf(project))), `seed ${seed}`);
    }
  });

  it('with unrelated functions and files added', () => {
    for (const seed of SEEDS) {
      const project = generateProject(seed);
      const extra = (name) =>
        `int spare_${name.replace('.', '_')}(int n) { int sum = 0; for (int i = 0; i < 99; i++) sum += i * n; return sum; }`;
      const texts = textsOf(withFunctions(project, (functions, name) => [extra(name), ...functions]));
      const other = {
        ...texts,
        'apart/main.cu': '__global__ void unrelated() {}\nint main() { unrelated<<<1, 4096>>>(); }',
      };
      assert.deepEqual(essenceOf(check(other)), essenceOf(check(textsOf(project))), `seed ${seed}`);
    }
  });

  it('with a warm cache after edits to sources, headers and settings', async () => {
    const store = memoryStore();
    for (const seed of SEEDS) {
      const [texts, random] = [textsOf(generateProject(seed)), new Random(seed)];
      let settings = { gpu: 'sm_86', defines: [] };
      for (let edit = 0; edit < 5; edit++) {
        const analyzer = createAnalyzer({ root: ROOT, settings, fileSystem: memoryDisk(texts), store });
        const files = analyzer.discover([inRoot('.')]);
        await analyzer.restore(files);
        assert.deepEqual(
          comparable(analyzer.check(files)),
          comparable(check(texts, settings)),
          `seed ${seed}, edit ${edit}`,
        );
        await analyzer.persist();
        const name = random.pick(Object.keys(texts));
        random.weighted([
          [
            5,
            () =>
              (texts[name] = texts[name].replace(/\b\d\d+\b/g, (number) => (random.chance(50) ? number : number * 2))),
          ],
          [1, () => delete texts[name]],
          [1, () => (texts[`copy_${name}`] = texts[name])],
          [1, () => (settings = { ...settings, gpu: random.pick(['sm_75', 'sm_90']) })],
          [1, () => (settings = { ...settings, defines: [`SCALE=${random.between(1, 9)}`] })],
        ]);
      }
    }
    assert.ok(store.hits > SEEDS.length);
  });
});

/** Gives each launch a kernel of its own, by which it is found again once it has moved. */
function withOwnKernels(nodes: readonly Node[], kernels: string[]): Node[] {
  const rename = (text: string) =>
    text.replace(/\bprobe(?=<<<)/g, () => `k${kernels.push(`__global__ void k${kernels.length + 1}() {}`)}`);
  return nodes.map((node) =>
    typeof node === 'string'
      ? rename(node)
      : { open: rename(node.open), body: withOwnKernels(node.body, kernels), close: rename(node.close) },
  );
}

/** `if (c) A` becomes `if (!(c)) {} else A`, and `if (c) A else B` becomes `if (!(c)) B else A`. */
function withArmsExchanged(nodes: readonly Node[]): Node[] {
  const inner = nodes.map((node) =>
    typeof node === 'string' ? node : { ...node, body: withArmsExchanged(node.body) },
  );
  const opens = (node: Node | undefined, word: RegExp) => typeof node === 'object' && word.test(node.open);
  for (let at = 0; at < inner.length; at++) {
    const [first, second] = inner.slice(at, at + 2) as Exclude<Node, string>[];
    if (!opens(first, /^if \(/) || opens(second, /^else if/)) continue;
    const hasElse = opens(second, /^else/);
    const open = first!.open.replace(/^if (.*) \{$/, 'if (!$1) {');
    inner.splice(
      at++,
      hasElse ? 2 : 1,
      { open, body: hasElse ? second!.body : [], close: '}' },
      { ...first!, open: 'else {' },
    );
  }
  return inner;
}

describe('the results of seeded programs are the same', () => {
  function agree(generate: typeof generateProgram, change: (program: Node[]) => string): void {
    let changed = 0;
    for (const seed of SEEDS) {
      const kernels: string[] = [];
      const program = withOwnKernels(generate(seed), kernels);
      const [own, other] = [render(program), change(program)].map((text) => `${kernels.join(' ')}\n${text}`);
      changed += Number(kernels.length > 0 && own !== other);
      assert.deepEqual(essenceOf(check(other!)), essenceOf(check(own!)), `seed ${seed}`);
    }
    assert.ok(changed > SEEDS.length / 4);
  }

  it('with the arms of each `if` exchanged', () => {
    for (const generate of [generateProgram, generateIndirectProgram])
      agree(generate, (program) => render(withArmsExchanged(program)));
  });

  it('whether a helper is summarised or run', () => {
    agree(generateProgram, (program) => render(program).replaceAll(PADDING, ''));
  });
});
