import { evaluates } from './support';

describe('run-time sizes', () => {
  evaluates(
    'finds a clamp that is still too large on one path',
    `
    void run(int n) {
      int t = n; if (t > 2048) t = 2048;
      k<<<1, t>>>(); // => 1, 2048 | 1, ? ! block-threads block-dim
    }`,
  );

  evaluates(
    'finds swapped arguments',
    `
    __global__ void e(float *p, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = 0; }
    void run(float *p, int w, int h, int n) {
      dim3 block(16, 16), grid((w + block.x - 1) / block.x, (h + block.y - 1) / block.y);
      k<<<block, grid>>>(); // => 16x16, ?x? ! swapped-config
      e<<<256, (n + 255) / 256>>>(p, n); // => 256, ? ! swapped-config
    }`,
  );

  evaluates(
    'keeps the constant axes beside a run-time one',
    `
    void run(size_t n, float zoom, std::vector<float> &v, const char *s) {
      k<<<(n + 63) / 64, 64>>>(); // => ?, 64
      k<<<ceil(zoom * 4), v.size()>>>(); // => ?, ?
      k<<<strlen(s), std::min<size_t>(n, 256)>>>(); // => ?, ?
      k<<<std::max(1, (int)zoom), rand() % 32 + 1>>>(); // => ?, ?
      dim3 grid = n; grid.z = 3;
      k<<<grid, 32>>>(); // => ?x1x3, 32
    }`,
  );

  evaluates(
    'keeps the other axes of a count that comes from unseen arithmetic',
    `
    #include "util.h"
    int divUp(int, int);
    void run(int n, Tensor t) {
      k<<<divUp(n, 64), 64>>>(); // => ?, 64
      k<<<(t.numel() + 63) / 64, 64>>>(); // => ?, 64
      const auto blocks = (t.numel() + 63) / 64;
      k<<<blocks, 64>>>(); // => ?, 64
      k<<<dim3(DIV_UP(n, 64)), THREADS * 2>>>(); // => live
    }`,
  );
});
