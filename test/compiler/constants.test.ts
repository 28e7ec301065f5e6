import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { diagnosticsOf, launchesOf } from '../support/check';
import { checkWithNvcc } from '../support/check-with-nvcc';
import { makeFolder, needPosix } from '../support/folders';
import { requireTool } from '../support/tools';

const T4 = { gpu: 'Tesla T4' };

/** The mark makes it a library that is left unread, as CUB is, and it compiles faster. */
const LIBRARY = {
  'vendor/cub/version.cuh': '',
  'vendor/cub/tile.cuh': `#pragma once
namespace lib {
template <class T, int N> struct Tile {
  struct Storage { T cells[N]; };
  enum { THREADS = N / 4 };
  static constexpr int kWarps = N / 128;
  static constexpr float kShare = 0.5f;
  static constexpr int bytes() { return sizeof(Storage); }
};
template <int N> struct Int { constexpr operator int() const { return N; } };
template <int N> constexpr Int<2 * N> twice(Int<N>) { return {}; }
#ifdef __CUDA_ARCH__
constexpr int kByPass = 32;
#else
constexpr int kByPass = 64;
#endif
extern int tuned;
int tune();
}
`,
};
const HEAD = '#include <cub/tile.cuh>\n__global__ void k() {}\n';
const SETTINGS = { ...T4, includePaths: ['vendor'] };

/** For each launch, `block/shared` of each configuration. */
const sizesIn = (report) =>
  launchesOf(report).map(({ configs }) =>
    [...new Set(configs.map(({ block, shared }) => `${block[0].value ?? '?'}/${shared.value ?? '?'}`))].join(' '),
  );

const checked = (source, files = {}) => checkWithNvcc({ ...LIBRARY, ...files, 'main.cu': HEAD + source }, SETTINGS);
const codesIn = (report) => diagnosticsOf(report).flatMap(({ code, folded }) => (folded ? [] : code));

describe('constants from nvcc', function () {
  this.timeout(120_000);
  beforeEach(function () {
    needPosix(this);
    requireTool(this, 'nvcc');
  });

  it("gives sizes, members, calls and globals, with the host's values", async () => {
    const report = await checked(`using Tile = lib::Tile<double, 512>;
      constexpr int kBytes = sizeof(Tile::Storage) + 8;
      #define THREADS_OF_TILE Tile::THREADS
      void run(int n) {
        k<<<1, Tile::THREADS, sizeof(Tile::Storage)>>>();
        k<<<1, Tile::kWarps * 32, kBytes>>>();
        [&] { k<<<1, THREADS_OF_TILE, Tile::bytes()>>>(); }();
        auto threads = twice(lib::Int<48>{});
        k<<<1, dim3(threads), threads * sizeof(float)>>>();
        k<<<1, lib::kByPass>>>();
        k<<<(n + Tile::THREADS - 1) / Tile::THREADS, 32>>>();
      }`);
    assert.deepEqual(sizesIn(report), ['128/4096', '128/4104', '128/4096', '96/384', '64/0', '32/0']);
    assert.match(launchesOf(report)[5].configs[0].grid[0].formula, /n/);
    assert.deepEqual(codesIn(report), []);
  });

  it('leaves unknown what is no constant integer', async () => {
    const report = await checked(`using Tile = lib::Tile<char, 512>;
      void run() {
        k<<<1, lib::tuned, lib::tune()>>>();
        k<<<1, 256 * Tile::kShare, sizeof(Tile::Storage)>>>();
      }`);
    assert.deepEqual(sizesIn(report), ['?/?', '?/512']);
  });

  it('keeps each instantiation of a template in a header on its own path', async () => {
    const report = await checked(
      `#include "sub/launcher.cuh"
      void run() {
        cudaDeviceProp device;
        cudaGetDeviceProperties(&device, 0);
        if (device.major >= 8) Launcher<double>().run<16384>();
        else Launcher<float>().run<512>();
        Launcher<double>().run<512>();
      }`,
      {
        'sub/launcher.cuh': `#include "../beside.h"
          template <class T> class Launcher {
            template <int N> using Tile = lib::Tile<T, N>;
          public:
            template <int N> void run() { k<<<1, kThreads, sizeof(typename Tile<N>::Storage)>>>(); }
          };`,
        'beside.h': 'constexpr int kThreads = 64;',
      },
    );
    assert.deepEqual(sizesIn(report), ['64/2048 64/4096']);
    assert.deepEqual(codesIn(report), []);
  });

  it('tells apart the uses of a macro, and the types of a dispatch', async () => {
    const report = await checked(`#define LAUNCH(N) k<<<1, 32, sizeof(lib::Tile<int, N>::Storage)>>>()
      #define DISPATCH(wide, ...) if (wide) { using T = double; __VA_ARGS__(); } else { using T = char; __VA_ARGS__(); }
      void run(bool wide) {
        LAUNCH(128);
        LAUNCH(256);
        DISPATCH(wide, [&] { using Tile = lib::Tile<T, 128>; k<<<1, 32, sizeof(Tile::Storage)>>>(); })
      }`);
    assert.deepEqual(sizesIn(report), ['32/512', '32/1024', '32/128 32/1024']);
  });

  it("takes no other instantiation's value", async () => {
    const report = await checked(`template <class Tile> void either() { k<<<1, Tile::THREADS>>>(); }
      template <class T> void wide() { k<<<1, lib::Tile<T, 8192>::THREADS>>>(); }
      template <class T> void neverMade() { wide<T>(); }
      void run() {
        either<lib::Tile<int, 128>>();
        either<lib::Tile<int, 8192>>();
        cudaDeviceProp device;
        cudaGetDeviceProperties(&device, 0);
        if (device.major >= 8) wide<int>();
      }`);
    assert.deepEqual(sizesIn(report), ['?/0', '?/0']);
  });

  it('measures a kernel whose template argument only the compiler knows', async () => {
    const report =
      await checked(`template <class Tile> __global__ void each() { __shared__ int cells[Tile::THREADS]; cells[0] = 1; }
      template <class Tile> void launch() { each<Tile><<<1, Tile::THREADS>>>(); }
      void run() { launch<lib::Tile<int, 8192>>(); }`);
    assert.deepEqual(codesIn(report), ['block-threads']);
    assert.ok(launchesOf(report)[0].configs[0].occupancy[0].measurement.registers > 0);
  });

  it('answers inside a template that passes an object for a number, as CuTe is used', async () => {
    const report = await checked(`template <int N> void launch() {
        auto half = lib::Int<N>{};
        using Whole = decltype(twice(lib::Int<half>{}));
        static constexpr int threads = twice(Whole{});
        k<<<1, threads>>>();
      }
      void run() { launch<16>(); launch<32>(); }`);
    assert.deepEqual(sizesIn(report), ['64/0 128/0']);
  });

  it('settles the constant conditions on the way too', async () => {
    const report = await checked(`template <int N> void launch() {
        using Tile = lib::Tile<int, N>;
        if (Tile::kWarps > 64) return;
        k<<<1, Tile::THREADS>>>();
      }
      void run() { launch<8192>(); launch<16384>(); }`);
    assert.deepEqual([sizesIn(report), codesIn(report)], [['2048/0'], ['block-threads']]);
  });

  it('raises no error on a constant that the build may change', async () => {
    const source = `#ifdef SMALL
      constexpr int kCells = 128;
      #else
      constexpr int kCells = 8192;
      #endif
      using Tile = lib::Tile<int, kCells>;
      template <class T> void launch() { k<<<1, T::THREADS>>>(); }
      void run() { using Chosen = Tile; launch<Chosen>(); }`;
    assert.deepEqual(codesIn(await checked(source)), ['block-threads']);
    assert.deepEqual(codesIn(await checked(source, { Makefile: 'FLAGS += -DSMALL' })), ['may-exceed']);
  });

  it('answers the other questions when one does not compile', async () => {
    const report = await checked(
      `#include <cub/once.cuh>
      void run() {
        k<<<1, int(lib::once())>>>();
        k<<<1, lib::Tile<int, 256>::THREADS>>>();
      }`,
      {
        'vendor/cub/once.cuh':
          'namespace lib { struct Once { Once(const Once &) = delete; operator int(); }; Once &once(); }',
      },
    );
    assert.deepEqual(sizesIn(report), ['?/0', '64/0']);
  });

  it('reads a file with CRLF and a byte-order mark, writes nothing, and forgets its answers on an edit', async () => {
    const text =
      `\uFEFF${HEAD}// größe\nvoid run() {\n  k<<<1, lib::Tile<int, 256>::THREADS>>>();\n} // end`.replaceAll(
        '\n',
        '\r\n',
      );
    const root = makeFolder({ ...LIBRARY, 'a b/main.cu': text });
    const main = path.join(root, 'a b/main.cu');
    const before = readdirSync(root, { recursive: true });
    const analyzer = createAnalyzer({ root, settings: { ...SETTINGS, nvcc: { enable: true } } });
    assert.deepEqual(await analyzer.measure([main]), { changed: true, failures: [] });
    assert.deepEqual(sizesIn(analyzer.check([main])), ['64/0']);
    assert.deepEqual(await analyzer.measure([main]), { changed: false, failures: [] });
    assert.deepEqual([readdirSync(root, { recursive: true }), readFileSync(main, 'utf8')], [before, text]);

    analyzer.setBuffer(main, text.slice(1).replace('256', '512'));
    assert.deepEqual(sizesIn(analyzer.check([main], { mayRevise: true })), ['?/0']);
    analyzer.setBuffer(main, undefined);
    assert.deepEqual(sizesIn(analyzer.check([main])), ['64/0']);
  });
});
