// Takes the README's pictures in a real VS Code: `npm run pictures -- [--theme NAME] [--out FOLDER]`.
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Locator, Page } from 'playwright-core';
import { unavailable, writeFiles } from '../test/editor/support/code-server';
import { shows, Workbench } from '../test/editor/support/workbench';
import { ncuProfile, tuningRuns } from '../test/lsp/support/profile';
import { notebookJson } from '../test/lsp/support/python';

const { theme, out } = parseArgs({
  options: { theme: { type: 'string', default: 'Dark Modern' }, out: { type: 'string', default: 'media' } },
}).values;

const KERNELS = `__global__ void blur(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int i = y * width + x;
  if (x + 1 < width && y < height) out[i] = (in[i] + in[i + 1]) / 2;
}

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void clear(float* y) { y[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
`;

const BLUR = `#include "kernels.cuh"
constexpr int kTile = 48;

void runBlur(const float* in, float* out) {
  dim3 block(kTile, kTile);
  dim3 grid(1920 / kTile, (1080 + kTile - 1) / kTile);
  blur<<<grid, block>>>(in, out, 1920, 1080);
}
`;

const SAXPY = `#include "kernels.cuh"
constexpr int kThreads = 1024, kCount = 1 << 20;

void step(float a, const float* x, float* y) {
  clear<<<kCount / 256, 256>>>(y);
  int blocks = (kCount + kThreads - 1) / kThreads;
  saxpy<<<blocks, kThreads>>>(a, x, y, kCount);
}
`;

const NUMBA = `import math
from numba import cuda

@cuda.jit
def invert(image):
    x, y = cuda.grid(2)
    if y < image.shape[0] and x < image.shape[1]:
        image[y, x] = 255 - image[y, x]
`;
const INVERT = `block = (64, 32)
grid = (math.ceil(1920 / block[0]), math.ceil(1080 / block[1]))
invert[grid, block](image)`;

const SETTINGS = {
  'cudaLaunchLint.gpu': 'RTX 3090',
  'workbench.colorTheme': theme,
  'breadcrumbs.enabled': false,
  'editor.hover.above': false,
  'editor.lightbulb.enabled': 'off',
  'editor.occurrencesHighlight': 'off',
};

async function drag({ mouse }: Page, from: number, to: number) {
  await mouse.move(from, 500);
  await mouse.down();
  await mouse.move(to, 500);
  await mouse.up();
  await mouse.move(0, 0);
}

async function takePictures(editor: Workbench) {
  const { page, panel } = editor;
  const file = (name: string) => path.join(out, `${name}.png`);
  async function take(name: string, area: Locator, limits = {}) {
    await page.screenshot({
      path: file(name),
      animations: 'disabled',
      clip: { ...(await area.boundingBox())!, ...limits },
    });
  }
  const group = page.locator('.editor-group-container').first();

  await editor.open('blur.cu');
  await editor.hover('block>>>', /2,304 threads.*Cannot launch/s);
  await shows(editor.hoverBox, 'Quick Fix');
  await take('diagnostic', group, { width: 860, height: 385 });

  await editor.open('saxpy.cu');
  await shows(editor.code, '≤ 67%');
  await editor.hover('<<<blocks', /67%/);
  await take('hover', group, { width: 720, height: 410 });
  await editor.dismissHover();

  await editor.target.click();
  await editor.listIsOpen('Target GPU');
  await shows(editor.choices, 'Blackwell');
  await take('picker', page.locator('.quick-input-widget'));
  await page.keyboard.press('Escape');

  await editor.open('invert.py');
  await editor.hover('block](', /2,048 threads.*Cannot launch/s);
  await shows(editor.hoverBox, 'Quick Fix');
  await take('python', group, { width: 860, height: 450 });

  await editor.open('invert.ipynb');
  await editor.hover('block](', /2,048 threads.*Cannot launch/s);
  await shows(editor.hoverBox, 'Quick Fix');
  await take('notebook', group, { height: 630 });
  await editor.open('saxpy.cu');

  await editor.command('CUDA Launch Lint: Check Workspace');
  await shows(editor.notifications, 'Checked');
  await editor.launchRows.filter({ hasText: 'blur.cu' }).locator('.monaco-tl-twistie').click();
  await shows(editor.launchRows, '2,304 threads;');
  await editor.command('Notifications: Clear All Notifications');
  const sideBar = page.locator('.part.sidebar');
  const { x, width } = (await sideBar.boundingBox())!;
  await drag(page, x + width, x + 480);
  await take('overview', sideBar, { height: 250 });
  await drag(page, x + 480, x + width);

  await editor.clickAt('<<<blocks');
  await editor.command('CUDA Launch Lint: Explore Occupancy');
  await editor.webview.getByLabel('Registers per thread').fill('40');
  await editor.command('View: Toggle Maximize Editor Group');
  await shows(editor.webview.getByRole('status'), 'Occupancy 67%');
  await take('explorer', panel);

  await editor.closeEditors();
  await editor.command('CUDA Launch Lint: Show or Compare GPUs');
  await editor.webview.getByRole('button', { name: 'Compare with' }).click();
  await editor.listIsOpen('GPU to compare');
  await editor.choose('H100 PCIe');
  await shows(editor.webview.locator('table'), 'Hopper');
  await take('comparison', panel, { height: 655 });

  await editor.closeEditors();
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.open('saxpy.cu');
  writeFiles(editor.folder, { 'ncu.csv': ncuProfile(tuningRuns('saxpy(float, const float *, float *, int)')) });
  await editor.importProfile(path.join(editor.folder, 'ncu.csv'));
  await editor.hover('<<<blocks', /Measured/);
  await take('profile', group, { width: 860, height: 375 });
  await editor.hoverBox.getByText('Explore').click();
  await shows(editor.webview.locator('#measured'), 'fastest');
  await editor.command('View: Toggle Maximize Editor Group');
  await editor.command('Notifications: Clear All Notifications');
  await take('times', panel, { height: 435 });
}

async function main() {
  if (unavailable) throw new Error(`${unavailable}: see docs/contributing.md.`);
  const editor = await Workbench.start({
    files: {
      'kernels.cuh': KERNELS,
      'blur.cu': BLUR,
      'saxpy.cu': SAXPY,
      'invert.py': `${NUMBA}\n${INVERT}\n`,
      'invert.ipynb': notebookJson([NUMBA.trim(), ...INVERT.split(/(?<=32\))\n/)]),
    },
    settings: SETTINGS,
    viewport: { width: 1300, height: 1000 },
  });
  try {
    await takePictures(editor);
  } finally {
    await editor.close();
  }
}

void main();
