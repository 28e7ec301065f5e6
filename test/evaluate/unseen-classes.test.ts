import { evaluates } from './support';

describe('classes that are out of sight', () => {
  evaluates(
    'forgets a variable in the braces that initialise one',
    `
    int rows = 0;
    void bind() { Option option{rows}; }
    void run() {
      int a = 0, b = 0, c = 0, table[2] = {0, 0};
      Option first{a}; Option second = {b}; auto third = Option{c}; View view{table};
      view.fill(64);
      k<<<dim3(a, b, c), dim3(table[0], rows)>>>(); // => ?x?x?, ?x?
    }`,
  );

  evaluates(
    'keeps a number that is copied, and what a container of the library is made of',
    `
    void run() {
      int n = 2048, m = 4;
      index_t copy = n;
      std::set<int> sizes{n, m};
      auto out = torch::empty({n, m});
      k<<<m, n>>>(); // => 4, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'forgets what one refers to when it is written or destroyed',
    `
    void run() {
      int a = 1, b = 1, c = 1;
      Option option{a}; a = 0; option.value = 64;
      k<<<1, a>>>(); // => 1, ?
      auto wrapped = std::ref(b); b = 0; wrapped.get() = 64;
      k<<<1, b>>>(); // => 1, ?
      { Restore restore(c); c = 0; }
      k<<<1, c>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'forgets a container behind a view',
    `
    void halve(std::span<int> sizes) { sizes[0] /= 2; }
    void run() {
      std::vector<int> a{2048}, b{2048}, c{2048}; int d[1] = {2048};
      std::span<int> first(a); first[0] = 64;
      std::span<int> second = b; second[0] = 64;
      halve(c);
      std::span third{d}; third[0] = 64;
      k<<<dim3(a[0], b[0]), dim3(c[0], d[0])>>>(); // => ?x?, ?x?
    }`,
  );

  evaluates(
    'forgets what the standard library takes by reference',
    `
    void run() {
      std::vector<int> sorted{2048, 64}, grown{1}, erased{2048, 64}; int a = 0, b = 0;
      std::sort(std::begin(sorted), std::end(sorted));
      std::fill_n(std::back_inserter(grown), 2, 1);
      std::erase(erased, 2048);
      std::invoke([](int &n) { n = 64; }, a);
      std::atomic_ref<int>(b).store(64);
      k<<<grown.size(), dim3(sorted[0], erased[0])>>>(); // => ?, ?x?
      k<<<a, b>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'forgets what is given to a method named like an accessor',
    `
    void run(Arguments args) { int threads = 0; args.get(threads); k<<<1, threads>>>(); } // => 1, ?`,
  );

  evaluates(
    'lets a base call an override, and write what its constructor is given',
    `
    struct Blur : Filter { int threads = 0; void configure() override { threads = 64; } int prepare() { initialise(); return threads; } };
    struct Size : Option { explicit Size(int &target) : Option(target) {} };
    void run() { Blur blur; int blocks = 0; Size size(blocks); k<<<blocks, blur.prepare()>>>(); } // => ?, ?`,
  );

  evaluates(
    'lets a macro in a namespace write a global',
    `
    static int threads = 0; namespace options { DEFINE_OPTION(threads); }
    void run() { k<<<1, threads>>>(); } // => 1, ?`,
  );
});
