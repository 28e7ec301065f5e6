import assert from 'node:assert/strict';
import { closeEditors, Editor, launching } from './support/editor';

const nodeOptions = ['--max-old-space-size=150', '--require', require.resolve('./support/crash-worker.cjs')];

describe('server whose worker dies', () => {
  afterEach(closeEditors);

  for (const [sabotage, cause] of [
    ['exit', /status 3/],
    ['throw', /Sabotage/],
    ['hoard', /memory/],
  ]) {
    it(`says so on that file, and checks the others with the same buffers and settings (${sabotage})`, async () => {
      const editor = await Editor.start({ nodeOptions, settings: { gpu: '8800 GTX' } });
      await editor.open('size.h', '#define THREADS 256\n');
      await editor.open('good.cu', `#include "size.h"\n${launching('1, THREADS')}`);
      await editor.open('bad.cu', `// ${sabotage}\n${launching('1, 1024')}`);
      const [note] = await editor.expectCodes('bad.cu', [undefined]);
      assert.match(note.message, /^Not checked: /);
      assert.match(note.message, cause);

      await editor.replace('size.h', '256', '1024');
      await editor.expectCodes('good.cu', ['block-threads']);
      await editor.replace('bad.cu', sabotage, 'mended');
      await editor.expectCodes('bad.cu', ['block-threads']);
    });
  }
});
