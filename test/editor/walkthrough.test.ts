import assert from 'node:assert/strict';
import { requireTool } from '../support/tools';
import { ATTEMPT, eventually } from './support/eventually';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

describe('the walkthrough, with no folder open', () => {
  let editor: Workbench;
  useWorkbench({ viewport: { width: 1700, height: 1000 } }, (started) => (editor = started));
  const steps = () => editor.page.locator('.getting-started-step');

  async function take(step: string, link: string) {
    const box = steps().filter({ hasText: step });
    await eventually(async () => {
      await box.locator('.step-title').click(ATTEMPT);
      await box.getByText(link, { exact: true }).click(ATTEMPT);
    });
  }

  it('opens an example with a faulty launch', async () => {
    await eventually(async () => {
      await editor.command('Welcome: Open Walkthrough');
      await editor.page.locator('.quick-input-box input[placeholder*="walkthrough"]').waitFor(ATTEMPT);
      await editor.choose('CUDA Launch Lint');
    });
    await take('See a faulty launch', 'Open an Example');
    await editor.errorSquiggles.first().waitFor({ state: 'attached' });
    await editor.retype('64;', 2, '16');
    await editor.errorSquiggles.waitFor({ state: 'detached' });
  });

  it("saves the target to the user's settings", async () => {
    // A step that is still unfolding takes the focus, which closes the list.
    await eventually(async () => {
      await take('Pick your GPU', 'Select Target GPU');
      await editor.choose('Tesla T4');
    });
    await shows(editor.target, 'Tesla T4 (settings)');
  });

  it("explores the example's launch", async () => {
    await take('Choose a block size', 'Explore the Example');
    await shows(editor.webview.locator('h1'), 'darken');
    await shows(editor.webview.getByRole('status'), 'Occupancy at most 50%');
  });

  it('compiles the example, with the edit to it', async function () {
    requireTool(this, 'nvcc');
    await take('Use real register counts', 'Compile the Example');
    await editor.notifications.getByRole('button', { name: 'Run nvcc' }).click();
    await shows(editor.code, /256 threads · 100%[^]*32 threads · 50%/);
    await eventually(async () => assert.equal(await steps().locator('.complete').count(), 4));
  });

  it("leads to the settings tab that has nvcc's path", async () => {
    await take('Use real register counts', 'give its path');
    await shows(editor.page.locator('.settings-editor .settings-tabs-widget .checked'), 'Remote');
    await shows(editor.page.locator('.settings-editor .setting-item-title'), /Nvcc:\s*Path/);
  });
});
