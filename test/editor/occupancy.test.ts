import assert from 'node:assert/strict';
import { ATTEMPT, eventually } from './support/eventually';
import { ILLEGAL, TILED } from './support/sources';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

describe('occupancy in the editor', () => {
  let editor: Workbench;
  const files = {
    'scale.cu': TILED,
    'closed/blur.cu': ILLEGAL,
    '.cuda-launch-lint.json': '{ "gpu": "rtx3090" }',
  };
  useWorkbench({ files, viewport: { width: 1700, height: 1000 } }, (started) => (editor = started).open('scale.cu'));
  const verdict = () => editor.webview.getByRole('status');

  it('follows each launch with a hint, for the GPU of the settings file', async () => {
    await shows(editor.target, 'GeForce RTX 3090 (project file)');
    await shows(editor.code, /kThreads>>>\(data\).*1,024 threads · ≤ 67%/);
  });

  for (const [place, text, expected] of [
    ['a launch', '<<<4096', /at most 67%.*32 of 48 warps/s],
    ["a wrapper's caller", 'launch(shift', /at most 67%.*16 blocks/s],
    ["a kernel's definition", 'scale(float', /67%/],
    ['a constant', 'kThreads = ', /67%/],
  ] as const) {
    it(`has a hover on ${place}, which needs no scrolling`, async () => {
      await editor.hover(text, expected);
      await editor.hoverFits();
    });
  }

  it('draws the chart in the hover, and opens the explorer from its link', async () => {
    await editor.hover('<<<4096', /Explore/);
    assert.ok(await editor.hoverBox.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth > 0));
    await editor.hoverBox.getByText('Explore').click();
    await shows(editor.webview.locator('h1'), 'scale');
    await shows(verdict(), 'Occupancy at most 67% · 1 block per SM · 32 of 48 warps · limited by warps');
    assert.equal(await editor.webview.locator('canvas').count(), 3);
    await shows(editor.webview.locator('#limits'), /Warps\s+32 of 48\s+1 block \(limit\)/);
    await shows(editor.webview.locator('#gpus'), /A100\s+≤ 100%\s+64 of 64/);
  });

  it('lets the page load nothing but its own script and style', async () => {
    const policy = await editor.webview.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
    assert.match(policy, /^default-src 'none';/);
    assert.doesNotMatch(policy, /unsafe|https?:|\*/);
  });

  it('tries other values by keyboard', async () => {
    const { keyboard } = editor.page;
    await editor.webview.getByLabel('Threads per block').fill('128');
    await keyboard.press('Tab');
    await keyboard.type('168');
    await shows(verdict(), 'Occupancy 25% · 3 blocks per SM · 12 of 48 warps · limited by registers');
    await shows(editor.webview.locator('#advice'), '128 registers or fewer would give 33%');

    await editor.webview.getByRole('slider', { name: 'Block size' }).press('End');
    await shows(verdict(), 'Cannot launch · too many registers');
    await editor.webview.getByRole('button', { name: 'Reset' }).press('Enter');
    await shows(verdict(), 'at most 67%');
  });

  it('tries another GPU without changing the target', async () => {
    await editor.webview.getByRole('button', { name: 'GPU: GeForce RTX 3090' }).click();
    await editor.listIsOpen('GPU to try');
    await editor.choose('8800 GTX');
    await shows(verdict(), 'Cannot launch · over 512 threads');
    await shows(editor.target, 'GeForce RTX 3090');
    await editor.webview.getByRole('button', { name: 'Reset' }).click();
    await shows(verdict(), 'at most 67%');
  });

  it('follows an edit to the constant, in the panel and in the hover on that line', async () => {
    await editor.retype('1024;', 4, '256');
    await shows(verdict(), 'at most 100% · 6 blocks');
    await editor.hover('kThreads = ', /100%/);
    await editor.page.keyboard.press('Control+s');
    await editor.closeEditors();
  });

  it("shows the target's card, and compares it with another GPU", async () => {
    await editor.command('CUDA Launch Lint: Show or Compare GPUs');
    await shows(editor.webview.locator('body'), /GeForce RTX 3090.*resident threads.*CUDA cores\s+10,496/s);
    await editor.webview.getByRole('button', { name: 'Compare with' }).click();
    await editor.listIsOpen('GPU to compare');
    await editor.choose('GTX 1080 Ti');
    await shows(editor.webview.locator('table'), /CUDA cores\s+10,496\s+3,584 \(0\.341×\)/);
    await shows(editor.webview.locator('table'), /Memory bandwidth\s+936 GB\/s\s+484 GB\/s \(0\.517×\)/);
    await editor.closeEditors();
  });

  it('checks closed files for the overview, whose rows go to the line', async () => {
    await editor.command('CUDA Launch Lint: Check Workspace');
    await shows(editor.notifications, 'Checked 3 launches in 2 files: 1 error, 0 warnings.');
    await shows(editor.launchRows, /blur\.cu:4.*≤ 100% · scale\s*256 threads · scale\.cu:13/s);
    await editor.launchRows.filter({ hasText: 'blur.cu:4' }).click();
    await shows(editor.code, 'dim3(33, 32)');
    await shows(editor.statusBar, 'Ln 4,');
    await editor.launchRows.filter({ hasText: 'blur.cu:4' }).locator('.monaco-tl-twistie').click();
    await shows(editor.launchRows, 'Block 33 × 32 has 1,056 threads');
  });

  it('fits the hover on a squiggle, whose notes come first', async () => {
    await editor.hover('33, 32', /1,056 threads.*Cannot launch/s);
    await editor.hoverFits();
  });

  it('opens the explorer from a row of the overview', async () => {
    const row = editor.launchRows.filter({ hasText: 'scale.cu:13' });
    await eventually(async () => {
      await row.hover();
      await row.getByRole('button', { name: 'Explore Occupancy' }).click(ATTEMPT);
    });
    await shows(verdict(), 'at most 100%');
  });
});
