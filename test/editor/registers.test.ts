import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FAKE_NVCC, registerUsage } from '../lsp/support/fake-nvcc';
import { launching } from '../lsp/support/editor';
import { makeFolder } from '../support/folders';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

describe('a hover with no register count', () => {
  let editor: Workbench;
  const nvcc = path.join(makeFolder({ nvcc: FAKE_NVCC, 'nvcc.says': 'a.cu:1: fatal error: no cutlass.h\n' }), 'nvcc');
  const source = launching('9000, 256');
  useWorkbench(
    {
      files: { 'a.cu': source, '.cuda-launch-lint.json': '{ "gpu": "RTX 3090" }' },
      machineSettings: { 'cudaLaunchLint.nvcc.path': nvcc },
      askForTrust: true,
    },
    (started) => (editor = started),
  );
  const question = () => editor.notifications.filter({ hasText: 'register counts' });

  async function follow(reason: RegExp, link: string) {
    await editor.hover('<<<', reason);
    await editor.hoverBox.getByText(link, { exact: true }).click();
  }

  it('names Restricted Mode, and leads to the page that ends it', async () => {
    await editor.page.getByRole('button', { name: "No, I don't trust" }).click();
    await editor.open('a.cu');
    await follow(/not measured \(Restricted Mode\)/, 'Manage Trust');
    await editor.grantTrust();
  });

  it('says that nvcc is off, and turns it on', async () => {
    await editor.open('a.cu');
    await follow(/not measured \(nvcc is off\)/, 'Turn On');
    await shows(question(), nvcc);
  });

  it('asks a dismissed question again', async () => {
    await editor.command('Notifications: Clear All Notifications');
    await question().waitFor({ state: 'detached' });
    await follow(/not measured \(nvcc needs your consent\)/, 'Ask Again');
    await question().getByRole('button', { name: 'Run nvcc' }).click();
  });

  it('gives the reason of a failed compile, and tries again', async () => {
    await editor.hover('<<<', /not measured \(.*no cutlass\.h/);
    writeFileSync(`${nvcc}.says`, registerUsage(40));
    await follow(/no cutlass\.h/, 'Try Again');
    await editor.hover('<<<', /40 registers a thread/);
  });

  it('says that the file is not saved, and saves it', async () => {
    writeFileSync(`${nvcc}.says`, readFileSync(`${nvcc}.says`, 'utf8').replaceAll('_Z1kPf', '_Z2k2Pf'));
    await editor.retype('k(float', 1, 'k2');
    await editor.retype('k<<<', 1, 'k2');
    await follow(/not measured \(the file is not saved\)/, 'Save');
    await editor.hover('<<<', /k2.*40 registers a thread/s);
  });
});
