import assert from 'node:assert/strict';
import { ATTEMPT, eventually } from './support/eventually';
import { useWorkbench } from './support/suite';
import { shows, type Workbench } from './support/workbench';

const launching = (kernel: string, sizes: string) =>
  `__global__ void ${kernel}() {}\nvoid run_${kernel}(int n) {\n  ${kernel}<<<${sizes}>>>();\n}\n`;

const LONG_NAME = 'gather_the_rows_of_a_sparse_matrix_in_half_precision';

describe('the overview of launches', () => {
  let editor: Workbench;
  const files = {
    'a.cu': launching('full', '9000, 256'),
    'b.cu': launching('unsized', '1, dim3(32, rows())'),
    'c.cu': launching('wide', '9000, 1024'),
    'sparse/d.cu': launching(LONG_NAME, '9000, 32'),
    'sparse/e.cu': launching('comma', '1, (32, 64)'),
    'z.cu': launching('illegal', '1, 2048'),
    '.cuda-launch-lint.json': '{ "gpu": "rtx3090" }',
  };
  useWorkbench({ files }, (started) => (editor = started));
  const sideBar = () => editor.page.locator('.part.sidebar');
  const lists = (labels: string[]) =>
    eventually(async () => assert.deepEqual(await editor.launchRows.locator('.label-name').allInnerTexts(), labels));

  async function filter(title: string) {
    await eventually(async () => {
      await sideBar().hover();
      await sideBar().getByRole('button', { name: 'Filter Launches' }).click(ATTEMPT);
    });
    await editor.listIsOpen('Launches to list');
    await editor.choose(title);
  }

  async function clearFilter() {
    await sideBar().getByRole('button', { name: 'Clear the Filter' }).click();
    await shows(sideBar(), '6 launches in 6 files');
  }

  it('puts the worst first, and counts them', async () => {
    await editor.command('CUDA Launch Lint: Check Workspace');
    await shows(sideBar(), '6 launches in 6 files: 1 with errors, 1 with warnings, 1 with an unknown block.');
    await lists([
      ...['Errors', 'cannot launch · illegal', 'Warnings', '≤ 67% · comma'],
      ...['By occupancy', `≤ 33% · ${LONG_NAME}`, '≤ 67% · wide', '≤ 100% · full', 'Block unknown', 'unsized'],
    ]);
  });

  it('filters by occupancy', async () => {
    await filter('Occupancy of 50% or less');
    await shows(sideBar(), 'Occupancy of 50% or less: 2 of 6 launches.');
    await lists(['Errors', 'cannot launch · illegal', 'By occupancy', `≤ 33% · ${LONG_NAME}`]);
    await clearFilter();
  });

  it('filters by words', async () => {
    await filter('Containing Text');
    await editor.listIsOpen('Words to look for');
    await editor.page.keyboard.type('SPARSE/ dim3\n');
    await lists(['Warnings', '≤ 67% · comma']);
    await clearFilter();
  });

  it('lets Find match an occupancy', async () => {
    await editor.launchRows.filter({ hasText: 'illegal' }).click();
    await shows(editor.code, 'illegal<<<1, 2048>>>');
    await editor.page.keyboard.press('Control+Alt+f');
    await sideBar().locator('.monaco-tree-type-filter input').fill('33%');
    await shows(editor.launchRows.filter({ has: editor.page.locator('.highlight') }), /^≤ 33% · gather[^%]*$/);
  });
});
