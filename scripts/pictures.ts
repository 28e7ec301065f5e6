// Takes the README's pictures in a real VS Code: `npm run pictures -- [--theme NAME] [--out FOLDER]`.
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Locator } from 'playwright-core';
import { unavailable } from '../test/editor/support/code-server';
import { shows, Workbench } from '../test/editor/support/workbench';

const { theme, out } = parseArgs({
  options: { theme: { type: 'string', default: 'Dark Modern' }, out: { type: 'string', default: 'media' } },
}).values;

const BLUR = `constexpr int kTile = 48;

__global__ void blur(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int i = y * width + x;
  if (x + 1 < width && y < height) out[i] = (in[i] + in[i + 1]) / 2;
}

void runBlur(const float* in, float* out) {
  dim3 block(kTile, kTile);
  dim3 grid(1920 / kTile, (1080 + kTile - 1) / kTile);
  blur<<<grid, block>>>(in, out, 1920, 1080);
}
`;

const SAXPY = `constexpr int kThreads = 1024;
constexpr int kCount = 1 << 20;

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void clear(float* y) { y[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void step(float a, const float* x, float* y) {
  clear<<<kCount / 256, 256>>>(y);

  int blocks = (kCount + kThreads - 1) / kThreads;
  saxpy<<<blocks, kThreads>>>(a, x, y, kCount);
}
`;

async function takePictures(editor: Workbench) {
  const { page } = editor;
  const file = (name: string) => path.join(out, `${name}.png`);
  async function take(name: string, area: Locator, limits = {}) {
    await page.screenshot({ path: file(name), clip: { ...(await area.boundingBox())!, ...limits } });
  }
  const group = page.locator('.editor-group-container').first();

  await editor.open('blur.cu');
  await editor.hover('block>>>', /2,304 threads/);
  await take('diagnostic', group, { width: 860, height: 370 });

  await editor.open('saxpy.cu');
  await shows(editor.code, '≤ 67%');
  await editor.hover('<<<blocks', /67%/);
  await take('hover', group, { width: 860, height: 370 });
  await editor.dismissHover();

  await editor.target.click();
  await editor.listIsOpen('Target GPU');
  await shows(editor.choices, 'Blackwell');
  await take('picker', page.locator('.quick-input-widget'));
  await page.keyboard.press('Escape');

  await editor.command('CUDA Launch Lint: Check Workspace');
  await shows(editor.notifications, 'Checked');
  await editor.launchRows.filter({ hasText: 'line 13' }).locator('.monaco-tl-twistie').click();
  await shows(editor.launchRows, '2,304 threads;');
  await editor.command('Notifications: Clear All Notifications');
  await page.mouse.move(0, 0);
  await take('overview', page.locator('.pane', { hasText: 'CUDA Launches' }), { height: 160 });

  await editor.clickAt('<<<blocks');
  await editor.command('CUDA Launch Lint: Explore Occupancy');
  await editor.webview.getByLabel('Registers per thread').fill('40');
  await editor.command('View: Toggle Maximize Editor Group');
  await shows(editor.webview.getByRole('status'), 'Occupancy 67%');
  await take('explorer', page.locator('iframe.webview.ready'));
}

async function main() {
  if (unavailable) throw new Error(`${unavailable}: see docs/contributing.md.`);
  const editor = await Workbench.start({
    files: { 'blur.cu': BLUR, 'saxpy.cu': SAXPY },
    settings: { 'cudaLaunchLint.gpu': 'RTX 3090', 'workbench.colorTheme': theme, 'breadcrumbs.enabled': false },
    viewport: { width: 1300, height: 1000 },
  });
  try {
    await takePictures(editor);
  } finally {
    await editor.close();
  }
}

void main();
