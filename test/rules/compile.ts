import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const INCLUDE = /^#include.*/gm;

/** nvcc takes a second to start, so the programs are compiled as one file, each in a namespace of its own. */
export function assertCompiles(programs: readonly string[]): void {
  const includes = new Set(programs.flatMap((program) => program.match(INCLUDE) ?? []));
  const wrapped = programs.map((program, index) => {
    const undefine = [...program.matchAll(/^#define (\w+)/gm)].map(([, name]) => `#undef ${name}\n`);
    return `namespace program${index} {\n${program.replace(INCLUDE, '')}\n}\n${undefine.join('')}`;
  });
  const folder = mkdtempSync(path.join(tmpdir(), 'compile-'));
  try {
    writeFileSync(path.join(folder, 'all.cu'), [...includes, ...wrapped].join('\n'));
    const flags = ['-arch=sm_90', '-rdc=true', '-w', '-c', 'all.cu'];
    const { status, stderr } = spawnSync('nvcc', flags, { cwd: folder, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
