import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { requireTool } from '../support/tools';
import { closeEditors, DIST, launching, makeFolder } from './support/editor';
import { SWAPPED } from './support/python';

const SETUP = /```lua\n([^]*?)```/.exec(readFileSync(path.join(DIST, '../docs/other-editors.md'), 'utf8'))[1];

describe('Neovim', () => {
  afterEach(closeEditors);

  before(function () {
    requireTool(this, 'nvim');
  });

  function edit(file: string, source: string) {
    const root = makeFolder({ 'init.lua': SETUP, [file]: source, '.cuda-launch-lint.json': '{}' });
    symlinkSync(path.join(DIST, 'cli.js'), path.join(root, 'cuda-launch-lint'));
    const homes = Object.fromEntries(['CONFIG', 'DATA', 'STATE', 'CACHE'].map((name) => [`XDG_${name}_HOME`, root]));
    const script = path.join(__dirname, 'support/neovim.lua');
    const output = execFileSync(
      'nvim',
      ['--headless', '-n', '--noplugin', '-i', 'NONE', '-u', 'init.lua', '-l', script, file],
      {
        cwd: root,
        env: { ...process.env, ...homes, PATH: root + path.delimiter + process.env.PATH },
        encoding: 'utf8',
      },
    );
    return JSON.parse(output);
  }

  it('checks Python with the set-up of the docs', () => {
    const { diagnostic, fixed, hover, hint } = edit('a.py', SWAPPED);
    assert.match(diagnostic.message, /3,907 threads.*Numba raises/);
    assert.match(fixed, /^add\[blocks, 256\]/);
    assert.match(hover, /`add` \(Numba\)/);
    assert.equal(hint, '256 threads · ≤ 100%');
  });

  it('gets diagnostics, a fix, a plain hover and hints with the set-up of the docs', () => {
    const source = launching('1, 2048').replace('threadIdx.x', 'blockIdx.x * blockDim.x + threadIdx.x');
    const { diagnostic, fixed, hover, hint } = edit('a.cu', source);
    assert.deepEqual([diagnostic.lnum, diagnostic.code], [1, 'block-threads']);
    assert.match(diagnostic.message, /GeForce RTX 3090 allows 1,024/);
    assert.match(fixed, /<<<2, 1024>>>/);
    assert.match(hover, /^\*\*Occupancy at most 67%\*\*/);
    assert.doesNotMatch(hover, /base64|command:|\$\(|<span|&emsp/);
    assert.equal(hint, '1,024 threads · ≤ 67%');
  });
});
