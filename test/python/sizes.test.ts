import assert from 'node:assert/strict';
import { NUMBA, sizesIn, TRITON } from './snippet';

const NUMBA_SIZES = {
  'floor division and remainders of negative numbers': ['k[-(-1000 // 256), -7 % 32](0)', '4 / 25'],
  'numbers beyond 64 bits': ['k[2 ** 70 // 2 ** 68, 32](0)', '4 / 32'],
  'a rounded quotient': ['k[int(np.ceil(1000 / 256)), round(64.5)](0)', '4 / 64'],
  unpacking: ['a, (b, *c) = 2, (8, 4, 2)\nk[a, (b, *c)](0)', '2 / 8,4,2'],
  'the shape of an array': ['a = cuda.to_device(np.zeros((30, 40)).T)\nk[a.shape, a.size // 10](0)', '40,30 / 120'],
  'an array that is reshaped in place': ['a = np.zeros(100)\na.shape = (10, -1)\nk[a.shape[1], 32](0)', '? / 32'],
  'keywords and defaults': ['def run(n, t=64, *, d=2):\n    k[n // d, t](0)\nrun(d=4, n=40)', '10 / 64'],
  attributes: [
    'class A:\n    def __init__(self, t):\n        self.t = (t, t)\n    def run(self):\n        k[1, self.t](0)\nA(8).run()',
    '1 / 8,8',
  ],
  'a dataclass': [
    'from dataclasses import dataclass\n@dataclass\nclass C:\n    blocks: int\n    threads: int = 96\nc = C(3)\nk[c.blocks, c.threads](0)',
    '3 / 96',
  ],
  'a named tuple': [
    "from collections import namedtuple\nb = namedtuple('Dim', 'x y')(8, y=4)\nk[1, (b.x, b.y)](0)",
    '1 / 8,4',
  ],
  'a product of lists': [
    'import itertools\nfor b in itertools.product((8,), (2, 4)):\n    k[1, b](0)',
    '1 / 8,2 | 1 / 8,4',
  ],
  'a test for the simulator': ['from numba import config\nk[1, 2048 if config.ENABLE_CUDASIM else 64](0)', '1 / 64'],
  'values that hold themselves': [
    `t = (1,)\n${'t = t, t\n'.repeat(200)}l = []\nl.append(l)\nnp.array(l), t == t\nk[1, 32](0)`,
    '1 / 32',
  ],
  'more ways to make an array': [
    'k[(np.linspace(0, 1, 9).size, len(np.eye(5)[1:]), np.array(range(700)).size), np.random.default_rng().random(64).size](0)',
    '9,4,700 / 64',
  ],
  'a float that NumPy makes whole': ['k[np.ceil(100 / 8).astype(int), int(math.pow(2, 5))](0)', '13 / 32'],
  'an array of vectors': ['from pycuda.gpuarray import vec\nk[np.zeros(4, vec.float3).nbytes, 32](0)', '?,?,? / 32'],
  'an object that holds its own method': [
    'import other\nclass A:\n    def __init__(s):\n        s.go = s.run\n    def run(s):\n        s.go = None\nother.call(A())\nk[1, 32](0)',
    '1 / 32',
  ],
  "a field's default, and a progress bar": [
    'from dataclasses import *\nfrom tqdm import tqdm\nclass C:\n    t: int = field(default=64)\nfor n in tqdm([2]):\n    k[n, C().t](0)',
    '2 / 64',
  ],
  'two names of an object that is lost': [
    'import other\nclass A:\n    pass\no = p = A()\nfor _ in other.items:\n    o, p = p, o\no.t = 32\np.t = 64\nk[1, o.t + 0](0)',
    '1 / ?',
  ],
  'a namespace': ['from types import SimpleNamespace\nk[1, SimpleNamespace(t=96).t](0)', '1 / 96'],
  "a list's method that is kept": ['xs = []\nadd = xs.append\nadd(1)\nk[len(xs), 32](0)', '? / 32'],
  'a closure': ['def make(t):\n    return lambda n: k[n, t](0)\nmake(128)(5)', '5 / 128'],
  'a comprehension': ['k[tuple(math.ceil(n / 16) for n in (100, 33)), (16, 16)](0)', '7,3 / 16,16'],
  'a short loop': ['for t in (32, 64):\n    k[1, t](0)', '1 / 32 | 1 / 64'],
  'a long loop': ['t = 32\nfor i in range(1000):\n    k[1, t](0)\n    t += 1', '1 / ?'],
  'a constant in nested loops': [
    'def run(a):\n' +
      [1, 2, 3, 4, 5, 6, 7, 8]
        .map((n) => `${' '.repeat(n)}for i${n} in a:\n${' '.repeat(n + 1)}x${n} = [i${n}]\n`)
        .join('') +
      '         k[1, 32](0)',
    '1 / 32',
  ],
  'a configured kernel': ['go = k[2, 64]\ngo(0)', '2 / 64'],
  'a tuple of both sizes': ['both = 2, 64\nk[both](0)', '2 / 64'],
  'the device': ['k[1, cuda.get_current_device().MAX_THREADS_PER_BLOCK](0)', '1 / 1024'],
  'a chain of comparisons that stops early': ['t = 32\n2 < 1 < (t := 64)\nk[1, t](0)', '1 / 32'],
  'a list that unseen code is given': ['import other\nt = [32]\nother.tune(t)\nk[1, t[0]](0)', '1 / ?,?,?'],
  'a method that unseen code is given': [
    'import other\nclass A:\n    t = 32\n    def tune(self):\n        self.t = 64\na = A()\nother.call(a.tune)\nk[1, a.t](0)',
    '1 / ?,?,?',
  ],
  "Python 2's division": ['print "start"\nk[1000 / 256, 256](0)', '3 / 256'],
};

const TRITON_SIZES = {
  'a subscript of two numbers': ['k[3, 4](0)', '3,4 / 128'],
  'a test for AMD': ['import torch\nk[1,](0, num_warps=16 if torch.version.hip is not None else 32)', '1 / 1024'],
  "PyTorch's wrapper": ['import torch\ntorch.library.wrap_triton(k)[(5,)](0)', '5 / 128'],
  '`run`': ['k.run(0, grid=(2, 3), warmup=False)', '2,3 / 128'],
  'a grid function': ["k[lambda meta: (triton.cdiv(1000, meta['BLOCK']),)](0, BLOCK=256, num_warps=8)", '4 / 256'],
  "a parameter's default in a grid function": ["k[lambda meta: (640 // meta['BLOCK'],)](0)", '10 / 128'],
};

describe('sizes in Python', () => {
  for (const [prelude, table] of [
    [NUMBA, NUMBA_SIZES],
    [TRITON, TRITON_SIZES],
  ] as const)
    for (const [title, [code, expected]] of Object.entries(table))
      it(`follows ${title}`, () => assert.deepEqual(sizesIn(`${prelude}${code}\n`), [expected]));

  it('takes kernels and constants from the workspace, through a package', () => {
    const files = {
      'src/pkg/__init__.py': 'from .kernels import k\nfrom .sizes import *\n',
      'src/pkg/kernels.py': NUMBA,
      'src/pkg/sizes.py': 'THREADS = 192\n',
      'run.py': 'import pkg\nfrom pkg import k\nk[2, pkg.THREADS](0)\n',
    };
    assert.deepEqual(sizesIn(files), ['2 / 192']);
  });

  it('copies a name as it is when it is imported', () => {
    const run = (lines) => sizesIn({ 'c.py': 'T = 256\n', 'run.py': `${NUMBA}import c\n${lines}\nk[1, T](0)` });
    assert.deepEqual(run('from c import T\nc.T = 64'), ['1 / 256']);
    assert.deepEqual(run('c.T = 64\nfrom c import T\nc.T = 32'), ['1 / 64']);
    assert.deepEqual(run('T = 32\nfrom c import *'), ['1 / 256']);
  });

  it("gives the result of a module's call, with the values that it had then", () => {
    const run = (lines) =>
      sizesIn({
        'c.py': `def twice(n):\n    return 2 * n\nA = 16\nT = twice(A)\n${lines}`,
        'run.py': `${NUMBA}import c\nk[1, c.T](0)`,
      });
    assert.deepEqual([run(''), run('A = 1')], [['1 / 32'], ['1 / 32']]);
  });

  it('calls through a decorator of the workspace', () => {
    const twice = 'def twice(f):\n    return lambda n: f(2 * n)\n';
    assert.deepEqual(
      sizesIn({ 'd.py': twice, 'run.py': `${NUMBA}from d import twice\n@twice\ndef run(n):\n    k[1, n](0)\nrun(32)` }),
      ['1 / 64'],
    );
  });

  it('lists a launch that a constructor reaches before its own turn', () => {
    const source = `${NUMBA}def warm():\n    k[1, 64](0)\nclass A:\n    def a(s):\n        k[2, 32](0)\n    def __init__(s):\n        warm()\n`;
    assert.deepEqual(sizesIn(source), ['1 / 64', '2 / 32']);
  });

  it('lists a launch behind a helper that a loop gives up on', () => {
    const timer = `def time(f):\n    f()\n    return [[i for i in range(60)] for j in range(1)] and None\n`;
    const main = `${NUMBA}from timer import time\nclass S:\n    pass\ns = S()\ns.n = 0\ndef go():\n    k[1, 32](0)\nfor _ in range(1000):\n    time(print), time(go)\n    s.n += 1\n`;
    assert.deepEqual(sizesIn({ 'timer.py': timer, 'run.py': main }), ['1 / 32']);
  });

  it('looks first in a folder that is put on the path', () => {
    const run = `${NUMBA}import sys\nsys.path.insert(0, "gpu")\nimport c\nk[1, c.T](0)`;
    assert.deepEqual(sizesIn({ 'c.py': 'T = 2048', 'gpu/c.py': 'T = 256', 'run.py': run }), ['1 / 256']);
  });

  it('ends where modules import each other', () => {
    assert.deepEqual(sizesIn({ 'a.py': `from b import T\n${NUMBA}k[1, T](0)\n`, 'b.py': 'from a import T\n' }), [
      '1 / ?,?,?',
    ]);
  });

  it('takes no lookup in a table for a launch', () => {
    assert.deepEqual(
      sizesIn(`${NUMBA}table = {(1, 2048): print}\ntable[1, 2048](0)\ndef f(ops, a, b):\n    ops[a, b](0)\n`),
      [],
    );
  });
});
