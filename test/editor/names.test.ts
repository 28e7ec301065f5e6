import assert from 'node:assert/strict';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

const FILE = '<b>*a*`b`[c](d)$(zap).cu';
const GPU = '<i>**My**`GPU`[x](y)$(zap)';
/** A kernel that is not in sight is shown as it is written. */
const UNSEEN = "unseen<b, '`', '*', '*', '`'>";

const SOURCE = `struct img {};
template <typename T>
__global__ void tile() {}

void run() {
  tile<img><<<1, 256>>>();
  ${UNSEEN}<<<2, 2048>>>();
}
`;

describe('names that hold HTML, Markdown or icons', () => {
  let editor: Workbench;
  const settings = { gpu: GPU, customGpus: [{ name: GPU, cc: '8.6', sms: 10 }] };
  const files = { [FILE]: SOURCE, '.cuda-launch-lint.json': JSON.stringify(settings) };
  useWorkbench({ files, viewport: { width: 1700, height: 1000 } }, async (started) => {
    editor = started;
    await editor.page.locator('.explorer-folders-view .monaco-list-row', { hasText: FILE }).dblclick();
  });

  it('stay text in the status bar and the picker', async () => {
    await shows(editor.target, GPU);
    await editor.target.click();
    await shows(editor.choices, GPU);
    await editor.page.keyboard.press('Escape');
  });

  it('stay text in hovers', async () => {
    await shows(editor.code, '256 threads · ≤ 100%');
    for (const place of ['<<<1', 'tile()']) {
      const text = await editor.hover(place, /100%/);
      assert.ok(text.includes(GPU), text);
      assert.match(text, /tile<img>/);
      assert.equal(await editor.hoverBox.locator('i, b, .codicon-zap').count(), 0);
    }
    assert.ok((await editor.hover('<<<2', /Cannot launch/)).includes(UNSEEN));
  });

  it('stay text in the explorer', async () => {
    await editor.clickAt('<<<1');
    await editor.command('CUDA Launch Lint: Explore Occupancy');
    await shows(editor.webview.locator('h1'), 'tile<img>');
    await shows(editor.webview.locator('main'), `${FILE}:6`);
    await shows(editor.webview.locator('#gpus'), GPU);
    assert.equal(await editor.webview.locator('i, b, img').count(), 0);
  });

  it('stay text in the comparison', async () => {
    await editor.closeEditors();
    await editor.command('CUDA Launch Lint: Show or Compare GPUs');
    await shows(editor.webview.locator('h1'), GPU);
  });

  it('stay text in the overview', async () => {
    await editor.command('CUDA Launch Lint: Check Workspace');
    await shows(editor.launchRows, FILE);
    await shows(editor.launchRows, /tile.*\.cu:6 · <img>/s);
    await shows(editor.launchRows, UNSEEN.replace('unseen', '.cu:7 · '));
    await editor.launchRows.filter({ hasText: '.cu:7' }).locator('.monaco-tl-twistie').click();
    await shows(editor.launchRows, `${GPU} allows 1,024`);
  });
});
