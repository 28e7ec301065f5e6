import assert from 'node:assert/strict';
import { check, launchesOf } from '../support/check';
import { evaluates } from './support';

// Each known answer is what g++ prints.

const SAME = 'template <class A, class B> constexpr int same = std::is_same<A, B>::value ? 2 : 1;';
const SIZE = 'template <class T> struct Size { static constexpr int value = sizeof(T); };';

describe('which instantiations are the same', () => {
  evaluates(
    'a template as an argument is the same by any spelling, and no other is',
    `${SAME}
    namespace wide { template <class T> struct Tile { static constexpr int threads = 2048; }; }
    namespace slim { template <class T> struct Tile { static constexpr int threads = 64; }; }
    template <template <class> class P> struct Plan { static constexpr int threads = P<int>::threads; };
    template <template <class> class P> struct Outer { using Inner = Plan<P>; };
    namespace wide { using Own = Plan<Tile>; } namespace slim { using Own = Plan<Tile>; }
    template <template <class> class P> struct Rank { static constexpr int value = 1; };
    template <> struct Rank<wide::Tile> { static constexpr int value = 2; };
    template <template <class> class P> int rank() { return Rank<P>::value; }
    template <class T> struct Self { static constexpr int threads = 9; using Own = Plan<Self>; };
    void run() {
      k<<<Outer<wide::Tile>::Inner::threads, Outer<slim::Tile>::Inner::threads>>>(); // => 2048, 64
      k<<<wide::Own::threads, slim::Own::threads>>>(); // => 2048, 64
      k<<<(same<Outer<wide::Tile>::Inner, wide::Own>), (same<wide::Own, slim::Own>)>>>(); // => 2, 1
      k<<<rank<wide::Tile>(), rank<slim::Tile>()>>>(); // => 2, 1
      k<<<(same<Self<int>::Own, Plan<Self>>), Self<int>::Own::threads>>>(); // => 2, 9
    }`,
  );

  evaluates(
    'functions of one name are different arguments',
    `
    namespace wide { int threads() { return 2048; } } namespace slim { int threads() { return 64; } }
    template <int N> struct Fixed { static int threads() { return N; } };
    template <int (*F)()> struct Call { static int get() { return F(); } };
    template <int (*F)()> struct Relay { static int get() { return Call<F>::get(); } };
    void run() {
      k<<<Call<wide::threads>::get(), Relay<&slim::threads>::get()>>>(); // => 2048, 64
      k<<<Call<Fixed<5>::threads>::get(), Call<Fixed<6>::threads>::get()>>>(); // => 5, 6
    }`,
  );

  evaluates(
    'local types of one name are different types',
    `${SIZE}
    struct Tile { char bytes[3]; };
    int wide() { struct Tile { char bytes[2048]; }; return Size<Tile>::value; }
    int slim() { struct Tile { char bytes[64]; }; return Size<Tile>::value; }
    template <int N> int sized() { struct Tile { char bytes[N]; }; return Size<Tile>::value; }
    int small() { enum class Kind : char { one }; return Size<Kind>::value; }
    int large() { enum class Kind : long { one }; return Size<Kind>::value; }
    void run() {
      k<<<wide(), slim(), Size<Tile>::value>>>(); // => 2048, 64, 3
      k<<<sized<4>(), sized<6>()>>>(); // => 4, 6
      k<<<small(), large()>>>(); // => 1, 8
    }`,
  );

  evaluates(
    'each use of a macro makes its own unnamed class',
    `${SIZE}
    #define TYPE(name, n) typedef struct { char bytes[n]; } name;
    #define OBJECT(name, n) struct { char bytes[n]; } name;
    TYPE(Wide, 2048) TYPE(Slim, 64) OBJECT(wide, 2048) OBJECT(slim, 64)
    void run() {
      k<<<Size<Wide>::value, Size<Slim>::value>>>(); // => 2048, 64
      k<<<Size<decltype(wide)>::value, Size<decltype(slim)>::value>>>(); // => 2048, 64
    }`,
  );

  evaluates(
    'the type of a constant counts for an auto parameter alone',
    `${SAME}
    template <auto V> struct Any { static constexpr int size = sizeof(V); };
    template <long V> struct Long {}; template <auto... V> struct Many {};
    template <auto V> struct Kind { static constexpr int value = 1; };
    template <> struct Kind<1L> { static constexpr int value = 2; };
    template <int N> struct Kind<N> { static constexpr int value = 3; };
    enum class Row { first }; enum class Column { first };
    void run() {
      k<<<Any<1>::size, Any<1L>::size, Any<true>::size>>>(); // => 4, 8, 1
      k<<<(same<Any<Row::first>, Any<Column::first>>), (same<Long<1>, Long<1L>>)>>>(); // => 1, 2
      k<<<(same<Many<1, 2>, Many<1L, 2>>), (same<Many<1, 2>, Many<1, 1 + 1>>)>>>(); // => 1, 2
      k<<<Kind<1u>::value, Kind<1L>::value, Kind<1>::value>>>(); // => 1, 2, 3
    }`,
  );

  evaluates(
    'arguments out of sight are the same only where they are spelled the same',
    `
    template <int N> struct Fixed { static constexpr int value = N; };
    template <class T> struct Of { static constexpr int value = T::value; };
    template <int N> constexpr int fixed = N;
    void run() {
      k<<<1, Fixed<ROWS>::value == Fixed<COLUMNS>::value ? 64 : 32>>>(); // => 1, 64 | 1, 32
      k<<<1, Of<Fixed<ROWS>>::value == Of<Fixed<COLUMNS>>::value ? 64 : 32>>>(); // => 1, 64 | 1, 32
      k<<<1, fixed<ROWS> == fixed<COLUMNS> ? 64 : 32>>>(); // => 1, 64 | 1, 32
      k<<<1, Fixed<ROWS>::value == Fixed<ROWS>::value ? 64 : 2048>>>(); // => 1, 64
    }`,
  );

  evaluates(
    'paths stay apart where only the instantiation of a lambda, or the namespace of a global, differs',
    `
    template <int N> auto giving() { return [] { return N; }; }
    namespace wide { const int threads = 512; } namespace slim { const int threads = 64; }
    void called(bool flag) {
      int (*threads)();
      if (flag) threads = giving<512>(); else threads = giving<64>();
      k<<<1, threads()>>>(); // => 1, 512 | 1, 64
    }
    void pointed(bool flag) {
      const int *threads;
      if (flag) threads = &wide::threads; else threads = &slim::threads;
      k<<<1, *threads>>>(); // => 1, 512 | 1, 64
    }`,
  );

  evaluates(
    'a pack that cannot be deduced is not taken to be empty',
    `
    template <size_t... I> int indices(std::index_sequence<I...>) { return sizeof...(I); }
    template <class... T> int pointers(T *...) { return sizeof...(T); }
    template <class... T> int values(T...) { return sizeof...(T); }
    template <class... T> int unnamed(int) { return sizeof...(T); }
    void run(int *a, float *b) {
      k<<<indices(std::make_index_sequence<4>()), pointers(a, b)>>>(); // => ~4, ~2
      k<<<values(a, b), values() + 1, unnamed(Unseen())>>>(); // => 2, 1, 0
    }`,
  );

  it('shows an instantiation by the names that its source has', () => {
    const report = check(`
      typedef struct { int x; } Point; namespace ops { __device__ int twice(int x) { return 2 * x; } }
      template <class T> __global__ void typed() {} template <auto V> __global__ void valued() {}
      void run() {
        struct Local {};
        typed<Point><<<1, 1>>>(); typed<Local><<<1, 1>>>(); valued<1L><<<1, 1>>>(); valued<ops::twice><<<1, 1>>>();
      }`);
    const names = launchesOf(report).map(({ configs }) => configs[0]!.kernel?.name);
    assert.deepEqual(names, ['typed<Point>', 'typed<Local>', 'valued<1>', 'valued<twice>']);
  });
});

describe('a member that is defined outside a partial specialisation', () => {
  evaluates(
    'is evaluated in that specialisation',
    `template <int Space, int A, int B> struct Config {};
    template <class C> struct Solver;
    template <int A, int B> struct Solver<Config<0, A, B>> { static const int THREADS = 32; void solve(); };
    template <int A, int B> struct Solver<Config<1, A, B>> { static const int THREADS = 2048; void solve(); };
    template <int X, int Y> void Solver<Config<0, X, Y>>::solve() { k<<<1, THREADS>>>(); } // => 1, 32
    template <int X, int Y> void Solver<Config<1, X, Y>>::solve() { k<<<1, THREADS>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );
});
