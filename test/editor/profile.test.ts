import assert from 'node:assert/strict';
import path from 'node:path';
import { ncuProfile, tuningRuns } from '../lsp/support/profile';
import { TILED } from './support/sources';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

describe('the import of a profile', () => {
  let editor: Workbench;
  const files = {
    'scale.cu': TILED.replace('1024', '256'),
    'runs/tuning.csv': ncuProfile(tuningRuns('scale(float *)')),
    'notes.txt': 'It ran in 15 µs.\n',
    '.cuda-launch-lint.json': '{ "gpu": "rtx3090" }',
  };
  useWorkbench({ files, viewport: { width: 1700, height: 1000 } }, (started) => (editor = started).open('scale.cu'));

  it('refuses an unknown format, and lists the commands that write known ones', async () => {
    await editor.importProfile(path.join(editor.folder, 'notes.txt'));
    const dialog = editor.page.locator('.monaco-dialog-box');
    await shows(dialog, /notes\.txt was not read: its format is unknown[^]*nsys stats/);
    await dialog.getByRole('button', { name: 'OK' }).click();
  });

  it('saves the setting, and brings the figures to a hover that needs no scrolling', async () => {
    await editor.importProfile(path.join(editor.folder, 'runs/tuning.csv'));
    await shows(editor.notifications, 'Imported tuning.csv: 1 kernel from Nsight Compute.');
    assert.deepEqual(editor.workspaceSettings(), { 'cudaLaunchLint.profiles': ['runs/tuning.csv'] });
    await editor.hover('<<<4096', /Measured in tuning\.csv.*15\.1 µs.*58% achieved.*block 128 was fastest/s);
    await editor.hoverFits();
  });

  it('plots the times in the explorer, which starts from the measured registers', async () => {
    await editor.hoverBox.getByText('Explore').click();
    const rows = editor.webview.locator('#measured tbody tr');
    await shows(rows, /^64\s+19\.5 µs.*\n128\s+14\.2 µs \(fastest\).*\n256\s.*\n1,024\s+21\.8 µs/s);
    const widths = await rows.locator('.bar > span').evaluateAll((bars) => bars.map(({ style }) => style.width));
    assert.deepEqual(widths.map(parseFloat).map(Math.round), [89, 65, 69, 100]);
    await shows(editor.webview.getByRole('status'), /^Occupancy 67%.*limited by registers/);
    await shows(editor.webview.locator('main'), 'tuning.csv gave the registers.');
  });
});
