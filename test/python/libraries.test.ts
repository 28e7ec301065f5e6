import assert from 'node:assert/strict';
import { libraryExamples } from '../../hardware/examples/libraries';
import { diagnosticsOf } from '../support/check';
import { checkPython } from './snippet';

/** A launch of the proof on hardware, and the code and the exception of its finding. */
const SEEN = {
  'Numba, k.forall(-1)()': 'size-type ValueError',
  'Numba, k.forall(0)()': '',
  'Numba, k[(), (32, 1, 1), 0, 0]()': '',
  'Numba, k[(0, 1, 1), (32, 1, 1), 0, 0]()': 'zero-dim ValueError',
  'Numba, k[(4, 1, 1), (64, 32, 1), 0, 0]()': 'block-threads CUDAError',
  'CuPy, k((), (32, 1, 1), (), shared_mem=0)': 'size-type IndexError',
  'CuPy, k((8 / 2, 1, 1), (32, 1, 1), (), shared_mem=0)': 'may-exceed TypeError',
  'cuda.core, launch(device.default_stream, LaunchConfig(grid=(), block=(32, 1, 1), shmem_size=0), k)': '',
  'cuda.core, launch(device.default_stream, LaunchConfig(grid=(4, 1, 1, 1), block=(32, 1, 1), shmem_size=0), k)':
    'size-type ValueError',
  'cuda.core, launch(device.default_stream, LaunchConfig(grid=4, cluster=3, block=32), k)': '',
  'cuda.core, launch(device.default_stream, LaunchConfig(grid=4, cluster=16, block=32), k)': 'cluster CUDAError',
  'PyTorch, k((4, 1), (32, 1, 1), [], shared_mem=0)': 'size-type IndexError',
  'PyTorch, k((8 / 2, 1, 1), (32, 1, 1), [], shared_mem=0)': 'size-type ArgumentError',
  'PyTorch, k((4, 1, 1), (32, 1, 1), [], shared_mem=49151)': '',
  'PyTorch, k((4, 1, 1), (32, 1, 1), [], shared_mem=49152)': 'may-exceed RuntimeError',
  'Triton, k[()]()': 'size-type IndexError',
};

const findingsIn = (source: string) =>
  diagnosticsOf(checkPython(source, { gpu: 'sm_90' }))
    .map(({ code, message }) => `${code} ${/raises `(\w+)`/.exec(message)?.[1]}`)
    .join();

describe('what the libraries do on a GPU', () => {
  const sources = new Map(libraryExamples().map(({ title, source }) => [title, source]));
  for (const [title, finding] of Object.entries(SEEN))
    it(title, () => assert.equal(findingsIn(sources.get(title)), finding));

  it('keeps an error beside a float that only some releases refuse', () => {
    const source = sources.get('CuPy, k((8 / 2, 1, 1), (32, 1, 1), (), shared_mem=0)').replace('(32, 1', '(64, 32');
    assert.equal(findingsIn(source), 'block-threads CUDADriverError');
  });
});
