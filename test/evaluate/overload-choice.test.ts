import { evaluates } from './support';

// Each answer is what g++ prints.

describe('which function a call means', () => {
  evaluates(
    'a base class is called as the base, through a copy, a reference or its own method',
    `
    struct Base { int plain() const { return 64; } virtual int own() const { return 96; } int viaThis() const { return this->plain(); } };
    struct Derived : Base { int plain() const { return 2048; } int own() const override { return 128; } int viaBase() const { return Base::own(); } };
    int sliced(Base base) { return base.own(); }
    void run() {
      Derived derived; const Base &view = derived;
      k<<<view.plain(), view.own()>>>(); // => 64, 128
      k<<<sliced(derived), derived.viaThis()>>>(); // => 96, 64
      k<<<1, derived.viaBase(), derived.Base::plain()>>>(); // => 1, 96, ~64
    }`,
  );

  evaluates(
    'a virtual call takes the default arguments of the class that it names',
    `
    struct Base { virtual int threads(int n = 64) const { return n; } };
    struct Derived : Base { int threads(int n = 2048) const override { return n; } };
    void run() {
      Derived derived; const Base &view = derived;
      k<<<view.threads(3), view.threads()>>>(); // => 3, ~64
    }`,
  );

  evaluates(
    'the namespace of an argument adds to the functions in sight',
    `
    namespace tiles { struct Tile {}; int threads(Tile) { return 64; } }
    template <class T> int threads(T) { return 2048; }
    void run() {
      k<<<threads(1), threads(tiles::Tile{})>>>(); // => 2048, 64
      k<<< ::threads(tiles::Tile{}), 1>>>(); // => 2048, 1
    }`,
  );

  evaluates(
    'a variable, a constant and a temporary bind different references',
    `
    int bound(int &) { return 1; } int bound(const int &) { return 2; } int bound(int &&) { return 3; }
    void run() {
      int variable = 0; const int fixed = variable;
      k<<<bound(variable), bound(fixed)>>>(); // => 1, ~2
      k<<<bound(4), bound(std::move(variable))>>>(); // => ~3, ~3
    }`,
  );

  evaluates(
    'a constraint that is not decided chooses nothing',
    `
    template <class T> requires (sizeof(T) > 4) int constrained(T) { return 2048; } int constrained(...) { return 64; }
    template <class T> auto probed(T t) -> decltype(t.size()) { return 2048; } int probed(...) { return 64; }
    void run() {
      k<<<int(constrained(1)), int(probed(1))>>>(); // => ~64, ~64
    }`,
  );

  evaluates(
    'a specialisation matches only as many arguments as it has, defaults included',
    `
    template <class... T> struct Many { static const int n = 64; }; template <class T> struct Many<T> { static const int n = 2048; };
    template <class T, int N = 1> struct Padded { static const int n = 64; }; template <> struct Padded<int> { static const int n = 2048; };
    void run() {
      k<<<Many<int>::n, (Many<int, int>::n)>>>(); // => 2048, 64
      k<<<Padded<int>::n, (Padded<int, 2>::n)>>>(); // => 2048, 64
    }`,
  );

  evaluates(
    'a tag chooses among overloads',
    `
    template <class T> int threads(const T *) { return 256; }
    int threads(const double *) { return 128; }
    int lanes(std::true_type) { return 4; } int lanes(std::false_type) { return 1; }
    void run(const float *f, const double *d) {
      k<<<threads(f), threads(d)>>>(); // => 256, 128
      k<<<lanes(std::true_type{}), lanes(std::is_integral<float>{})>>>(); // => 4, 1
    }`,
  );

  evaluates(
    'a narrow enumeration does not prefer int to its underlying type',
    `
    enum Kind : unsigned char { plain }; int threads(int) { return 2048; } int threads(unsigned char) { return 64; }
    void run() { k<<<1, (int)threads(plain)>>>(); } // => 1, ~64`,
  );

  evaluates(
    'gives up on a signature that calls its own name, and still checks the rest',
    `
    template <int N> struct Int { static constexpr int value = N; };
    constexpr int depth(int) { return 0; }
    template <class T, std::enable_if_t<depth(T::value) == 0, int> = 0> constexpr int depth(T) { return 1; }
    template <class T, std::enable_if_t<(depth(T{}) > 0), int> = 0> constexpr int depth(T, int = 0) { return 2; }
    void run(int n) {
      k<<<depth(Int<4>{}, 0), 64>>>(); // => live
      k<<<1, dim3(33, 32)>>>(); // => 1, 33x32 ! block-threads
    }`,
  );
});
