import { evaluates } from './support';

// A statement that is left out must never leave a stale constant behind, nor drop a guard. The helpers are padded,
// since short ones are run whole.
const PADDING = 'printf("%d %d %d", 1, 2, 3); printf("%d %d %d", 4, 5, 6); printf("%d %d %d", 7, 8, 9);';

describe('code that does not name a size, yet writes it', () => {
  evaluates(
    'through a pointer, a reference and a copy of either',
    `int main() {
      int a = 2048, b = 2048, c = 2048, d = 2048;
      int *p = &a; int &r = b; int *q = &c; int *copy = q; int *e = &d; int **pp = &e;
      *p = 32; r = 64; copy[0] = 96; **pp = 128;
      k<<<1, a>>>(); // => 1, 32
      k<<<1, b>>>(); // => 1, 64
      k<<<1, c>>>(); // => 1, 96
      k<<<1, d>>>(); // => 1, 128
    }`,
  );

  evaluates(
    'through a pointer that is aimed at it later, or in an earlier iteration',
    `int main() {
      int other = 0, n = 2048; int *p = &other;
      for (int i = 0; i < 2; i++) { *p = 64; p = &n; }
      k<<<1, n>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'through a member, an element and a returned address',
    `struct Link { int *to; };
    int *same(int *p) { ${PADDING} return p; }
    int main() {
      int a = 2048, b = 2048, c = 2048;
      Link link; link.to = &a; *link.to = 32;
      k<<<1, a>>>(); // => 1, ~32
      int *table[2]; table[1] = &b; *table[1] = 64;
      k<<<1, b>>>(); // => 1, ~64
      *same(&c) = 96;
      k<<<1, c>>>(); // => 1, ~96
    }`,
  );

  evaluates(
    'through pointers to floats and to text',
    `struct View { float *data; char *bytes; };
    int main() {
      float scale = 64.0f, other = 64.0f; int n = 2048;
      float *p = &scale; p[0] = 1.0f;
      k<<<1, (int)(32 * scale)>>>(); // => 1, ~32
      View view; view.data = &other; view.data[0] = 2.0f;
      k<<<1, (int)(32 * other)>>>(); // => 1, ~64
      view.bytes = (char *)&n; view.bytes[1] = 1;
      k<<<1, n>>>(); // => 1, ~256
    }`,
  );

  evaluates(
    'through an address that a helper keeps',
    `struct Holder { int *kept; };
    void keep(Holder *holder, int *p) { ${PADDING} holder->kept = p; }
    void use(Holder *holder) { ${PADDING} *holder->kept = 64; }
    int main() {
      int n = 2048; Holder holder; keep(&holder, &n); use(&holder);
      k<<<1, n>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'through an address in a global',
    `int *kept;
    void use() { ${PADDING} *kept = 64; }
    int main() {
      int n = 1; kept = &n; n = 2048; use();
      k<<<1, n>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'as a global that a pointer with no known target may lead to, and the other way round',
    `static int threads; static int *kept = &threads;
    void aim(int *p) { kept = p; }
    int main() {
      threads = 2048; *kept = 64;
      k<<<1, threads>>>(); // => 1, ~64
      *kept = 2048; threads = 96;
      k<<<1, *kept>>>(); // => 1, ~96
    }`,
  );

  evaluates(
    'but not as a global whose address only a library was given',
    `static struct { int blocks; float *data; } job;
    int main() {
      job.blocks = 51; cudaMalloc((void **)&job.data, 4); cudaMemset(job.data, 0, 4);
      k<<<job.blocks, 64>>>(); // => 51, 64
    }`,
  );

  evaluates(
    'through an address that unseen code was given before',
    `int main() {
      int n; watch(&n); n = 2048; poll();
      k<<<1, n>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'through two parameters that lead to one variable',
    `void set(int *first, int *second) { ${PADDING} *first = 2048; *second = 64; }
    void launch(int *read, int *written) { ${PADDING} *written = 96;
      k<<<1, *read>>>(); // => 1, ~96
    }
    int main() {
      int n = 0, m = 2048; set(&n, &n);
      k<<<1, n>>>(); // => 1, ~64
      launch(&m, &m);
    }`,
  );

  evaluates(
    'through a parameter that leads to a member, a global or what another member points at',
    `struct Pair { int *first, *second; };
    struct Size { int n; void launch(int &other) { ${PADDING} other = 64;
      k<<<1, n>>>(); // => 1, ~64
    } };
    static int threads; static float scale;
    static void useGlobal(int *p) { ${PADDING} threads = 2048; *p = 96;
      k<<<1, threads>>>(); // => 1, ~96
    }
    static void useFloat(float *p) { ${PADDING} scale = 64; *p = 4;
      k<<<1, (int)(32 * scale)>>>(); // => 1, ~128
    }
    static void store(int *p) { ${PADDING} *p = 32; }
    static void usePair(Pair pair) { ${PADDING} store(pair.first);
      k<<<1, *pair.second>>>(); // => 1, ~32
    }
    int main() {
      Size size{2048}; size.launch(size.n);
      int n = 2048; usePair({&n, &n});
      useFloat(&scale); useGlobal(&threads);
    }`,
  );

  evaluates(
    'but not through a parameter that leads to another member',
    `struct Sizes { int grid, block; };
    static void launch(int *grid, int *block) { ${PADDING} *grid = 4;
      k<<<1, *block>>>(); // => 1, 64
    }
    int main() { Sizes sizes{1, 64}; launch(&sizes.grid, &sizes.block); }`,
  );

  evaluates(
    'through a lambda, a method and an overloaded operator',
    `struct Size { int n; void shrink() { ${PADDING} n = 64; } void operator/=(int by) { ${PADDING} n /= by; } };
    int main() {
      int n = 2048; auto shrink = [&] { n = 32; }; shrink();
      k<<<1, n>>>(); // => 1, 32
      Size a{2048}, b{2048}; a.shrink(); b /= 16;
      k<<<1, a.n>>>(); // => 1, 64
      k<<<1, b.n>>>(); // => 1, 128
    }`,
  );

  evaluates(
    'as a global, two calls down',
    `static int threads;
    void inner() { ${PADDING} threads = 64; }
    void outer() { ${PADDING} inner(); }
    int main() {
      threads = 2048; outer();
      k<<<1, threads>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'as the output of a helper that reads the command line',
    `void parse(int argc, char **argv, int *threads) { ${PADDING} *threads = atoi(argv[1]); }
    int main(int argc, char **argv) {
      int n = 2048; parse(argc, argv, &n);
      k<<<1, n>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'as bytes that run on from the member before it',
    `struct Sizes { int grid; int block; };
    int main() {
      Sizes sizes{1, 2048}; fread(&sizes.grid, 4, 2, stdin);
      k<<<1, sizes.block>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'after the launch, in a loop or before a jump back',
    `int main() {
      int n = 32;
      for (int i = 0; i < 2; i++) {
        k<<<1, n>>>(); // => 1, 32 | 1, 2048 ! block-threads block-dim
        n = 2048;
      }
      int m = 32;
    again:
      k<<<1, m>>>(); // => 1, ?
      m = 64;
      if (rand()) goto again;
    }`,
  );

  evaluates(
    'after one launch of a helper that is called again',
    `void step(int *n) { ${PADDING}
      k<<<1, *n>>>(); // => 1, 32 | 1, 64
      *n *= 2;
    }
    int main() { int n = 32; step(&n); step(&n); }`,
  );
});

describe('code that writes no size, yet decides about a launch', () => {
  evaluates(
    'a helper that ends the program over the size',
    `void require(int threads) { ${PADDING} if (threads > 1024) { printf("too many"); exit(1); } }
    int main() {
      int n = 2048; require(n);
      k<<<1, n>>>(); // => dead
    }`,
  );

  evaluates(
    'a helper that ends the program over what the size comes from',
    `void require(int side) { ${PADDING} if (side > 32) exit(1); }
    int main() {
      int side = 64; require(side);
      k<<<1, side * side>>>(); // => dead
    }`,
  );

  evaluates(
    'a return, a break and a continue on a known condition',
    `static void early(int mode) { ${PADDING} if (mode == 1) return;
      k<<<1, 2048>>>(); // => dead
    }
    int main() {
      early(1);
      int skip = 1;
      for (int i = 0; i < 2; i++) { if (skip) continue;
        k<<<1, 2048>>>(); // => dead
      }
      while (true) { if (skip) break;
        k<<<1, 2048>>>(); // => dead
      }
    }`,
  );

  evaluates(
    'an error check, which lets the launch run',
    `int main() {
      float *data; cudaError_t status = cudaMalloc(&data, 4);
      if (status != cudaSuccess) exit(1);
      k<<<1, 2048>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'an error check, both of whose arms end the program',
    `int main() {
      float *data;
      if (cudaMalloc(&data, 4) != cudaSuccess) exit(1); else exit(0);
      k<<<1, 2048>>>(); // => dead
    }`,
  );

  evaluates(
    'a helper that hands the kernel to unseen code',
    `void prepare() { ${PADDING} configure(pooled); }
    int main() {
      prepare();
      pooled<<<1, 32, 65536>>>(); // => 1, 32, 65536
    }`,
  );

  evaluates(
    'a remainder that is dealt with after the launch',
    `__global__ void fill(float *x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 0; }
    void whole(float *x, int n) {
      fill<<<n / 256, 256>>>(x, n); // => ?, 256
      int rest = n % 256; finish(x, rest);
    }
    void partial(float *x, int n) {
      fill<<<n / 256, 256>>>(x, n); // => ?, 256 ! grid-truncates
      finish(x, n);
    }`,
  );
});
