import { evaluates } from './support';

// g++ agrees with every known size here.

describe('fold expressions', () => {
  evaluates(
    'group from the side of the pack, and start from the other operand',
    `
    template <int... N> int right() { return (N - ...); }
    template <int... N> int left() { return (... - N); }
    template <int... N> int rightFrom() { return (N - ... - 3); }
    template <int... N> int leftFrom() { return (1000 - ... - N); }
    template <class... T> size_t bytes() { return (sizeof(T) + ...); }
    template <class... A> int quotient(A... a) { return (a / ...); }
    int main() {
      k<<<right<100, 20, 5>(), left<100, 20, 5>()>>>(); // => 85, 75
      k<<<rightFrom<100, 20, 5>(), leftFrom<100, 20, 5>()>>>(); // => 82, 875
      k<<<rightFrom<>(), leftFrom<>()>>>(); // => 3, 1000
      k<<<bytes<int, double>(), quotient(100., 8., 3.)>>>(); // => 12, 37
    }`,
  );

  evaluates(
    'short-circuit, and apply no operator to one element',
    `
    template <int... N> int any() { return (N || ...); }
    template <int... N> int tested() { int count = 0; ((++count < N) && ...); return count; }
    template <int... N> int all() { return (N && ...); }
    int main() {
      k<<<any<256>(), any<0, 256>()>>>(); // => 256, 1
      k<<<tested<5, 5, 1, 5>(), 4 + all<>() + any<>()>>>(); // => 3, 5
    }`,
  );

  evaluates(
    'launch once for each element',
    `
    template <int T> void go() { k<<<1, T>>>(); } // => 1, 64 | 1, 2048 ! block-threads block-dim
    template <int... T> void called() { (go<T>(), ...); }
    template <int... T> void inLambda() { ([&] { k<<<1, T>>>(); }(), ...); } // => 1, 32 | 1, 96
    template <int... T, class F> bool pick(int n, F f) { return ((n == T ? (f(std::integral_constant<int, T>{}), true) : false) || ...); }
    void run(int n) {
      called<64, 2048>();
      inLambda<32, 96>();
      pick<64, 128>(n, [&](auto threads) { k<<<1, threads()>>>(); }); // => 1, 64 | 1, 128
    }`,
  );

  evaluates(
    'leave the packs that are expanded inside them whole',
    `
    int sum(int a, int b, int c) { return a + b + c; }
    template <int... N, class... A> int passed(A... a) { return (sum(N, a...) + ...); }
    template <int... N, class... A> int counted(A... a) { return ((N + sizeof...(a)) * ...); }
    int main() { k<<<passed<1, 2, 3>(10, 20), counted<1, 2, 3>(10, 20)>>>(); } // => 96, 60`,
  );

  evaluates(
    'write through references and operators, and forget a pack of copies that they write',
    `
    struct Total { int n = 0; Total &operator<<(int x) { n += x; return *this; } };
    template <class... A> void doubled(A &...a) { ((a *= 2), ...); }
    template <class... A> int copies(A... a) { ((a *= 2), ...); return (a + ...); }
    template <class... A> int total(A... a) { Total t; (t << ... << a); return t.n; }
    int main() {
      int x = 4, y = 8;
      doubled(x, y);
      k<<<x, y>>>(); // => 8, 16
      k<<<total(2, 3, 4), copies(1, 2, 3)>>>(); // => 9, ~12
    }`,
  );

  evaluates(
    'run any number of times over a pack of unknown length',
    `
    template <class... A> void open(A... a) {
      int changed = 2048, kept = 2048;
      ((changed /= 2, use(a)), ...);
      k<<<1, changed>>>(); // => 1, ?
      k<<<1, kept>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );
});
