import assert from 'node:assert/strict';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { applyBaseline } from '../../server/src/baseline/apply';
import { baselineText } from '../../server/src/baseline/format';
import { diskReader } from '../../server/src/workspace/shown-source';
import { closeEditors, Editor, eventually, launching } from './support/editor';

const SETTINGS = { gpu: 'RTX 3090', baseline: 'accepted.json' };

async function acceptAll(editor: Editor) {
  const report = createAnalyzer({ root: editor.root, settings: { gpu: SETTINGS.gpu } }).check([editor.path('a.cu')]);
  const path = editor.path(SETTINGS.baseline);
  const { fresh } = applyBaseline(report, { path, entries: [] }, diskReader());
  editor.write(SETTINGS.baseline, baselineText({ path, entries: fresh }));
  await editor.watched({ [SETTINGS.baseline]: 'changed' });
}

describe('server and baseline', () => {
  afterEach(closeEditors);

  async function start(baseline: string) {
    const files = { 'a.cu': launching('1, 2048'), [SETTINGS.baseline]: baseline };
    const editor = await Editor.start({ files, settings: SETTINGS });
    await editor.open('a.cu');
    await editor.expectCodes('a.cu', ['block-threads']);
    return editor;
  }

  it('hides an accepted finding while its line moves, and shows a new one', async () => {
    const editor = await start('');
    await acceptAll(editor);
    await editor.expectCodes('a.cu', []);
    await editor.replace('a.cu', 'void run', '\n\n\nvoid run');
    await editor.expectCodes('a.cu', []);
    assert.match(await editor.hover('a.cu', '<<<'), /Cannot launch/);
    await editor.replace('a.cu', '2048', '4096');
    await editor.expectCodes('a.cu', ['block-threads', undefined]);
  });

  it('tells of the entries that a mended file no longer needs, until they are dropped', async () => {
    const editor = await start('');
    await acceptAll(editor);
    await editor.replace('a.cu', '2048', '256');
    const [{ message }] = await editor.expectCodes('a.cu', [undefined]);
    assert.match(message, /2 stale entries for this file \(block-/);
    editor.write(SETTINGS.baseline, '');
    await editor.watched({ [SETTINGS.baseline]: 'changed' });
    await editor.expectCodes('a.cu', []);
  });

  it('hides nothing for a baseline that it cannot read, and says why', async () => {
    const editor = await start('<<<<<<< HEAD\n');
    await eventually(() => assert.match(editor.all('window/showMessage')[0].message, /accepted\.json.*merge conflict/));
  });
});
