import assert from 'node:assert/strict';
import { inRoot } from '../support/memory-disk';
import { errorsOf, open } from './support';

const KERNELS = `__global__ void pooled(int *p) { extern __shared__ int pool[]; *p = pool[0]; }
  __global__ void tiled(int *p) { __shared__ int tile[8192]; tile[1] = 1; *p = tile[*p]; }`;
const SETTER = `void allow() {
  cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); }`;

function checkBesideSetter(launch) {
  const files = { 'a.cu': `${KERNELS}\nvoid run(int *p, unsigned n) { ${launch} }`, 'setup.cu': SETTER };
  const { analyzer, disk } = open(files, { gpu: ['sm_86'] });
  const errors = errorsOf(analyzer.check([inRoot('a.cu')]));
  return { errors, isRead: disk.reads.includes(inRoot('setup.cu')) };
}

describe('the search of other files for an opt-in', () => {
  for (const launch of ['pooled<<<1, 32, 49152>>>(p);', 'pooled<<<1, 32, n % 1024 * 4>>>(p);'])
    it(`is left out for ${launch}`, () => assert.deepEqual(checkBesideSetter(launch), { errors: [], isRead: false }));

  for (const launch of ['pooled<<<1, 32, 49153>>>(p);', 'pooled<<<1, 32, n>>>(p);', 'tiled<<<1, 32, 20000>>>(p);'])
    it(`is made for ${launch}`, () => assert.deepEqual(checkBesideSetter(launch), { errors: [], isRead: true }));
});
