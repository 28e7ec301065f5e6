import { evaluates } from './support';

// Each answer is what g++ prints.

describe('which declaration a name finds', () => {
  evaluates(
    'a using-directive hides nothing that is nearer than the namespace around both',
    `
    namespace tuning { constexpr int threads = 2048, rows = 7; int blocks(int) { return 1; } }
    int blocks(long) { return 2; }
    namespace app {
      constexpr int threads = 64;
      void inNamespace() { using namespace tuning; k<<<rows, threads>>>(); } // => 7, 64
    }
    struct Plan {
      static constexpr int threads = 32;
      void inClass() { using namespace tuning; k<<<1, threads>>>(); } // => 1, 32
    };
    void inBlock() {
      const int threads = 128;
      { using namespace tuning; k<<<1, threads>>>(); } // => 1, 128
      { using namespace tuning; k<<<blocks(1), blocks(1L)>>>(); } // => 1, 2
    }`,
  );

  evaluates(
    'a namespace that is opened and used again and again is one namespace',
    `
    namespace lib { inline namespace v2 { int threads(int) { return 64; } } }
    namespace lib { inline namespace v2 { int threads(long) { return 128; } } }
    using namespace lib; using namespace lib;
    void run() { k<<<threads(1), lib::threads(1L)>>>(); } // => 64, 128`,
  );

  evaluates(
    'what a namespace declares later hides nothing before it',
    `
    enum { threads = 64 }; typedef char Item; struct Tile { char bytes[3]; }; int blocks() { return 5; }
    constexpr int rows = 6; namespace other { constexpr int rows = 9; }
    namespace app {
      void before() {
        k<<<blocks(), threads, sizeof(Item) + sizeof(Tile) + rows>>>(); // => 5, 64, 10
      }
      enum { threads = 512 }; typedef long Item; struct Tile { char bytes[30]; }; int blocks() { return 50; }
      using other::rows;
      void after() {
        k<<<blocks(), threads, sizeof(Item) + sizeof(Tile) + rows>>>(); // => 50, 512, 47
      }
    }`,
  );

  evaluates(
    'a using-declaration in a class brings in the member of that base',
    `
    constexpr int rows = 2048;
    struct Wide { static constexpr int threads = 2048; int pick(int) { return 1; } int pick(char) { return 2048; } };
    struct Slim { static constexpr int threads = 64; };
    struct Both : Wide, Slim {
      using Slim::threads; using Wide::pick;
      int pick(long) { return 2; } int pick(char) { return 3; }
    };
    template <int N> struct Rows { static constexpr int rows = N; };
    template <int N> struct Tile : Rows<N> { using Rows<N>::rows; static int get() { return rows; } };
    void run() {
      Both both;
      k<<<Both::threads, Tile<8>::get()>>>(); // => 64, 8
      k<<<both.pick(1), both.pick(1L), both.pick('a')>>>(); // => 1, 2, 3
    }`,
  );

  evaluates(
    'a call looks in the namespaces of bases and template arguments, unless its name is in parentheses',
    `
    template <class T> struct Box {};
    namespace tiles { struct Tile {}; int threads(Tile) { return 64; } int threads(Box<Tile>) { return 96; } }
    struct Square : tiles::Tile {}; int threads(...) { return 512; }
    void run() {
      k<<<threads(Square()), threads(Box<tiles::Tile>())>>>(); // => 64, 96
      k<<<threads(tiles::Tile()), (threads)(tiles::Tile())>>>(); // => 64, 512
    }`,
  );

  evaluates(
    'one base hides the member of a virtual base for the others too',
    `
    struct Top { int threads() { return 2048; } };
    struct Left : virtual Top {}; struct Right : virtual Top { int threads() { return 64; } };
    struct Both : Left, Right {};
    void run() { k<<<Left().threads(), Both().threads()>>>(); } // => 2048, 64`,
  );

  const diamond = (_, i) =>
    `struct L${i} : virtual D${i} {}; struct R${i} : virtual D${i} {}; struct D${i + 1} : L${i}, R${i} {};`;
  evaluates(
    'forty diamonds of bases end, and hide no fault',
    `
    struct D0 { static constexpr int n = 64; }; ${Array.from({ length: 40 }, diamond).join(' ')}
    int threads(D40 *) { return 32; }
    void run(D40 *object) {
      k<<<(int)D40::n, threads(object), D3::n>>>(); // => ~64, 32, 64
      k<<<1, dim3(64, 32)>>>(); // => 1, 64x32 ! block-threads
    }`,
  );

  evaluates(
    'an extern declaration in a block names the global again',
    `
    int threads = 64;
    void run() { int threads = 2048; { extern int threads; k<<<1, threads>>>(); } } // => 1, ~64`,
  );

  evaluates(
    'empty angle brackets ask for the template',
    `
    int threads(int) { return 2048; } template <class T> int threads(T) { return 64; }
    void run() { k<<<threads(1), threads<>(1)>>>(); } // => 2048, 64`,
  );
});

describe('members that are defined outside their class', () => {
  evaluates(
    'a nested class belongs to its owner alone',
    `
    struct Impl { static constexpr int threads = 32; };
    struct Slim { struct Impl; enum class Rows : int; static int threads(); }; struct Wide { struct Impl; };
    struct Slim::Impl { static constexpr int threads = 64; static int blocks(); };
    struct Wide::Impl { static constexpr int threads = 2048; };
    enum class Slim::Rows : int { most = 7 };
    int Slim::threads() { return Impl::threads; } int Slim::Impl::blocks() { return 4; }
    template <class T> struct Box { struct Lid; };
    template <class U> struct Box<U>::Lid { static constexpr int size = sizeof(U); };
    void run() {
      k<<<Wide::Impl::threads, Slim::threads(), Impl::threads>>>(); // => 2048, 64, 32
      k<<<Slim::Impl::blocks(), (int)Slim::Rows::most, Box<long>::Lid::size>>>(); // => 4, 7, 8
    }`,
  );

  evaluates(
    'the launches of such a class are checked',
    `
    class Engine { struct Impl; static constexpr int threads = 2048; }; template <class T> struct Box { struct Lid; };
    struct Engine::Impl {
      Impl() { k<<<1, 32>>>(); } // => 1, 32
      void step() { k<<<1, threads>>>(); } // => 1, 2048 ! block-threads block-dim
      void finish();
    };
    void Engine::Impl::finish() { k<<<2, 64>>>(); } // => 2, 64
    template <class T> struct Box<T>::Lid { void open() { k<<<3, 96>>>(); } }; // => 3, 96`,
  );

  evaluates(
    'a specialised member takes the place of the general one',
    `
    struct Host { template <class T> struct Tile { static constexpr int v = 1; }; };
    template <> struct Host::Tile<int> { static constexpr int v = 2; };
    template <class T> struct Host::Tile<T *> { static constexpr int v = 3; };
    template <class T> struct Box {
      struct Lid { static constexpr int v = 1; }; template <class U> struct Item { static constexpr int v = 1; };
    };
    template <> struct Box<long>::Lid { static constexpr int v = 2; };
    template <> template <> struct Box<int>::Item<char> { static constexpr int v = 3; };
    template <int N> struct Plan { static const int rows; static int get(); };
    template <> const int Plan<1>::rows = 11; template <int N> const int Plan<N>::rows = N;
    template <> int Plan<1>::get() { return 12; } template <int N> int Plan<N>::get() { return N; }
    void run() {
      k<<<Host::Tile<char>::v, Host::Tile<int>::v, Host::Tile<int *>::v>>>(); // => 1, 2, 3
      k<<<Box<int>::Lid::v, Box<long>::Lid::v>>>(); // => 1, 2
      k<<<Box<int>::Item<char>::v, Box<long>::Item<char>::v>>>(); // => 3, 1
      k<<<Plan<1>::rows, Plan<3>::rows>>>(); // => 11, 3
      k<<<Plan<1>::get(), Plan<3>::get()>>>(); // => 12, 3
    }`,
  );

  evaluates(
    'lets using enum hide an outer name',
    `
    constexpr int kWide = 2048; enum class Width { kWide = 64 };
    void run() { using enum Width; k<<<1, int(kWide)>>>(); } // => 1, 64`,
  );

  evaluates(
    'looks past variables and functions for the name before a ::',
    `
    namespace tile { constexpr int side = 64; }
    struct Config { static constexpr int threads = 96; };
    void byParameters(int tile, int Config) { k<<<tile::side, Config::threads>>>(); } // => 64, 96
    namespace app {
      void tile() { k<<<1, dim3(tile::side, 32)>>>(); } // => 1, 64x32 ! block-threads
      struct Pass { int tile; void run() { k<<<1, tile::side>>>(); } }; // => 1, 64
    }`,
  );
});
