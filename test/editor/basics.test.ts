import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { writeFiles } from './support/code-server';
import { ATTEMPT, eventually } from './support/eventually';
import { ILLEGAL, TILED } from './support/sources';
import { useWorkbench } from './support/suite';
import { shows, VSIX, type Workbench } from './support/workbench';

const SELECT_GPU = 'CUDA Launch Lint: Select Target GPU';

describe('the packaged extension', () => {
  let editor: Workbench;
  const files = {
    'blur.cu': ILLEGAL,
    'scale.cu': TILED,
    'comma.cu': '__global__ void fill() {}\nvoid run() {\n  dim3 block = (32, 8);\n  fill<<<1, block>>>();\n}\n',
    'build/compile_commands.json':
      '[{"directory": ".", "file": "../other.cu", "command": "nvcc -arch=sm_89 -c other.cu"}]',
    '.cuda-launch-lint.json': '{\n  // A comment and a trailing comma.\n  "defines": [],\n  \n}\n',
  };
  useWorkbench({ files }, (started) => (editor = started));

  it('is under 3 MB', () => assert.ok(statSync(VSIX).size < 3e6));

  it('underlines an illegal block, with no setting and no pop-up', async () => {
    await editor.open('blur.cu');
    await editor.errorSquiggles.waitFor({ state: 'attached' });
    await editor.hover('33, 32', /Block 33 × 32 has 1,056 threads.*1,024/);
    await shows(editor.target, 'Any GPU (default)');
    assert.deepEqual(await editor.notifications.filter({ hasText: /CUDA|GPU|nvcc/ }).allInnerTexts(), []);
  });

  it("opens the rule's page, rendered, from the diagnostic's link", async () => {
    await editor.hover('33, 32', /block-threads/);
    await editor.hoverBox.locator('a.code-link').click();
    await shows(editor.webview.locator('h1'), 'block-threads');
    await editor.closeEditors();
  });

  it('clears the squiggle while the user types', async () => {
    await editor.open('blur.cu');
    await editor.errorSquiggles.waitFor({ state: 'attached' });
    await editor.retype('33, 32', 2, '16');
    await editor.errorSquiggles.waitFor({ state: 'detached' });
  });

  it("lists the build's architecture first, then the generations", async () => {
    await editor.open('scale.cu');
    await editor.target.click();
    await editor.listIsOpen('Target GPU');
    await shows(editor.choices, /^sm_89.*Named by the build.*Any GPU.*Blackwell/s);
    await editor.page.keyboard.press('Escape');
  });

  it('rechecks for a GPU picked from the palette, and saves it to the workspace', async () => {
    await editor.hover('<<<4096', /67%/);
    await editor.command(SELECT_GPU);
    await editor.listIsOpen('Target GPU');
    await editor.choose('A100');
    await shows(editor.target, /A100.*\(settings\)/);
    await editor.hover('<<<4096', /100%/);

    await editor.command(SELECT_GPU);
    await editor.listIsOpen('Target GPU');
    await editor.choose('nvidia 8800gtx', 'GeForce 8800 GTX');
    await editor.hover('kThreads>>>', /GeForce 8800 GTX allows 512/);
    assert.deepEqual(editor.workspaceSettings(), { 'cudaLaunchLint.gpu': 'GeForce 8800 GTX' });
  });

  it('takes several targets', async () => {
    await editor.command(SELECT_GPU);
    await editor.listIsOpen('Target GPU');
    await editor.choose('Several');
    await editor.listIsOpen('Target GPUs');
    await editor.choose('GTX 285');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await shows(editor.target, 'GeForce 8800 GTX +1');
    await editor.hover('kThreads>>>', /has 1,024 threads.*8800 GTX.*GTX 285/);
  });

  it('goes back to the automatic target', async () => {
    await editor.command(SELECT_GPU);
    await editor.listIsOpen('Target GPU');
    await editor.choose('Automatic');
    await shows(editor.target, 'Any GPU (default)');
    await editor.errorSquiggles.waitFor({ state: 'detached' });
    assert.deepEqual(editor.workspaceSettings(), {});
  });

  it('applies a quick fix', async () => {
    await editor.open('comma.cu');
    await editor.hover('block>>>', /dim3-comma/);
    await editor.quickFix('block>>>', /dim3.* before the parentheses/);
    await shows(editor.code, 'dim3 block = dim3(32, 8);');
    await shows(editor.code, '256 threads');
  });

  it('completes the keys of the settings file, which may hold comments', async () => {
    await editor.open('.cuda-launch-lint.json');
    await shows(editor.statusBar, 'JSON with Comments');
    await editor.clickAt('}');
    await editor.page.keyboard.press('ArrowUp');
    await eventually(async () => {
      await editor.page.keyboard.press('Control+Space');
      await editor.page.locator('.suggest-widget').getByText('includePaths').waitFor(ATTEMPT);
    });
    await editor.page.keyboard.press('Escape');
  });

  it('completes the names of GPUs there, and underlines an include folder that does not exist', async () => {
    await editor.page.keyboard.type('"includePaths": ["nowhere"], "gpu": "Tesla T');
    await eventually(async () => {
      await editor.page.keyboard.press('Control+Space');
      await editor.page.locator('.suggest-widget').getByText('"Tesla T4"', { exact: true }).click(ATTEMPT);
    });
    await editor.page.keyboard.press('Control+s');
    await editor.hover('nowhere', /The include folder nowhere does not exist/);
  });

  it('offers Automatic after a mistyped GPU', async () => {
    writeFiles(editor.folder, { '.vscode/settings.json': '{ "cudaLaunchLint.gpu": "RTX 4900" }' });
    await shows(editor.notifications, 'RTX 4900');
    await editor.command(SELECT_GPU);
    await editor.listIsOpen('Target GPU');
    await editor.choose('Automatic');
    await eventually(() => assert.deepEqual(editor.workspaceSettings(), {}));
  });
});
