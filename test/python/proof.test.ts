import assert from 'node:assert/strict';
import { diagnosticsOf } from '../support/check';
import { alarmsIn, checkPython, NUMBA, TRITON } from './snippet';

const TOO_MANY = ['block-threads'];
const LONG_CHECK = `def check(t):\n    for i in range(90):\n        for j in range(90):\n            x = [i * j + n for n in range(60)]\n    if t > 1024:\n        raise ValueError\n`;

/** Each pair is a program that is right, and one like it that is wrong. */
const PAIRS = {
  'a guard': ['t = 2048\nif t <= 1024:\n    k[1, t](0)', 't = 2048\nif t >= 1024:\n    k[1, t](0)'],
  'a check out of sight': [
    'import limits\nt = 2048\nif limits.fits(t):\n    k[1, t](0)',
    'import limits\nt = 2048\nif limits.ready():\n    k[1, t](0)',
  ],
  'a check that is too long to follow': [
    `${LONG_CHECK}t = 2048\ncheck(t)\nk[1, t](0)`,
    `${LONG_CHECK}t = 2048\ncheck(0)\nk[1, t](0)`,
  ],
  'an expected failure': [
    'import pytest\nwith pytest.raises(Exception):\n    k[1, 2048](0)',
    'with open("log") as log:\n    k[1, 2048](0)',
  ],
  'a second try': [
    'try:\n    k[1, 2048](0)\nexcept Exception:\n    k[2, 1024](0)',
    'try:\n    k[1, 2048](0)\nexcept Exception as e:\n    print(e)',
  ],
  'a global that a function sets': [
    'T = 2048\ndef tune():\n    global T\n    T = 256\ndef run():\n    k[1, T](0)',
    'T = 2048\ndef run():\n    k[1, T](0)',
  ],
  'related conditions': [
    'def run(a, b):\n    k[1, (64 if a else 4, 64 if b else 4)](0)',
    'def run(a):\n    k[1, 2048 if a else 4096](0)',
  ],
  'a finally block': [
    'try:\n    raise ValueError\nfinally:\n    k[1, 1024](0)',
    'try:\n    raise ValueError\nfinally:\n    k[1, 2048](0)',
  ],
};

describe('errors in Python', () => {
  for (const [title, [right, wrong]] of Object.entries(PAIRS))
    it(`tells right from wrong beside ${title}`, () => {
      assert.deepEqual(alarmsIn(`${NUMBA}${right}\n`), []);
      assert.deepEqual(alarmsIn(`${NUMBA}${wrong}\n`), TOO_MANY);
    });

  it('reports a missing block, and a string for a size', () => {
    for (const sizes of ['256', '1, "32"']) assert.deepEqual(alarmsIn(`${NUMBA}k[${sizes}](0)`), ['size-type']);
  });

  it("knows the size of PyCUDA's buffers", () => {
    const run = (buffer) => `import numpy as np, pycuda.driver as drv
from pycuda.compiler import SourceModule
SourceModule("__global__ void k(float *p) { p[threadIdx.x] = 0; }").get_function("k")(${buffer}, block=(128, 1, 1))`;
    for (const buffer of ['drv.mem_alloc(128)', 'drv.Out(np.zeros(100, np.float32))'])
      assert.deepEqual(alarmsIn(run(buffer)), ['buffer-overrun']);
    assert.deepEqual(alarmsIn(run('drv.mem_alloc(512)')), []);
  });

  const messagesOf = (source) =>
    diagnosticsOf(checkPython(source, { rules: { 'may-be-zero': 'info' } }))
      .filter(({ folded }) => !folded)
      .map(({ message }) => message)
      .join('\n');

  it('names the exception of each library', () => {
    const cupy = 'import cupy\ncupy.RawKernel("__global__ void k() {}", "k")((1,), (2048,), ())';
    assert.match(messagesOf(`${NUMBA}k[1, 2048](0)`), /Numba raises `CudaAPIError`\.$/);
    assert.match(messagesOf(`${TRITON}k[1,](0, num_warps=64)`), /Triton raises `OutOfResources`\.$/);
    assert.match(messagesOf(cupy), /CuPy raises `CUDADriverError`\.$/);
  });

  it("writes Python's floor division, and names the variable that holds an extent", () => {
    assert.match(
      messagesOf(`${NUMBA}def run(a):\n    rows, _ = a.shape\n    k[rows // 8, 32](a)`),
      /Grid x is rows \/\/ 8\..*`rows` is below 8/,
    );
  });

  it('knows that a grid from `configure` may be 0, behind a helper with several ways out', () => {
    const helper =
      'def threads(t):\n    if t != 0:\n        return t\n    try:\n        return ask()\n    except AttributeError:\n        raise\n';
    assert.match(
      messagesOf(`${NUMBA}${helper}def run(n, t):\n    t = threads(t)\n    k.configure((n + t - 1) // t, t)(0)`),
      /when `n` is 0/,
    );
  });

  it('gives no note on a count of heads, but one on a batch', () => {
    const run = (name) => `${TRITON}def run(x):\n    _, ${name} = x.shape\n    k[(1, ${name})](x)`;
    assert.equal(messagesOf(run('n_heads')), '');
    assert.match(messagesOf(run('batch')), /once `batch` passes 65,535/);
  });
});
