import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { rulePages } from '../../scripts/rule-pages';
import { RULES } from '../../server/src/rules/index';
import { check, diagnosticsOf, launchesOf } from '../support/check';
import { checkWithNvcc } from '../support/check-with-nvcc';
import { requireTool } from '../support/tools';
import { assertCompiles } from './compile';

const ROOT = path.join(__dirname, '../..');

describe('rule pages', () => {
  it('are up to date (npm run docs:rules)', async () => {
    const onDisk = readdirSync(path.join(ROOT, 'docs/rules')).map((name) => `docs/rules/${name}`);
    const read = (page: string) => readFileSync(path.join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');
    assert.deepEqual(new Map(onDisk.map((page) => [page, read(page)])), await rulePages());
  });

  for (const { code, docs, defaultLevel } of RULES) {
    for (const [file, examples] of [
      ['main.cu', docs],
      ['main.py', docs.python],
    ] as const) {
      if (!examples?.bad) continue;
      it(`${code} fires on its bad example, and nothing on its good one, in ${file}`, async function () {
        if (docs.needsNvcc) requireTool(this, 'nvcc');
        const settings = { gpu: docs.gpu, rules: { [code]: defaultLevel === 'off' ? 'info' : defaultLevel } };
        const run = (source: string) =>
          docs.needsNvcc ? checkWithNvcc(source, settings) : check({ [file]: source }, settings);
        const [bad, good] = [await run(examples.bad), await run(examples.good)];
        assert.ok(diagnosticsOf(bad).some((diagnostic) => diagnostic.code === code));
        assert.equal(launchesOf(good).length, 1);
        assert.deepEqual(diagnosticsOf(good), []);
      });
    }
  }

  it('have examples that compile', function () {
    requireTool(this, 'nvcc');
    assertCompiles(RULES.flatMap(({ docs }) => (docs.needsTorch || !docs.bad ? [] : [docs.bad, docs.good])));
  });
});
