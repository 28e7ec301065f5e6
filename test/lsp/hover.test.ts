import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { hoverAt } from '../../server/src/lsp/hover/hover';
import { clause, code, commandLink, text } from '../../server/src/lsp/hover/markdown';
import { check } from '../support/check';
import { assertSnapshot } from './support/snapshot';

const SCALE =
  '__global__ void scale(float *x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] *= 2; }\n';
const run = (body) => `${SCALE}void run(float *x, int n) {\n${body}\n}\n`;
const TILED = `
constexpr int TILE = 16;
template <int N> __global__ void tiled(float *x) {
  __shared__ float tile[N][N * 32];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.x];
  x[threadIdx.y] = tile[threadIdx.x][threadIdx.y];
}
void run(float *x) { tiled<TILE><<<dim3(64, 64), dim3(TILE, TILE)>>>(x); }
`;
const WRAPPER = `${SCALE}inline void launch(dim3 grid, dim3 block, float *x) { scale<<<grid, block>>>(x, 0); }\n`;
const CALLERS = '#include "launch.cuh"\nvoid run(float *x) {\n  launch(9000, 256, x);\n  launch(9000, 2048, x);\n}\n';
const SIZES = [32, 64, 96, 128, 256, 512, 1024].map((size) => `case ${size}: scale<<<9000, ${size}>>>(x, n); break;`);

/** The title, the source, the text under the cursor, and what differs from the usual. */
const CASES = [
  ['a launch', run('const int kThreads = 256;\nscale<<<(n + kThreads - 1) / kThreads, kThreads>>>(x, n);'), '<<<'],
  ['a better block size, and waves', run('scale<<<1000, dim3(32, 32)>>>(x, n);'), '<<<'],
  ['a grid too small to fill the GPU', run('scale<<<4, 32>>>(x, n);'), '<<<'],
  ['a launch that fails', run('scale<<<1, dim3(33, 32)>>>(x, n);'), '<<<'],
  ['its squiggle, where the editor gives the reason', run('scale<<<1, dim3(33, 32)>>>(x, n);'), '33'],
  ['a size in doubt', run('const int wide = 2048;\nif (fits(wide)) scale<<<1, wide>>>(x, n);'), '<<<'],
  ['one of two sizes in doubt', run('scale<<<9000, Traits::wide<float>::value ? 2048 : 256>>>(x, n);'), '<<<'],
  ['an unknown block', run('scale<<<1, n>>>(x, n);'), '<<<'],
  ['an unknown shared size', run('scale<<<9000, 128, n * sizeof(float)>>>(x, n);'), '<<<'],
  ['an unknown kernel', run('elsewhere<<<9000, 32>>>(x);'), '<<<'],
  ['any GPU', run('scale<<<9000, 256>>>(x, n);'), '<<<', { gpu: 'any' }],
  ['several GPUs', run('scale<<<9000, 1024>>>(x, n);'), '<<<', { gpu: ['8800 GTX', 'T4', 'RTX 4090'] }],
  ['a block fixed by its tiles', TILED, '<<<'],
  ['a constant', TILED, 'TILE = 16'],
  ["a constant's value", TILED, '16;'],
  ["a kernel's definition", run(`switch (n) {\n${SIZES.join('\n')}\n}`), 'scale('],
  ["a wrapper's caller", { 'main.cu': CALLERS, 'launch.cuh': WRAPPER }, 'launch(9000, 256'],
  ['a wrapper', { 'main.cu': CALLERS, 'launch.cuh': WRAPPER }, '<<<', { file: 'launch.cuh' }],
  ["a wrapped kernel's definition", { 'main.cu': CALLERS, 'launch.cuh': WRAPPER }, 'scale(', { file: 'launch.cuh' }],
  ['an inactive launch', run('#ifdef USE_WIDE\nscale<<<1, 2048>>>(x, n);\n#endif\nother<<<1, 32>>>();'), 'scale<<<'],
  ['a launch that never runs', run('if (sizeof(float) == 8) scale<<<1, 2048>>>(x, n);'), '<<<'],
];

function hover(source, needle, { gpu = 'RTX 3090', file = 'main.cu', rich = false, nvcc = 'off', ...settings } = {}) {
  const { files, targets } = check(source, { gpu, ...settings }, [file]);
  const content = typeof source === 'string' ? source : source[file];
  const position = TextDocument.create('', '', 0, content).positionAt(content.indexOf(needle));
  const part = { path: files[0].path };
  const style = { rich, nvccState: () => nvcc, measuredOf: () => [], uri: `file:///${file}`, part };
  return hoverAt({ report: files[0], targets, isPartial: false }, position, style)?.contents.value;
}

const render = (markdown) => new MarkdownIt({ html: true, linkify: true }).render(markdown);
const tagsOf = (html) => [...new Set(html.match(/(?<=<)\w+/g))];
const visibleText = (html) =>
  new MarkdownIt().utils.unescapeAll(html.replace(/<[^>]*>/g, '').replaceAll('\\', '\\\\')).replaceAll('\u2060', '');

describe('hover', () => {
  it('reads as in the snapshot, and is plain Markdown unless the client asks', async () => {
    const sections = [];
    for (const [title, ...args] of CASES) sections.push(`## On ${title}\n\n${await hover(...args)}\n`);
    assertSnapshot('hovers.md', sections.join('\n'));
    assert.doesNotMatch(sections.join(), /base64|command:|\$\(|<span|&emsp/);
  });

  it('advises and charts a block with the shared size that it would have', () => {
    const at = (shared) =>
      hover(run(`const int TPB = 64;\nscale<<<9000, TPB, ${shared}>>>(x, n);`), '<<<', { gpu: 'RTX 4090', rich: true });
    assert.match(at('TPB * 128'), /Blocks of 256 would give up to 50%/);
    const chart = Buffer.from(/base64,([^)]+)/.exec(at('TPB * 128'))[1], 'base64').toString();
    assert.equal(chart.match(/<rect[^>]* height="1"/g).length, (1024 - 384) / 32);
    for (const shared of ['TPB * TPB * 2', 'TPB * n']) assert.doesNotMatch(at(shared), /Blocks of|base64/);
  });

  it('gives no occupancy for a shape in doubt that the GPU refuses', () => {
    const shown = hover(run('const int rows = 70000;\nif (fits(rows)) scale<<<dim3(1, rows), 256>>>(x, n);'), '<<<');
    assert.match(shown, /May not launch.*refuses grid y over 65,535.*Not certain/s);
    assert.doesNotMatch(shown, /%/);
  });

  it('lists the instantiations of a long template by block, with their arguments', async () => {
    const name = 'sum_of_all_the_elements_of_a_block_in_half_precision';
    const source = `template <int N> __global__ void ${name}() {}
      #define GO(N) ${name}<N><<<1, N>>>();
      #define ALL GO(256) GO(1024) GO(32)
      void run() { ALL; }`;
    assert.deepEqual((await hover(source, 'ALL;')).match(/…<\d+>/g), ['…<32>', '…<256>', '…<1024>']);
  });

  const GRIDS = [
    ['dim3(n / 8 + 1, n * 2, 4)', '(n/8 + 1) × (n × 2) × 4'],
    ['dim3((n + 7) / 8, min(n, 64))', '⌈n/8⌉ × min(n, 64)'],
    ['n + 1', 'n + 1'],
    ['gridFor(n)', 'gridFor(n)'],
  ];
  for (const [grid, shown] of GRIDS)
    it(`shows the grid ${grid} as ${shown}`, async () => {
      const markdown = await hover(`dim3 gridFor(int);\n${run(`scale<<<${grid}, 32>>>(x, n);`)}`, '<<<');
      assert.equal(/grid `(.*?)`/.exec(markdown)?.[1], shown);
    });

  it('has a chart with this launch marked, and links, for a client that asks', async () => {
    const markdown = await hover(run('scale<<<1000, 96>>>(x, n);'), '<<<', { rich: true });
    const [image] = /(?<=base64,)[^)]+/.exec(markdown);
    const svg = Buffer.from(image, 'base64').toString();
    const bars = svg.match(/<rect [^>]*>/g);
    assert.equal(bars.length, 32);
    assert.deepEqual(
      bars.flatMap((bar, index) => (bar.includes('fill') ? [index] : [])),
      [2],
    );
    assertSnapshot('rich-hover.md', `${markdown.replace(image, '…')}\n`);
  });

  it('leaves out the grid of a table that would wrap', async () => {
    const launches =
      'scale<<<dim3(n * n + n / 64 + 100, n * n * n + 16), 64, 20000>>>(x, n);\nscale<<<1, 2048>>>(x, n);';
    assert.match(await hover(run(launches), 'scale('), /^\| Launch \| Block \| Shared \| Occupancy \| Limited by \|$/m);
  });

  it('names an enumerator among the arguments, and gives a number that has no name', () => {
    const source = `enum class Format { Half = 4, Single, Alias = Single };
      template <Format F, int N> __global__ void convert() {}
      void run() { convert<Format::Single, 5><<<1, 32>>>(); convert<Format(9), 4><<<1, 32>>>(); }`;
    assert.deepEqual(hover(source, 'convert()').match(/convert<.*?>/g), ['convert<Single, 5>', 'convert<9, 4>']);
  });

  it('counts one configuration on several GPUs once', () => {
    const shown = hover(run('scale<<<9000, 1024>>>(x, n);'), '<<<', { gpu: ['T4', 'A100', 'RTX 4090'] });
    assert.match(shown, /^\*\*Occupancy at most 67–100%\*\* · `scale` on 3 GPUs\n/);
  });

  it('shows what tells instantiations apart where their names are cut', () => {
    const source = `template <class T, int A, int B, int C, int N> __global__ void multiply_matrices() {}
      #define GO(N) multiply_matrices<unsigned long long, 1000, 2000, 3000, N><<<1, 32>>>();
      #define ALL GO(1) GO(2)
      void run() { ALL; }`;
    assert.deepEqual(hover(source, 'ALL;').match(/<….*?>/g), ['<…, 1>', '<…, 2>']);
  });

  for (const [nvcc, expected] of [
    ['untrusted', /\(Restricted Mode\).*\[Manage Trust\]/],
    ['off', /\(nvcc is off\).*\[Turn On\]/],
    ['unanswered', /\(nvcc needs your consent\).*\[Ask Again\]/],
    [{ unsaved: ['file:///main.cu'] }, /\(the file is not saved\).*\[Save\].*main\.cu/],
    [{ unsaved: ['file:///k.cuh'] }, /\(a file that it needs is not saved\).*\[Save\].*k\.cuh/],
    ['compiling', /\(nvcc is running\)/],
  ])
    it(`says why registers are not measured: ${JSON.stringify(nvcc)}`, () => {
      assert.match(hover(run('scale<<<9000, 256>>>(x, n);'), '<<<', { nvcc, rich: true }), expected);
    });

  it('is absent away from launches', async () => {
    assert.equal(await hover(run('scale<<<1, 32>>>(x, n);'), 'void run'), undefined);
  });

  it('advises no block beyond the launch bounds, nor one that growing shared memory would undo', async () => {
    const bounded = run('scale<<<9000, 32>>>(x, n);').replace('void scale', 'void __launch_bounds__(64) scale');
    assert.match(await hover(bounded, '<<<'), /Blocks of 64 would give up to 67%/);
    assert.doesNotMatch(await hover(run('scale<<<9000, 64, 64 * 256>>>(x, n);'), '<<<'), /Blocks of/);
  });

  it('shows odd file and GPU names as text', async () => {
    const [header, gpu] = ['a`b|[c](d)<i>*e*.cuh', '<b>$(chip)</b> | *x*'];
    const files = {
      'main.cu': `#define THREADS 64\n#include "${header}"\n`,
      [header]: run('scale<<<1, THREADS>>>(x, n);\nscale<<<1, 2 * THREADS>>>(x, n);'),
    };
    const markdown = await hover(files, 'THREADS', { gpu, customGpus: [{ name: gpu, cc: '8.6' }], rich: true });
    const shown = visibleText(render(markdown));
    assert.ok(shown.includes(gpu) && shown.includes(`${header}:3`), shown);
    assert.ok(!markdown.includes('$(chip'));
  });
});

describe('source text in Markdown', () => {
  const SAMPLES = [
    'gemm<vector<float>, 2>',
    '`a` ``b``',
    'a | b \\| c',
    '**a** _b_ __c__ ~~d~~ sm_86',
    '[a](command:b) ![c](d)',
    '<img src=x> &amp; \\',
    '$(zap) \\$(zap)',
    'https://example.com a@example.com',
  ];

  for (const sample of SAMPLES) {
    it(`keeps ${sample}, in a sentence and in a table`, () => {
      for (const markdown of [text(sample), code(sample)]) {
        const sentence = render(`on ${markdown} here`);
        assert.equal(visibleText(sentence), `on ${sample} here\n`);
        assert.deepEqual(
          tagsOf(sentence).filter((tag) => tag !== 'code'),
          ['p'],
        );
        const cells = render(`| A | B |\n| - | - |\n| ${markdown} | end |`).match(/<td>.*<\/td>/g);
        assert.deepEqual(cells.map(visibleText), [sample, 'end']);
        assert.ok(!markdown.includes('$('));
      }
      const reason = render(`since ${clause(`\`${sample}\` is ${sample}`)}`);
      assert.deepEqual(
        tagsOf(reason).filter((tag) => tag !== 'code'),
        ['p'],
      );
    });
  }

  it("keeps a link's arguments whole", () => {
    const [, query] = /^\[A\]\(command:b\?([^()\s]+)\)$/.exec(commandLink('A', 'b', 'F(x)=1 )'));
    assert.deepEqual(JSON.parse(decodeURIComponent(query)), ['F(x)=1 )']);
  });
});
