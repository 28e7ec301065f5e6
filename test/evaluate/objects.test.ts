import { evaluates } from './support';

describe('writes to objects', () => {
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
    "keeps a member apart from the base's member that it hides",
    `
    struct Base { int threads = 128; int get() const { return threads; } };
    struct Derived : Base { int threads = 4096; };
    int main() { Derived d; k<<<1, d.get()>>>(); } // => 1, ~128`,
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
    'builds from a factory, a move and an initialiser list',
    `
    struct Shape { int rank, first; Shape(std::initializer_list<int> d) : rank(d.size()), first(*d.begin()) {} Shape(int a, int b) : rank(0), first(0) {} };
    struct Plan { int t; static Plan make(int n) { Plan p; p.t = n / 2; return p; } };
    int main() {
      Plan a = Plan::make(512), b = std::move(a); Shape s{64, 8};
      k<<<1, b.t>>>(); // => 1, 256
      k<<<s.rank, s.first>>>(); // => ~2, ~64
    }`,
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
    "follows a smart pointer of the program's own",
    `
    struct Plan { int threads = 0; };
    struct Handle { Plan *p; Plan *operator->() { return p; } Plan &operator*() { return *p; } };
    int main() { Plan a, b; Handle h{&a}, g{&b}; h->threads = 4; (*g).threads = 64; k<<<a.threads, b.threads>>>(); } // => ~4, ~64`,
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
