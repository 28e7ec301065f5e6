import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import type { Report } from '../../server/src/analysis/report';
import type { Settings } from '../../server/src/workspace/settings';

/** As `check`, with the files on disk and their kernels measured by nvcc. */
export async function checkWithNvcc(source: string | Record<string, string>, settings: Settings): Promise<Report> {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'measured-')));
  try {
    for (const [name, text] of Object.entries(typeof source === 'string' ? { 'main.cu': source } : source)) {
      mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      writeFileSync(path.join(root, name), text);
    }
    const analyzer = createAnalyzer({ root, settings: { ...settings, nvcc: { enable: true } } });
    const files = analyzer.discover([root]);
    assert.deepEqual((await analyzer.measure(files)).failures, []);
    return analyzer.check(files);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
