import { evaluates } from './support';

describe('what unseen code may test or write', () => {
  evaluates(
    'raises nothing for a literal that a guard compares with an unseen limit',
    `
    size_t limit();
    void run() {
      const bool fits = 300000 <= limit();
      if (fits) pooled<<<1, 64, 300000>>>(); // => 1, 64, 300000
    }`,
  );

  evaluates(
    'forgets a host variable whose address a kernel is given',
    `
    struct Args { int *count; };
    __global__ void tally(Args args) { *args.count = 4; }
    void run() {
      int count = 0;
      tally<<<1, 1>>>(Args{&count}); // => 1, 1
      k<<<count, 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'still finds a fault after an allocation of that size is tested for null',
    `
    int main() {
      const int n = 1 << 24;
      float *host = (float *)malloc(n * sizeof(float));
      if (host == NULL) exit(1);
      k<<<dim3(1, n / 64), 64>>>(); // => 1x262144, 64 ! grid-dim
    }`,
  );

  evaluates(
    "takes a null guard's zero for no size",
    `
    struct Tensor { long rows; };
    void run(const Tensor *t) {
      const long rows = t ? t->rows : 0;
      k<<<rows * 2, 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'knows the size that an assertion and an else leave',
    `
    void run(int width) {
      assert(width == 64 || width == 128);
      if (width == 64) k<<<1, width>>>(); // => 1, 64
      else k<<<2, width>>>(); // => 2, 128
    }`,
  );

  evaluates(
    'lists no placeholder that a constructor leaves in a member',
    `
    struct Plan { int threads = 0; Plan(int kind) { if (kind == 1) threads = 64; } };
    void run(int kind) {
      k<<<1, Plan(kind).threads>>>(); // => 1, 64
    }`,
  );
});
