import assert from 'node:assert/strict';
import { ILLEGAL } from './support/sources';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

/** So much work in all that the check is still running when it is cancelled. */
const SLOW = `__global__ void k() {}
void run() {
${'  { int n = 0; for (int i = 0; i < 200; i++) n += i % 3; k<<<n, 32>>>(); }\n'.repeat(200)}}
`;

describe('a long workspace check', () => {
  let editor: Workbench;
  const slowFiles = Array.from({ length: 1500 }, (_, index) => [`slow/${index}.cu`, `${SLOW}// ${index}\n`]);
  useWorkbench({ files: { 'blur.cu': ILLEGAL, ...Object.fromEntries(slowFiles) } }, (started) => (editor = started));

  it('shows its progress, can be cancelled, and keeps what it has found', async () => {
    await editor.command('CUDA Launch Lint: Check Workspace');
    const progress = editor.notifications.filter({ hasText: 'Checking CUDA launches' });
    await shows(progress, /\d+\.cu/);
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await progress.waitFor({ state: 'detached' });
    await shows(editor.launchRows, /cannot launch.*blur\.cu/s);

    await editor.open('blur.cu');
    await editor.retype('33, 32', 2, '16');
    await shows(editor.code, '512 threads');
    assert.equal(await editor.notifications.filter({ hasText: 'Checked' }).count(), 0);
  });
});
