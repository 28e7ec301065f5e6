import { renameSync, rmSync } from 'node:fs';
import { closeEditors, Editor, launching } from './support/editor';

const MAIN = `#include "inc/size.h"\n${launching('1, THREADS')}`;
const BAD = '#define THREADS 2048\n';
const GOOD = '#define THREADS 256\n';

describe('server and headers', () => {
  afterEach(closeEditors);

  for (const watcher of ['the editor', 'the server']) {
    it(`rechecks includers when ${watcher} sees a header created, changed, renamed or deleted`, async () => {
      const editor = await Editor.start({
        files: { 'a.cu': MAIN },
        capabilities: watcher === 'the server' ? {} : undefined,
      });
      const expectAfter = async (events, codes) => {
        if (watcher === 'the editor') await editor.watched(events);
        await editor.expectCodes('a.cu', codes);
      };
      await editor.open('a.cu');
      await editor.expectCodes('a.cu', []);

      editor.write('inc/size.h', BAD);
      await expectAfter({ 'inc/size.h': 'created' }, ['block-threads']);
      editor.write('inc/size.h', GOOD);
      await expectAfter({ 'inc/size.h': 'changed' }, []);
      editor.write('inc/size.h', BAD);
      await expectAfter({ 'inc/size.h': 'changed' }, ['block-threads']);
      renameSync(editor.path('inc/size.h'), editor.path('inc/other.h'));
      await expectAfter({ 'inc/size.h': 'deleted', 'inc/other.h': 'created' }, []);
      renameSync(editor.path('inc/other.h'), editor.path('inc/size.h'));
      await expectAfter({ 'inc/other.h': 'deleted', 'inc/size.h': 'created' }, ['block-threads']);
      renameSync(editor.path('inc'), editor.path('moved'));
      await expectAfter({ inc: 'deleted', moved: 'created' }, []);
      renameSync(editor.path('moved'), editor.path('inc'));
      await expectAfter({ moved: 'deleted', inc: 'created' }, ['block-threads']);
      rmSync(editor.path('inc/size.h'));
      await expectAfter({ 'inc/size.h': 'deleted' }, []);
    });
  }

  it('reads an unsaved header, and the disk again once it is closed', async () => {
    const editor = await Editor.start({ files: { 'a.cu': MAIN, 'inc/size.h': GOOD } });
    await editor.open('a.cu');
    await editor.open('inc/size.h');
    await editor.expectCodes('a.cu', []);
    await editor.replace('inc/size.h', '256', '2048');
    await editor.expectCodes('a.cu', ['block-threads']);
    await editor.close('inc/size.h');
    await editor.expectCodes('a.cu', []);
  });
});
