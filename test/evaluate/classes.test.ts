import { evaluates } from './support';

describe('classes', () => {
  evaluates(
    'runs constructors, delegation and member initialisers in declaration order',
    `
    class Grid {
      int threads_ = 128, blocks_;
     public:
      explicit Grid(int n) : Grid(n, 256) {}
      Grid(int n, int threads) : blocks_((n + threads_ - 1) / threads_), threads_(threads) {}
      int threads() const { return threads_; }
      int blocks() const;
    };
    int Grid::blocks() const { return this->blocks_; }
    int main() { Grid g(1000); k<<<g.blocks(), g.threads()>>>(); } // => 4, 256`,
  );

  evaluates(
    'launches from a method with the members of each object',
    `
    struct Stencil {
      dim3 block, grid;
      Stencil(int w, int h, int side) { block = dim3(side, side); grid = dim3(w / side, h / side); }
      void step() { k<<<grid, block>>>(); } // => 16x8, 16x16 | 4x2, 64x64 ! block-threads
    };
    int main() { Stencil a(256, 128, 16), b(256, 128, 64); a.step(); b.step(); }`,
  );

  evaluates(
    'dispatches a virtual call to the override',
    `
    struct Op { virtual ~Op() = default; virtual int threads() const { return 2048; }
      void run() { k<<<1, threads()>>>(); } }; // => 1, 128
    struct Small : Op { int threads() const override { return 128; } };
    int main() { Small s; Op &op = s; op.run(); }`,
  );

  evaluates(
    'follows a chain of setters, operators and a conversion to dim3',
    `
    struct Shape { unsigned x = 1, y = 1;
      Shape &wide(unsigned v) { x = v; return *this; } Shape &tall(unsigned v) { y = v; return *this; }
      Shape &operator/=(unsigned d) { x /= d; y /= d; return *this; }
      operator dim3() const { return {x, y}; } };
    dim3 operator/(dim3 a, dim3 b) { return dim3(a.x / b.x, a.y / b.y); }
    int main() {
      Shape s; s.wide(64).tall(32); s /= 2;
      k<<<dim3(640, 480) / s, s>>>(); // => 20x30, 32x16
    }`,
  );

  evaluates(
    'copies a struct by value and uses its own copy constructor',
    `
    struct Plan { int threads; };
    struct Half { int n; Half(int v) : n(v) {} Half(const Half &o) : n(o.n / 2) {} };
    void spoil(Plan p) { p.threads = 4096; }
    int main() {
      Plan a{128}, b = a; b.threads = 4096; spoil(a);
      k<<<1, a.threads>>>(); // => 1, 128
      Half x(2048); Half y = x;
      k<<<1, y.n>>>(); // => 1, ~1024
    }`,
  );

  evaluates(
    'reads designated initialisers, nested aggregates and vector types',
    `
    struct Tile { int m, n; }; struct Config { Tile tile; int warps = 4; int stages = 2; };
    int main() {
      constexpr Config c{.tile = {64, 32}, .stages = 3};
      const int2 size = make_int2(640, 480); uint3 block = {8, 4, 2};
      k<<<dim3(size.x / c.tile.m, size.y / c.tile.n, c.stages), c.warps * 32>>>(); // => 10x15x3, 128
      k<<<1, block>>>(); // => 1, 8x4x2
    }`,
  );

  evaluates(
    'narrows a bit-field and does not misread a union',
    `
    struct Packed { unsigned threads : 10; };
    union Pun { int whole; short half[2]; };
    int main() {
      Packed p; p.threads = 1024 + 64;
      k<<<1, p.threads>>>(); // => 1, ~64
      Pun u; u.whole = 0; u.half[0] = 128;
      k<<<1, u.whole>>>(); // => 1, ~128
    }`,
  );

  evaluates(
    'calls a functor and a static method',
    `
    struct DivUp { int by; int operator()(int n) const { return (n + by - 1) / by; } static int warp() { return 32; } };
    int main() { k<<<DivUp{128}(1000), DivUp::warp()>>>(); } // => 8, 32`,
  );

  evaluates(
    'runs an assignment operator and a converting constructor',
    `
    struct Threads { int n; Threads(int v = 32) : n(v > 1024 ? 1024 : v) {} Threads &operator=(int v) { n = v > 512 ? 512 : v; return *this; } operator int() const { return n; } };
    static void go(Threads t) { k<<<1, t.n>>>(); } // => 1, 1024
    int main() { go(4096); Threads t; t = 4096; k<<<1, (int)t>>>(); } // => 1, 512`,
  );

  evaluates(
    'reads const members that a constructor sets in a method with no visible caller',
    `
    class Blur { const int threads_ = 256; static const int kRows = 4; int free_ = 0;
     public:
      void set(int n) { free_ = n; }
      void run(int n) { k<<<kRows, threads_>>>(); } }; // => 4, 256`,
  );

  evaluates(
    'launches from an object on the heap',
    `
    struct Blur { int side; explicit Blur(int s) : side(s) {} void run() { k<<<1, dim3(side, side)>>>(); } }; // => 1, ~16x~16
    int main() { auto *a = new Blur(16); a->run(); delete a; }`,
  );

  evaluates(
    "keeps an object's sizes across its own launches and allocations",
    `
    struct Field { float *data; int n; dim3 block;
      Field(int n) : n(n), block(64, 32) { cudaMalloc(&data, n * sizeof(float)); cudaMemset(data, 0, n * 4); }
      ~Field() { cudaFree(data); }
      void step() { k<<<n / 2048, block>>>(); cudaDeviceSynchronize(); } }; // => 2, 64x32 ! block-threads
    int main() { Field f(4096); for (int i = 0; i < 100; i++) f.step(); }`,
  );

  evaluates(
    'a dynamic_cast may give null for an object that is there',
    `
    struct Layer { virtual ~Layer(); int width; }; struct Dense : Layer {}; struct Pool : Layer {};
    void run(Layer *layer) {
      if (dynamic_cast<Dense *>(layer)) k<<<1, 64>>>(); // => 1, 64
      else if (auto *pool = dynamic_cast<Pool *>(layer)) k<<<2, 64>>>(); // => 2, 64
      else if (dynamic_cast<Dense *>(layer)) k<<<3, 64>>>(); // => dead
    }
    void known() { Dense dense; Layer *layer = &dense; k<<<1, dynamic_cast<Dense *>(layer) ? 64 : 2048>>>(); } // => 1, 64
    void other() { Pool pool; Layer *layer = &pool; if (!dynamic_cast<Dense *>(layer)) k<<<1, 64>>>(); } // => 1, 64`,
  );
});
