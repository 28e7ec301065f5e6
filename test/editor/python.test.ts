import assert from 'node:assert/strict';
import { launching } from '../lsp/support/editor';
import { notebookJson, NUMBA_KERNEL, SWAPPED } from '../lsp/support/python';
import { ATTEMPT, eventually } from './support/eventually';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

describe('a project in Python', () => {
  let editor: Workbench;
  const cells = [
    '# Adding',
    NUMBA_KERNEL,
    'THREADS = 2048',
    'add[9000, THREADS](x)',
    `%%cuda\n${launching('9000, 96')}`,
  ];
  const files = {
    'plain.py': 'import math\n\nprint(table[1, 2048](math.pi))\n',
    'kernels.py': SWAPPED,
    'main.py': 'from kernels import add\n\nadd[64, (33, 32)](x)\n',
    'intro.ipynb': notebookJson(cells),
    '.cuda-launch-lint.json': '{ "gpu": "rtx3090" }',
  };
  useWorkbench({ files, viewport: { width: 1700, height: 1100 } }, (started) => (editor = started));

  it('starts no server and shows nothing without a GPU library', async () => {
    await editor.open('plain.py');
    await editor.command('Developer: Show Running Extensions');
    await shows(editor.page.locator('.runtime-extensions-editor'), /CUDA Launch Lint[^]*Activation/);
    await editor.closeEditors();
    assert.equal(editor.serverRuns(), false);
    assert.equal(await editor.target.count(), 0);
    assert.equal(await editor.page.getByRole('tab', { name: 'CUDA Launches' }).count(), 0);
  });

  it('checks the launch of a kernel that is imported from the workspace', async () => {
    await editor.open('main.py');
    await editor.errorSquiggles.waitFor({ state: 'attached' });
    await shows(editor.target, 'GeForce RTX 3090');
    assert.equal(editor.serverRuns(), true);
    await editor.open('plain.py');
    await editor.target.waitFor({ state: 'hidden' });
  });

  it('has the squiggle, the hover and the fix in a module', async () => {
    await editor.open('kernels.py');
    await editor.errorSquiggles.waitFor({ state: 'attached' });
    await editor.hover('blocks](', /3,907 threads.*Numba raises.*Cannot launch · add \(Numba\)/s);
    await editor.hoverFits();
    await editor.quickFix('blocks](', /exchange|swap/i);
    await shows(editor.code, /add\[blocks, 256\].*256 threads · ≤ 100%/);
    await editor.page.keyboard.press('Control+s');
    await editor.closeEditors();
  });

  it('lists a closed notebook, and opens it at the cell', async () => {
    await editor.command('CUDA Launch Lint: Check Workspace');
    await editor.launchRows.filter({ hasText: 'intro.ipynb, cell 4:1' }).click();
    await shows(editor.page.locator('.notebook-editor .monaco-list-row.focused'), 'add[9000, THREADS]');
    await editor.command('Notifications: Clear All Notifications');
  });

  it('has the squiggle and the hover in a cell, with a name from another', async () => {
    await editor.errorSquiggles.waitFor({ state: 'attached' });
    await editor.hover('THREADS](', /2,048 threads.*Cannot launch · add \(Numba\)/s);
    await editor.hover('<<<', /at most 100%.*Block 96/s);
  });

  it('explores a launch in a cell, and follows an edit to another cell', async () => {
    const row = editor.launchRows.filter({ hasText: 'cell 4:1' });
    await eventually(async () => {
      await row.hover();
      await row.getByRole('button', { name: 'Explore Occupancy' }).click(ATTEMPT);
    });
    const explorer = editor.webview;
    await shows(explorer.getByRole('status'), 'Cannot launch');
    await editor.retype('2048', 4, '64');
    await editor.errorSquiggles.waitFor({ state: 'detached' });
    await shows(explorer.getByRole('status'), 'at most 67%');
    await shows(editor.code, '64 threads · ≤ 67%');
  });
});
