import assert from 'node:assert/strict';
import type { Report } from '../../server/src/analysis/report';
import type { Settings } from '../../server/src/workspace/settings';
import { check, diagnosticsOf, launchesOf } from '../support/check';

/** `k` fits any launch, and `each` takes one element a thread. */
export const NUMBA = `import math
import numpy as np
from numba import cuda
@cuda.jit
def k(out):
    pass
@cuda.jit
def each(out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = 0
`;

export const TRITON = `import triton
import triton.language as tl
@triton.jit
def k(out, BLOCK: tl.constexpr = 64):
    tl.store(out + tl.program_id(0), 0)
`;

type Source = string | Record<string, string | Uint8Array>;

export const checkPython = (source: Source, settings: Settings = {}): Report =>
  check(typeof source === 'string' ? { 'main.py': source } : source, { gpu: 'sm_86', ...settings });

/** Each launch as `grid / block`, with its alternatives, and `?` for what is unknown. */
export const sizesIn = (source: Source): string[] =>
  launchesOf(checkPython(source)).map(({ configs }) =>
    configs
      .map(({ grid, block }) =>
        [grid, block]
          .map((axes) =>
            axes
              .map(({ value }) => value ?? '?')
              .join()
              .replace(/(,1)+$/, ''),
          )
          .join(' / '),
      )
      .join(' | '),
  );

/** The codes of the errors and warnings that are shown. */
export function alarmsIn(source: Source): string[] {
  const report = checkPython(source);
  assert.ok(launchesOf(report).length > 0, 'The snippet has no launch.');
  return diagnosticsOf(report)
    .filter(({ severity, folded }) => !folded && ['error', 'warning'].includes(severity))
    .map(({ code }) => code);
}

export const notesIn = (source: Source): string[] => checkPython(source).files.flatMap(({ notes }) => notes);

export const notebook = (...cells: string[]): string =>
  JSON.stringify(
    {
      cells: cells.map((text) => ({
        cell_type: text.startsWith('# Title') ? 'markdown' : 'code',
        metadata: {},
        source: text.split(/(?<=\n)/),
      })),
      metadata: {},
      nbformat: 4,
      nbformat_minor: 5,
    },
    undefined,
    1,
  );
