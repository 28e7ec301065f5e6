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
  'a loop that tries until one works': [
    'for t in (2048, 512):\n    try:\n        k[1, t](0)\n        break\n    except Exception:\n        print(t)',
    'for t in (2048, 512):\n    try:\n        k[1, t](0)\n    except Exception:\n        print(t)',
  ],
  '`any`': [
    'b = 64, 64\nif not any(x > 32 for x in b):\n    k[1, b](0)',
    'b = 64, 64\nif all(x > 32 for x in b):\n    k[1, b](0)',
  ],
  '`setattr`': [
    'class A:\n    t = 2048\na = A()\nsetattr(a, "t", 32)\nk[1, a.t](0)',
    'class A:\n    t = 2048\na = A()\nk[1, a.t](0)',
  ],
  "an object's `__dict__`": [
    'class A:\n    def __init__(s, **kw):\n        s.t = 2048\n        s.__dict__.update(kw)\nk[1, A(t=32).t](0)',
    'class A:\n    def __init__(s, **kw):\n        s.t = 2048\nk[1, A(t=32).t](0)',
  ],
  'a test for another device': [
    'def f(x):\n    k[1, 2048 if x.device.type == "xpu" else 32](x)',
    'def f(x):\n    k[1, 32 if x.device.type == "xpu" else 2048](x)',
  ],
  "a parser's error": [
    'import argparse\np = argparse.ArgumentParser()\np.error("no")\nk[1, 2048](0)',
    'import logging\nlogging.getLogger().error("no")\nk[1, 2048](0)',
  ],
  'an import of all names': [
    'T = 2048\nfrom local_settings import *\nk[1, T](0)',
    'from local_settings import *\nT = 2048\nk[1, T](0)',
  ],
  'a context manager': [
    'class C:\n    t = 2048\n    def __enter__(s):\n        s.t = 32\nc = C()\nwith c:\n    k[1, c.t](0)',
    'class C:\n    t = 32\n    def __enter__(s):\n        s.t = 2048\n        return s\nwith C() as c:\n    k[1, c.t](0)',
  ],
  'a decorated setter': [
    'import other\nT = 2048\n@other.wrap\ndef small():\n    global T\n    T = 32\nsmall()\nk[1, T](0)',
    'import other\nT = 2048\n@other.wrap\ndef small():\n    T = 32\nsmall()\nk[1, T](0)',
  ],
  'a loop over an array': ['for row in np.zeros(0):\n    k[1, 2048](0)', 'for row in np.zeros(3):\n    k[1, 2048](0)'],
  '`None` and truth': [
    'def f(a):\n    k[1, (1024 if a is None else 32, 32 if a else 1)](0)',
    'def f(a):\n    k[1, (1024 if a else 32, 32 if a else 1)](0)',
  ],
  'several bases': [
    'class A: t = 2048\nclass B(A): pass\nclass C(A): t = 32\nclass D(B, C): pass\nk[1, D.t](0)',
    'class A: t = 32\nclass B(A): pass\nclass C(A): t = 2048\nclass D(B, C): pass\nk[1, D.t](0)',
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

  it('reports a call with no sizes, unless the caller may be device code', () => {
    assert.deepEqual(alarmsIn(`${NUMBA}k(0)\n`), ['size-type']);
    assert.deepEqual(
      alarmsIn(`${NUMBA}import numba\n@numba.vectorize(target='cuda')\ndef f(a):\n    return k(a)\nf(0)\nk[1, 32](0)`),
      [],
    );
    assert.deepEqual(alarmsIn(`${NUMBA}def helper(a):\n    k(a)\nk[1, 32](0)`), []);
    assert.deepEqual(alarmsIn('from pycuda.compiler import SourceModule\nSourceModule("").get_function("k")(0)'), [
      'size-type',
    ]);
  });

  it('excuses a float only if Numba has its integer, and reports nothing beside it', () => {
    assert.deepEqual(alarmsIn(`${NUMBA}k[32, 32](0)\nk[1024 / 32, 32](0)`), []);
    assert.deepEqual(alarmsIn(`${NUMBA}k[31, 32](0)\nk[1000 / 32, 32](0)`), ['size-type']);
    assert.deepEqual(alarmsIn(`${NUMBA}def f(n):\n    k[n // 32, 32](0)\n    k[n / 32, 32](0)`), ['size-type']);
    assert.deepEqual(alarmsIn(`${NUMBA}k[100 / 256, 256](0)`), ['size-type']);
  });

  it('lets the tuner drop a configuration only if another is left', () => {
    const tuned = (warps) =>
      `import triton\n@triton.autotune([triton.Config({}, w) for w in (${warps})], [])\n@triton.jit\ndef k(): pass\nk[1,]()`;
    assert.deepEqual(alarmsIn(tuned('4, 64')), []);
    assert.deepEqual([...new Set(alarmsIn(tuned('64, 128')))], TOO_MANY);
  });

  it('takes the globals of a kernel with a signature when it is defined', () => {
    const run = (signature) =>
      `from numba import cuda, float32\nT = 256\n@cuda.jit${signature}\ndef k():\n    s = cuda.shared.array(T, float32)\n    s[cuda.threadIdx.x] = 1\nT = 16\nk[1, 256]()`;
    assert.deepEqual(alarmsIn(run('("void()")')), []);
    assert.deepEqual(alarmsIn(run('')), ['shared-index']);
  });

  it("allows for an opt-in through the driver, and reads cuda.core's macros", () => {
    const cupy = (optIn) =>
      `import cupy\nk = cupy.RawKernel("__global__ void k() {}", "k")\n${optIn}\nk((1,), (32,), (), shared_mem=90000)`;
    assert.deepEqual(alarmsIn(cupy('cupy.cuda.driver.funcSetAttribute(k.kernel.ptr, 8, 90000)')), []);
    assert.deepEqual(alarmsIn(cupy('')), ['shared-memory-opt-in']);
    const core = (bound) =>
      `from cuda.core import *\np = Program("__global__ void __launch_bounds__(T) k() {}", "c++", ProgramOptions(define_macro=("T", "${bound}")))\nlaunch(0, LaunchConfig(grid=1, block=256), p.compile("cubin").get_kernel("k"))`;
    assert.deepEqual(
      [256, 128].map((bound) => alarmsIn(core(bound))),
      [[], ['launch-bounds']],
    );
  });

  it("checks the driver's own call, and C++ that unseen code is given", () => {
    assert.deepEqual(
      alarmsIn('from cuda.bindings import driver\ndriver.cuLaunchKernel(f, 1, 1, 1, 64, 64, 1, 0, 0, 0, 0)'),
      TOO_MANY,
    );
    assert.deepEqual(
      alarmsIn('import torch\nfrom utils import build\nbuild("__global__ void k() {} void f() { k<<<1, 2048>>>(); }")'),
      TOO_MANY,
    );
  });

  it('warns of a grid that rounds down only where the count can be anything', () => {
    const run = (line) => alarmsIn(`${NUMBA}def f(a):\n    ${line}\n    each[a.size // 256, 256](a)`);
    for (const line of ['a = np.pad(a, 3)', 'a = np.sin(np.zeros(1024))', 'assert a.size & 255 == 0'])
      assert.deepEqual(run(line), [], line);
    for (const line of ['pass', 'a = np.load("a.npy")']) assert.deepEqual(run(line), ['grid-truncates'], line);
    const rows = (line) =>
      alarmsIn(`${NUMBA.replace('out.size', 'out.shape[0]')}def f(a):\n    ${line}\n    each[a.shape[0] // 16, 16](a)`);
    assert.deepEqual([rows('assert all(n % 16 == 0 for n in a.shape)'), rows('pass')], [[], ['grid-truncates']]);
  });

  it('holds a fixed launch against no array whose size is lost', () => {
    assert.deepEqual(alarmsIn(`${NUMBA}each[10, 10](np.sin(np.zeros(100)))`), []);
  });

  it('spares a launch that a comment calls a warm-up', () => {
    const run = (comment) => alarmsIn(`${NUMBA}a = np.zeros(1024)\n# ${comment}\neach[1, 32](a)`);
    assert.deepEqual([run('Warm up'), run('Run')], [[], ['grid-truncates']]);
  });

  it('takes a default of 0 for no size, and a GPU for present', () => {
    assert.deepEqual(alarmsIn(`${NUMBA}def f(n=0):\n    k[(n + 31) // 32, 32](0)`), []);
    assert.deepEqual(alarmsIn(`${NUMBA}def f(t=2048):\n    k[1, t if cuda.is_available() else 1](0)`), TOO_MANY);
  });

  const messagesOf = (source) =>
    diagnosticsOf(checkPython(source, { rules: { 'may-be-zero': 'info' } }))
      .filter(({ folded }) => !folded)
      .map(({ message }) => message)
      .join('\n');

  it('names the exception of each library', () => {
    const cupy = 'import cupy\ncupy.RawKernel("__global__ void k() {}", "k")((1,), (2048,), ())';
    assert.match(
      messagesOf(`${NUMBA}k[1, 2048](0)`),
      /Numba raises `CUDAError`, or `CudaAPIError` in older releases\.$/,
    );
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

  it('names the extents that a starred shape is unpacked to', () => {
    assert.match(
      messagesOf(`${TRITON}def run(q, v):\n    B, T, V = *q.shape, v.shape[-1]\n    k[(1, T)](q)`),
      /once `T` passes/,
    );
  });

  it('gives no note on a rank, on listed choices, or on a kernel that tests its array', () => {
    const options =
      'import argparse\np = argparse.ArgumentParser()\np.add_argument("--t", type=int, choices=[8, 32])\nargs = p.parse_args()\n';
    assert.equal(messagesOf(`${TRITON}def f(x):\n    k[(1, x.ndim, len(x.shape) * x.dim())](x)`), '');
    assert.equal(messagesOf(`${NUMBA}${options}k[1, (args.t, args.t)](0)`), '');
    assert.equal(messagesOf(`${NUMBA}def f(a):\n    each[(1000 + 255) // 256, 256](a)`), '');
  });

  it('gives no note on a count of heads, but one on a batch', () => {
    const run = (name) => `${TRITON}def run(x):\n    _, ${name} = x.shape\n    k[(1, ${name})](x)`;
    assert.equal(messagesOf(run('n_heads')), '');
    assert.match(messagesOf(run('batch')), /once `batch` passes 65,535/);
  });
});
