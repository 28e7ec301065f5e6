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
    'writes through a pointer that a method or data() returns',
    `
    struct Plan { dim3 b{64, 64}; dim3 *block() { return &b; } dim3 &ref() { return b; } };
    void fill(int *);
    int main() {
      Plan p, q; p.block()->y = 2; auto &r = q.ref(); r.y = 4;
      k<<<1, p.b>>>(); // => 1, 64x2
      k<<<1, q.b>>>(); // => 1, 64x4
      std::array<int, 2> a{}; std::vector<int> v{0, 0}; fill(a.data()); fill(v.data());
      k<<<a[1], v[1]>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'writes to a vector or an array through its methods and iterators',
    `
    int main() {
      std::vector<int> a{0, 0}, b{0, 0}, c{0, 0}, d{64}, e{0}; std::array<int, 2> f{}, g{};
      a.back() = 2; b.at(0) = 3; *c.begin() = 4; e.swap(d); f.fill(8);
      for (auto it = g.begin(); it != g.end(); ++it) *it = 2;
      k<<<dim3(a[1], b[0], c[0]), dim3(e[0], f[1], g[1])>>>(); // => ~2x~3x~4, ~64x~8x~2
    }`,
  );

  evaluates(
    'writes to a base through a reference and a qualified call',
    `
    struct Base { int threads = 0; void init() { threads = 64; } }; struct Other { int blocks = 0; };
    struct Both : Other, Base { int threads_hint = 0; void init() { Base::init(); Other::blocks = 3; } };
    static void grow(Base &b) { b.threads *= 2; }
    int main() { Both x; x.init(); grow(x); k<<<x.blocks, x.threads>>>(); } // => 3, 128`,
  );

  evaluates(
    'slices an object that is passed by value',
    `
    struct Base { virtual int threads() const { return 128; } };
    struct Big : Base { int threads() const override { return 4096; } };
    static void go(Base b) { k<<<1, b.threads()>>>(); } // => 1, ~128
    int main() { go(Big{}); }`,
  );

  evaluates(
    'captures this in a lambda and assigns to *this',
    `
    struct Plan { int threads = 4096, blocks = 0;
      void fit() { auto cap = [this] { threads = 256; }; cap(); [=] { blocks = 2; }(); }
      void reset() { *this = Plan{64, 1}; } };
    int main() {
      Plan p; p.fit();
      k<<<p.blocks, p.threads>>>(); // => 2, 256
      Plan q; q.reset();
      k<<<q.blocks, q.threads>>>(); // => 1, 64
    }`,
  );

  evaluates(
    "tells a constructor's parameter from the member of its name",
    `
    struct Plan { int threads; int blocks; Plan(int threads, int blocks) : threads(threads / 4) { this->blocks = blocks; threads = 0; } };
    int main() { Plan p(4096, 2); k<<<p.blocks, p.threads>>>(); } // => 2, 1024`,
  );

  evaluates(
    'derives from dim3 and reads an anonymous union',
    `
    struct Block : dim3 { Block(int side) : dim3(side, side) {} };
    struct Extent { union { struct { int w, h; }; int v[2]; }; };
    int main() {
      k<<<1, Block(16)>>>(); // => 1, 16x16
      Extent e{}; e.v[0] = 4; e.v[1] = 32;
      k<<<e.w, e.h>>>(); // => ~4, ~32
    }`,
  );

  evaluates(
    'keeps a flag in a base that an unseen derived class may change',
    `
    class Layer { protected: int threads_ = 0; public: virtual void setup() = 0; void run() { threads_ = 0; setup(); k<<<1, threads_>>>(); } }; // => 1, ?`,
  );

  evaluates(
    'forgets a member across a hook that a derived class may override',
    `
    struct Layer { int threads; virtual void setup() {} void run() { threads = 0; setup(); k<<<1, threads>>>(); } }; // => 1, ?`,
  );
});
