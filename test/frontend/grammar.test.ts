import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Parser, Tree } from 'web-tree-sitter';
import { project, REPOSITORY } from '../cli/run';
import { declarationsOf } from './snippets';

describe('tree-sitter', () => {
  function watching(work) {
    const [{ parse }, { delete: free }] = [Parser.prototype, Tree.prototype];
    const seen = { texts: [], alive: new Set() };
    Parser.prototype.parse = function (text, ...rest) {
      const tree = parse.call(this, text, ...rest);
      seen.texts.push(text);
      if (tree) seen.alive.add(tree);
      return tree;
    };
    Tree.prototype.delete = function () {
      seen.alive.delete(this);
      free.call(this);
    };
    try {
      work();
    } finally {
      Object.assign(Parser.prototype, { parse });
      Object.assign(Tree.prototype, { delete: free });
    }
    return seen;
  }

  // A text that has been parsed before is not parsed again, so these have forms that no other test has.
  it('is given the outline, and then each body', () => {
    const source = '__global__ void k(int *******p); void f(int n) { dim3 b{~~~~n}; if (n < ~~0) k<<<n, b>>>(n); }';
    assert.deepEqual(watching(() => declarationsOf(source)).texts, [
      '; int _ ( int * * * * * * * _ ) ; int _ ( int _ ) { } ;',
      '{ _ _ { } ; if ( _ <= ~ ~ 0 ) _ . __launch ( _ , _ ) ( _ ) ; ; }',
      'return { ~ ~ ~ ~ _ } ;',
    ]);
  });

  it('is not given code again that differs only in its names and numbers', () => {
    const first = declarationsOf('int f(int a) { return ~-~-a * 2; }');
    let second;
    assert.deepEqual(
      watching(() => (second = declarationsOf('int other(int b) {\n  return ~-~-b * 33;\n}'))).texts,
      [],
    );
    assert.equal(second, first.replace('f(', 'other(').replace(/\ba\b/g, 'b').replace('2', '33'));
  });

  it('keeps no tree, also of text that does not parse', () => {
    const { texts, alive } = watching(() =>
      declarationsOf('int + ~~~x; void f() { else ~~~x; g(~~~a b); int y = ~~~1 }'),
    );
    assert.ok(texts.length > 5);
    assert.equal(alive.size, 0);
  });
});

describe('a grammar file', () => {
  const damages = {
    missing: (file) => rmSync(file),
    empty: (file) => writeFileSync(file, ''),
    'cut short': (file) => writeFileSync(file, readFileSync(file).subarray(0, 100_000)),
  };
  for (const name of ['tree-sitter-cpp.wasm', 'web-tree-sitter.wasm']) {
    for (const [title, damage] of Object.entries(damages)) {
      it(`that is ${title} ends the check with status 2: ${name}`, () => {
        const cwd = project({ 'a.cu': 'void f() { k<<<1, 1>>>(); }' });
        for (const part of ['dist/cli.js', 'dist/commands.js', 'grammars']) {
          cpSync(path.join(REPOSITORY, part), path.join(cwd, part), { recursive: true });
        }
        damage(path.join(cwd, 'grammars', name));
        const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/cli.js', 'check', 'a.cu'], {
          cwd,
          encoding: 'utf8',
        });
        assert.match(stderr, /^error: The C\+\+ grammar in .* is missing or damaged; install the package again\..*\n$/);
        assert.deepEqual([status, stdout], [2, '']);
      });
    }
  }
});
