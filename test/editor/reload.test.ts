import assert from 'node:assert/strict';
import { TILED } from './support/sources';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

describe('after a reload of the window', () => {
  let editor: Workbench;
  const files = { 'scale.cu': TILED, '.cuda-launch-lint.json': '{ "gpu": "rtx3090" }' };
  useWorkbench({ files, viewport: { width: 1700, height: 1000 } }, (started) => (editor = started).open('scale.cu'));

  it('the explorer has its typed values, and still follows its launch', async () => {
    const verdict = editor.webview.getByRole('status');
    await shows(editor.code, '≤ 67%');
    await editor.clickAt('<<<4096');
    await editor.command('CUDA Launch Lint: Explore Occupancy');
    await editor.webview.getByLabel('Registers per thread').fill('64');
    await shows(verdict, 'Trial Occupancy 67% · 1 block');
    await editor.reload();
    await shows(verdict, 'Trial Occupancy 67% · 1 block');
    assert.equal(await editor.webview.getByLabel('Registers per thread').inputValue(), '64');
    await editor.retype('1024;', 4, '256');
    await shows(verdict, 'Occupancy 67% · 4 blocks');
    await editor.page.keyboard.press('Control+s');
    await editor.closeEditors();
  });

  it('the comparison has its GPUs', async () => {
    await editor.command('CUDA Launch Lint: Show or Compare GPUs');
    await editor.webview.getByRole('button', { name: 'Compare with' }).click();
    await editor.listIsOpen('GPU to compare');
    await editor.choose('GTX 1080 Ti');
    await shows(editor.webview.locator('table'), 'Pascal');
    await editor.reload();
    await shows(editor.webview.locator('table'), /Ampere.*Pascal/);
  });
});
