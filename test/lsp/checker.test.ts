import assert from 'node:assert/strict';
import { Checker } from '../../server/src/lsp/checker';
import { eventually } from './support/editor';

const FILE = '/project/a.cu';

describe('the checker', () => {
  it('evaluates the whole unit once typing pauses, and not between keystrokes', async () => {
    const shortcuts = [];
    let type;
    const worker = {
      setEnvironment() {},
      setBuffer() {},
      async request(_, { mayRevise }) {
        shortcuts.push(mayRevise);
        return { report: { dependencies: [] }, targets: [], isRevision: mayRevise };
      },
    };
    const documents = {
      paths: [FILE],
      get: () => ({ version: 1, getText: () => '' }),
      isCuda: () => true,
      onDidChange: (listener) => (type = () => listener(FILE)),
      onDidClose() {},
    };
    const checker = new Checker({}, worker, documents, { ready: true, onDidChange() {} });
    for (let keystroke = 0; keystroke < 3; keystroke++) {
      type();
      await checker.current(FILE);
    }
    assert.deepEqual(shortcuts, [true, true, true]);
    await eventually(() => assert.equal(checker.results.get(FILE).checked.isRevision, false));
    assert.deepEqual(shortcuts, [true, true, true, false]);
  });
});
