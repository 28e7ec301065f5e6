import { evaluates } from './support';

describe('templates', () => {
  evaluates(
    'calls a lambda with template arguments',
    `
    template <class F> void select(int n, F &&f) { if (n > 4) f.template operator()<128>(); else std::forward<F>(f).template operator()<64>(); }
    void run(int n) {
      auto go = [&]<int X, int Y = 2>() { const dim3 block{X, Y}; k<<<1, block>>>(); }; // => 1, 32x2 | 1, 64x32 ! block-threads
      if (n) go.template operator()<32>();
      else go.operator()<64, 32>();
      select(n, [&]<int T>() { k<<<1, T>>>(); }); // => 1, 64 | 1, 128
      auto half = []<class T>(T x) { return x / 2; };
      k<<<half.operator()<int>(9.9) * 2, half.operator()<double>(9) * 2>>>(); // => 8, 9
    }`,
  );

  evaluates(
    'converts to the explicit elements of a pack, and deduces further ones',
    `
    template <class... T> int count(T...) { return sizeof...(T); }
    template <class... T> int sum(T... a) { return (a + ...); }
    int main() { k<<<count<int>(1, 2, 3), sum<int, int>(1.5, 2.5)>>>(); } // => 3, 3`,
  );

  evaluates(
    'deduces a length from an array, and a parameter that follows a pack',
    `
    template <class T, size_t N> constexpr size_t count(T (&)[N]) { return N; }
    template <int... N, class T> int counted(T unit) { return unit * sizeof...(N); }
    int main() {
      float taps[] = {1, 2, 3, 2, 1};
      k<<<count(taps) + std::size(taps), counted<7, 8, 9>(32)>>>(); // => 10, 96
    }`,
  );

  evaluates(
    'picks full and partial specialisations',
    `
    template <class T, int N = 1> struct Tune { static constexpr int threads = 256; };
    template <int N> struct Tune<double, N> { static constexpr int threads = 64 * N; };
    template <class T> struct Tune<T *, 1> { enum { threads = 32 }; };
    template <> struct Tune<char> { static const int threads = 2048; };
    int main() {
      k<<<Tune<float>::threads, Tune<double, 2>::threads>>>(); // => 256, 128
      k<<<Tune<int *>::threads, Tune<char>::threads>>>(); // => 32, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    "picks a function's and a member's explicit specialisation",
    `
    template <class T> int threads() { return 2048; }
    template <> int threads<float>() { return 256; }
    template <class T> struct Op { static int blocks() { return 0; } };
    template <> int Op<float>::blocks() { return 4; }
    int main() { k<<<Op<float>::blocks(), threads<float>()>>>(); } // => 4, 256`,
  );

  evaluates(
    'does not use the primary for a specialisation that is only declared',
    `
    template <class T> int threads() { return 0; }
    template <> int threads<float>();
    int main() { k<<<1, threads<float>()>>>(); } // => 1, ?`,
  );

  evaluates(
    'does not use the primary for an unknown type',
    `
    #include "types.h"
    template <class T> struct Tune { static constexpr int threads = 0; };
    template <> struct Tune<float> { static constexpr int threads = 256; };
    void run() { k<<<1, Tune<real_t>::threads>>>(); } // => 1, ?x?x?
    template <class T> void any() { k<<<1, Tune<T>::threads>>>(); } // => 1, ?x?x?`,
  );

  evaluates(
    'evaluates variable templates, aliases and standard traits',
    `
    template <class T> constexpr int kPack = 16 / sizeof(T);
    template <> constexpr int kPack<bool> = 1;
    template <class T> using Acc = std::conditional_t<std::is_same_v<T, __half>, float, T>;
    template <class T> void run() {
      pooled<<<kPack<T>, std::is_floating_point<T>::value ? 128 : 64, 32 * sizeof(Acc<T>)>>>(); // => 8, 64, 128 | 2, 128, 256 | 1, 64, 32
    }
    int main() { run<__half>(); run<double>(); run<bool>(); }`,
  );

  evaluates(
    'chooses by enable_if',
    `
    template <class T> typename std::enable_if<(sizeof(T) > 4), int>::type threads() { return 128; }
    template <class T> typename std::enable_if<(sizeof(T) <= 4), int>::type threads() { return 512; }
    template <int N, std::enable_if_t<(N > 1024), int> = 0> void go() { k<<<N / 1024, 1024>>>(); } // => 4, 1024
    template <int N, std::enable_if_t<(N <= 1024), int> = 0> void go() { k<<<1, N>>>(); } // => 1, 64
    int main() {
      k<<<threads<double>(), threads<float>()>>>(); // => 128, 512
      go<4096>(); go<64>();
    }`,
  );

  evaluates(
    "evaluates explicit instantiations and a class template's out-of-line method",
    `
    template <class T, int Side> struct Layer { void forward(int n); };
    template <class T, int Side> void Layer<T, Side>::forward(int n) { k<<<n, dim3(Side, Side)>>>(); } // => ?, 16x16 | ?, 64x64 ! block-threads
    template struct Layer<float, 16>;
    template class Layer<double, 64>;
    template <int N> void go(float *) { k<<<1, N>>>(); } // => 1, 96
    template void go<96>(float *);`,
  );

  evaluates(
    'follows recursion over a template argument',
    `
    template <int N> struct Pow2 { static constexpr int value = 2 * Pow2<N - 1>::value; };
    template <> struct Pow2<0> { static constexpr int value = 1; };
    template <int T> void fit(int n) {
      if constexpr (T > 32) if (n <= T / 2) return fit<T / 2>(n);
      k<<<Pow2<3>::value, T>>>(); // => 8, 128
    }
    int main() { fit<2048>(100); }`,
  );

  evaluates(
    "follows CRTP and a policy's nested types",
    `
    template <class D> struct Runner { void run() { k<<<static_cast<D *>(this)->blocks(), D::Shape::kThreads>>>(); } }; // => 9, 192
    struct Mine : Runner<Mine> { struct Shape { static constexpr int kThreads = 192; }; int blocks() { return 9; } };
    int main() { Mine m; m.run(); }`,
  );

  evaluates(
    'dispatches through integral_constant and a generic lambda',
    `
    template <class F> void with_size(int n, F &&f) {
      if (n <= 128) f(std::integral_constant<int, 128>{}); else f(std::integral_constant<int, 512>{});
    }
    void run(int n) { with_size(n, [&](auto size) { k<<<decltype(size)::value / 64, size()>>>(); }); } // => 2, 128 | 8, 512`,
  );

  evaluates(
    'peels a pack by recursion',
    `
    template <int T> void go() { k<<<1, T>>>(); } // => 1, 64 | 1, 128
    template <int T, int U, int... R> void go() { go<T>(); go<U, R...>(); }
    int main() { go<64, 128>(); }`,
  );

  evaluates(
    'reads a template template parameter and a member template',
    `
    template <class T> struct Wide { static constexpr int lanes = 128 / sizeof(T); template <int N> static constexpr int times() { return N * lanes; } };
    template <template <class> class P, class T> void go() { k<<<P<T>::lanes, P<T>::template times<4>()>>>(); } // => 32, 128
    int main() { go<Wide, float>(); }`,
  );

  evaluates(
    'deduces arguments from a class template and decltype',
    `
    template <class T, int R, int C = R * 2> struct Tile { using value_type = T; static constexpr int size = R * C; };
    template <class T, int R, int C> void go(const Tile<T, R, C> &t) {
      using U = typename std::decay_t<decltype(t)>::value_type;
      pooled<<<1, dim3(C, R), t.size * sizeof(U)>>>(); // => 1, 16x8, 1024
    }
    int main() { go(Tile<double, 8>{}); }`,
  );

  evaluates(
    'inherits traits from a dependent base and reads an enum argument',
    `
    enum class Mode { Fast, Exact };
    template <int W> struct Base { static constexpr int kWarps = W; };
    template <Mode M, class B = Base<M == Mode::Fast ? 8 : 2>> struct Traits : B { static constexpr int kThreads = B::kWarps * 32; };
    int main() { k<<<Traits<Mode::Exact>::kWarps, Traits<Mode::Fast>::kThreads>>>(); } // => 2, 256`,
  );

  evaluates(
    "deduces from the name of a method's own class template",
    `
    template <int N> struct Tile {
      Tile() {}
      template <int M> int with(const Tile<M> &) const { return N * M; }
    };
    template <int N> struct Plain { template <int M> int with(Plain<M>) const; };
    template <int N> template <int M> int Plain<N>::with(Plain<M>) const { return N * M; }
    int main() { Tile<4> a; Tile<8> b; k<<<a.with(b), Plain<2>().with(Plain<32>())>>>(); } // => 32, 64`,
  );

  evaluates(
    'keeps the arguments of a template that a recursive launcher calls',
    `
    template <int W> void go(int n) { k<<<(n + W - 1) / W, W>>>(); } // => ?, 64 | ?, 192
    void levels(int n, int left) { if (n > 960) go<192>(n); else go<64>(n); if (left > 1) levels(n / 2, left - 1); }
    void tail(int t) { k<<<1, t>>>(); } // => 1, 128
    void deeper(int depth, int n) { if (depth == 0) { if (n > 1) deeper(1, n / 2); return; } tail(128); }
    int main(int count, char **) { deeper(0, count); }`,
  );
});
