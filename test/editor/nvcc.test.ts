import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { makeFolder } from '../support/folders';
import { requireTool } from '../support/tools';
import { writeFiles } from './support/code-server';
import { eventually } from './support/eventually';
import { ILLEGAL } from './support/sources';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

const SOURCE = `__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

void run(float* data) {
  scale<<<4096, 1024>>>(data);
}
`;

const question = (editor: Workbench) => editor.notifications.filter({ hasText: 'register counts' });

describe('the background compile', () => {
  let editor: Workbench;
  before(function () {
    requireTool(this, 'nvcc');
  });
  // So small a file compiles before its progress can be seen.
  const slowNvcc = path.join(makeFolder({ nvcc: '#!/bin/sh\nsleep 1\nexec nvcc "$@"\n' }), 'nvcc');
  const machineSettings = { 'cudaLaunchLint.nvcc.enable': true, 'cudaLaunchLint.nvcc.path': slowNvcc };
  useWorkbench({ files: { 'scale.cu': SOURCE }, machineSettings }, (started) => (editor = started).open('scale.cu'));

  it('asks first, shows progress, and makes the occupancy exact', async () => {
    await question(editor).waitFor();
    await shows(editor.code, '1,024 threads · ≤ 67%');
    const progress = editor.statusBar.getByText('nvcc: scale.cu').waitFor();
    await question(editor).getByRole('button', { name: 'Run nvcc' }).click();
    await progress;
    await shows(editor.code, '1,024 threads · 67%');
    assert.doesNotMatch(await editor.hover('<<<', /\d+ registers/), /at most/);
  });

  it('marks the count as stale after an edit to the kernel, until the file is saved', async () => {
    await editor.retype('2; }', 1, '3');
    await editor.hover('<<<', /stale/i);
    await editor.page.keyboard.press('Control+s');
    await editor.hover('<<<', /^(?!.*stale).*\d+ registers/is);
  });

  it('does not ask again after a restart', async () => {
    await editor.command('CUDA Launch Lint: Restart Server');
    await editor.retype('1024>>>', 4, '512');
    await editor.page.keyboard.press('Control+s');
    await shows(editor.code, '512 threads · 100%');
    assert.equal(await question(editor).count(), 0);
  });
});

describe('a workspace that names its own nvcc', () => {
  let editor: Workbench;
  const programs = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-nvcc-'));
  const program = (owner: string) => path.join(programs, owner);
  const ran = (owner: string) => existsSync(`${program(owner)}.ran`);
  const standIn = '#!/bin/sh\ntouch "$0.ran"\nexit 1\n';
  writeFiles(programs, { user: standIn, workspace: standIn });
  after(() => rmSync(programs, { recursive: true }));

  const nvccOf = (owner: string) => ({
    'cudaLaunchLint.nvcc.enable': true,
    'cudaLaunchLint.nvcc.path': program(owner),
  });
  const files = {
    'blur.cu': ILLEGAL,
    '.vscode/settings.json': JSON.stringify({ ...nvccOf('workspace'), 'cudaLaunchLint.gpu': 'RTX 4090' }),
    '.cuda-launch-lint.json': JSON.stringify({ nvcc: { enable: true, path: program('workspace') } }),
  };
  const nvidiaSmi = `#!/bin/sh\ntouch '${program('nvidia-smi')}.ran'\necho 'name, compute_cap'\necho 'Tesla T4, 7.5'\n`;
  useWorkbench(
    { files, machineSettings: nvccOf('user'), askForTrust: true, nvidiaSmi },
    (started) => (editor = started),
  );

  it('is checked in Restricted Mode, where nothing runs', async () => {
    await editor.page.getByRole('button', { name: "No, I don't trust" }).click();
    await editor.open('blur.cu');
    await editor.hover('33, 32', /GeForce RTX 4090 allows 1,024/);
    await editor.retype('33, 32', 2, '16');
    await editor.page.keyboard.press('Control+s');
    await shows(editor.code, '512 threads · ≤ 100%');
    assert.equal(await question(editor).count(), 0);
    assert.deepEqual(['user', 'workspace', 'nvidia-smi'].filter(ran), []);
  });

  it("gets only the user's nvcc once it is trusted", async () => {
    await editor.command('Manage Workspace Trust');
    await editor.grantTrust();
    await shows(question(editor), program('user'));
    await question(editor).getByRole('button', { name: 'Run nvcc' }).click();
    await eventually(() => assert.ok(ran('user')));
    assert.ok(!ran('workspace'));
  });

  it('then offers the detected GPU first, and takes it when none is set', async () => {
    await editor.open('blur.cu');
    await editor.target.click();
    await editor.listIsOpen('Target GPU');
    await shows(editor.choices.first(), /Tesla T4.*Detected/s);
    await editor.choose('Automatic');
    await shows(editor.target, 'Tesla T4 (detected)');
  });
});
