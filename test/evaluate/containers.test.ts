import { evaluates } from './support';

const LONG = 'printf("so"); printf("that"); printf("it"); printf("is"); printf("sliced");';

describe('a vector that is filled with push_back', () => {
  evaluates(
    'holds the constants that were appended',
    `
    struct Case { const char *name; dim3 block; };
    void numbers() { std::vector<int> v; v.reserve(3); for (int t = 512; t <= 2048; t *= 2) v.push_back(t); for (int t : v) k<<<v.size(), t>>>(); } // => 3, 512 | 3, 1024 | 3, 2048 ! block-threads block-dim
    void shapes() { std::vector<dim3> v; v.push_back(dim3(8, 8)); v.emplace_back(64, 32).y = 2; for (auto &b : v) k<<<1, b>>>(); } // => 1, 8x8 | 1, 64x2
    void cases() { std::vector<Case> v{{"a", dim3(8)}}; v.push_back({"b", dim3(64, 32)}); for (auto &c : v) k<<<1, c.block>>>(); } // => 1, 8 | 1, 64x32 ! block-threads
    void add(std::vector<int> &v) { ${LONG} v.push_back(8); }
    void helped() { std::vector<int> v; add(v); v.push_back(16); k<<<v.size(), v[0]>>>(); } // => 2, 8`,
  );

  evaluates(
    'has no known size while nothing has been appended',
    `
    void never() { std::vector<int> v; k<<<1, v.size()>>>(); } // => 1, ?
    void perhaps(bool b) { std::vector<int> v; if (b) v.push_back(8); k<<<1, v.size()>>>(); } // => 1, 1 | 1, ?`,
  );

  evaluates(
    'is unknown once it may have been changed in another way',
    `
    void cleared() { std::vector<int> v; v.push_back(2048); v.clear(); v.push_back(8); k<<<1, v[0]>>>(); } // => 1, ~8
    void sorted() { std::vector<int> v; v.push_back(2048); v.push_back(8); std::sort(v.begin(), v.end()); k<<<1, v[0]>>>(); } // => 1, ~8
    void inserted(int *p) { std::vector<int> v; std::copy(p, p + 1, std::back_inserter(v)); v.push_back(2048); k<<<1, v[0]>>>(); } // => 1, ?
    void looped(int n) { std::vector<int> v; for (int i = 0; i < n; i++) v.push_back(8); v.push_back(2048); k<<<v.size(), v[0]>>>(); } // => ?, ?
    void many() { std::vector<int> v; for (int i = 0; i < 100; i++) v.push_back(8); k<<<v.size(), 1>>>(); } // => ~100, 1
    struct Odd { int t; Odd(int n) : t(n) {} Odd(const Odd &) : t(8) {} };
    void byHand() { std::vector<Odd> v; v.push_back(Odd(2048)); k<<<1, v[0].t>>>(); } // => 1, ~8
    void copied(int *d) { std::vector<int> v; v.push_back(0); cudaMemcpy(v.data(), d, 4, cudaMemcpyDeviceToHost); k<<<1, v[0]>>>(); } // => 1, ?`,
  );

  evaluates(
    'gives no error for a size that an unknown test let in',
    'void run() { std::vector<int> v; for (int t : {256, 2048}) if (fits(t)) v.push_back(t); for (int t : v) k<<<1, t>>>(); } // => live',
  );
});

describe('a container whose template arguments are left out', () => {
  evaluates(
    'takes them from its list',
    `
    constexpr std::array kSizes{64, 2048};
    void global() { for (int t : kSizes) k<<<kSizes.size(), t>>>(); } // => 2, 64 | 2, 2048 ! block-threads block-dim
    void shapes() { std::vector v = {dim3(8, 8), dim3(4)}; for (auto b : v) k<<<1, b>>>(); } // => 1, 8x8 | 1, 4
    void pair() { std::pair p{4, dim3(8, 2)}; k<<<p.first, p.second>>>(); } // => 4, 8x2`,
  );

  evaluates(
    'stays unknown where the list is no plain one, or the variable is a global',
    `
    std::array sizes{64, 2048};
    void shrink() { sizes.fill(8); }
    void global() { k<<<1, sizes[1]>>>(); } // => 1, ?x?x?
    void copy() { std::vector<int> a{8, 16}; std::vector b{a}; k<<<b.size(), 1>>>(); } // => ?, 1`,
  );
});

describe('two pointers into one array', () => {
  evaluates(
    'are compared by their positions',
    `
    void iterate() { std::vector<int> v{8, 2048}; for (std::vector<int>::iterator i = v.begin(); i != v.end(); ++i) k<<<1, *i>>>(); } // => 1, 8 | 1, 2048 ! block-threads block-dim
    void subtract() { int a[64]; int *end = a + 64, *start = &a[4]; k<<<end - start, end > start>>>(); } // => 60, 1`,
  );

  evaluates(
    'are not where they count other elements',
    `
    void bytes() { int a[64]; k<<<(char *)(a + 64) - (char *)a, 1>>>(); } // => ~256, 1
    void rows() { int a[4][8]; k<<<&a[1][0] - &a[0][0], (int *)&a[3] - (int *)&a[0]>>>(); } // => ~8, ~24`,
  );
});

describe('the object that make_unique or make_shared makes', () => {
  evaluates(
    'is followed like one that new makes',
    `
    struct Blur { int side; explicit Blur(int s) : side(s) {} void run(int n) { k<<<n, dim3(side, side)>>>(); } }; // => 3, 64x64 ! block-threads
    int main() { auto blur = std::make_unique<Blur>(64); blur->run(3); }`,
  );

  const WRITES = {
    get: 'p.get()->t = 8;',
    'a copy': 'std::shared_ptr<Tuning> q(p); q->t = 8;',
    reset: 'p.reset(new Tuning{8});',
    'a helper': 'shrink(p);',
    'a library': 'fread(p.get(), 4, 1, stdin);',
  };
  for (const [way, write] of Object.entries(WRITES))
    evaluates(
      `may be written through ${way}`,
      `
      struct Tuning { int t = 2048; };
      void shrink(std::shared_ptr<Tuning> p) { ${LONG} p->t = 8; }
      int main() { auto p = std::make_shared<Tuning>(); ${write} k<<<1, p->t>>>(); } // => 1, ~8`,
    );

  evaluates(
    'is not taken for its own class behind a pointer to its base',
    `
    struct Base { int t() { return 8; } }; struct Derived : Base { int t() { return 2048; } };
    int main() { std::unique_ptr<Base> p = std::make_unique<Derived>(); k<<<1, p->t()>>>(); } // => 1, ~8x~1x~1`,
  );
});
