import assert from 'node:assert/strict';
import { digestDeviceCode } from '../../server/src/compiler/device-code';

const SOURCE = `#define BLOCK 256
#define TILE 16
#define CUB_SETTING 1
#define inlined __device__ inline
constexpr int kRows = 2 * TILE;
const int kGrid = 40;
constexpr int twice(int n) { return 2 * n; }
inlined float scale(float x) { return x * 3; }
LIBRARY_DEVICE float shift(float x) { return x + 5; }
struct Tile { float v[7]; };
namespace app {
__global__ void k(float *p) {
  __shared__ float s[kRows]; // a comment
#pragma unroll 4
  for (int i = 0; i < 9; i++) p[i] = scale(s[i]);
  for (int j = 0; j < 9; j++) p[j]++;
}
void run(float *p) { k<<<kGrid, BLOCK + TILE>>>(p + 11); }
void each(float *p) { apply<<<1, 1>>>([=] __device__ (int i) { p[i] = 13; }); }
}`;

const digest = (text) => digestDeviceCode([{ path: 'a.cu', text }], []);
function isStaleAfter(before, after) {
  assert.ok(SOURCE.includes(before));
  return digest(SOURCE.replace(before, after)) !== digest(SOURCE);
}

describe('staleness', () => {
  for (const [edit, before, after] of [
    ['a comment', '// a comment', '/* another */'],
    ['layout', 'p[j]++', '\r\n p[ j ] ++'],
    ['a host function', 'p + 11', 'p + 12'],
    ['a new host function', 'void run', 'static int more() { return 1; }\nvoid run'],
    ['a macro of the host', 'BLOCK 256', 'BLOCK 1024'],
    ['a constant of the host', 'kGrid = 40', 'kGrid = 80'],
  ]) {
    it(`does not follow ${edit}`, () => assert.equal(isStaleAfter(before, after), false));
  }

  for (const [edit, before, after] of [
    ['a kernel', 'i < 9', 'i < 90'],
    ['a macro that reaches a kernel through a constant', 'TILE 16', 'TILE 32'],
    ["a macro for a library's header", 'CUB_SETTING 1', 'CUB_SETTING 2'],
    ['a constexpr function', '2 * n', '3 * n'],
    ['a function that a macro puts on the device', 'x * 3', 'x * x'],
    ['a function with an unseen qualifier', 'x + 5', 'x + x'],
    ['a type', 'v[7]', 'v[70]'],
    ['a pragma', 'unroll 4', 'unroll 1'],
    ['a device lambda', '= 13', '= i'],
    ['new launch bounds', 'void k(', 'void __launch_bounds__(64) k('],
    ['a brace that is left open', 'p + 11); }', 'p + 11);'],
  ]) {
    it(`follows ${edit}`, () => assert.equal(isStaleAfter(before, after), true));
  }
});
