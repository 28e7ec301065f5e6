import { evaluates } from './support';

// Each answer is what g++ prints.

describe('which types are the same', () => {
  evaluates(
    'a const, a volatile or a kind of reference makes another type',
    `
    using Fixed = const float; typedef const float *View;
    void run() {
      k<<<1 + std::is_same_v<const int, int>, 1 + std::is_same_v<int &, int &&> >>>(); // => 1, 1
      k<<<1 + std::is_same_v<Fixed, float>, 1 + std::is_same_v<float *const, float *> >>>(); // => 1, 1
      k<<<1 + std::is_same_v<Fixed *, float *>, 1 + std::is_same_v<Fixed *, View> >>>(); // => 1, 2
      k<<<1, 1, (std::is_same_v<volatile int, int>)>>>(); // => 1, 1, ~0
    }`,
  );

  evaluates(
    'the traits of the standard library take qualifiers off',
    `
    template <class A, class B> constexpr int same = std::is_same<A, B>::value ? 2 : 1;
    void run() {
      k<<<(same<std::decay_t<const float &>, float>), (same<std::decay_t<float[3]>, float *>)>>>(); // => 2, 2
      k<<<(same<std::remove_reference_t<const float &>, float>), (same<std::remove_cvref_t<const float &>, float>)>>>(); // => 1, 2
      k<<<(same<typename std::remove_const<const int>::type, int>), (same<std::remove_cv_t<const int &>, int>)>>>(); // => 2, 1
      k<<<(same<std::remove_pointer_t<const float *>, const float>), (same<std::remove_pointer_t<int>, int>)>>>(); // => 2, 2
    }`,
  );

  evaluates(
    'deduction keeps the const of what a pointer or a reference leads to',
    `
    template <class T> int byPointer(T *) { return std::is_same<T, float>::value ? 2048 : 64; }
    template <class T> int byView(const T *) { return std::is_same<T, float>::value ? 64 : 2048; }
    template <class T> int byReference(T &) { return std::is_same<T, float>::value ? 2048 : 64; }
    template <class T> int byValue(T) { return std::is_same<T, float>::value ? 64 : 2048; }
    int overloaded(float *) { return 2048; } int overloaded(const float *) { return 64; }
    using Fixed = const float;
    void run(const float *view, Fixed *aliased, float *plain) {
      const float scale = 2, taps[] = {1, 2};
      k<<<byPointer(plain), byPointer(view)>>>(); // => 2048, 64
      k<<<byPointer(taps), byPointer(aliased)>>>(); // => 64, 64
      k<<<byView(view), byReference(scale)>>>(); // => 64, 64
      k<<<byValue(scale), overloaded(aliased)>>>(); // => 64, 64
      k<<<1, overloaded(taps)>>>(); // => 1, 64
    }`,
  );

  evaluates(
    'what a forwarding reference or decltype gives may be a reference until that is taken off',
    `
    template <class T> int exact(T &&) { return std::is_same<T, float>::value; }
    template <class T> int other(T &&) { return std::is_same<T, int>::value; }
    template <class T> int decayed(T &&) { return std::is_same<std::decay_t<T>, float>::value * sizeof(T); }
    void run(float *p, float f) {
      k<<<1, 1, exact(f)>>>(); // => 1, 1, ~0
      k<<<1 + other(f), decayed(f)>>>(); // => 1, 4
      k<<<1, 1, (std::is_same_v<decltype(*p), float>)>>>(); // => 1, 1, ~0
      k<<<(std::is_same_v<decltype(f), float>), (std::is_same_v<decltype(f + 1), float>)>>>(); // => 1, 1
      k<<<1, (std::is_same_v<std::remove_cv_t<std::remove_reference_t<decltype(*p)>>, float>)>>>(); // => 1, 1
    }`,
  );

  evaluates(
    'the narrowest specialisation that fits is chosen',
    `
    template <class T> struct Kind { static constexpr int value = 1; };
    template <> struct Kind<float> { static constexpr int value = 2; };
    template <class T> struct Kind<const T> { static constexpr int value = 3; };
    template <class T> struct Kind<T &> { static constexpr int value = 4; };
    template <class T> struct Kind<T *> { static constexpr int value = 5; };
    template <class T> struct Kind<const T *> { static constexpr int value = 6; };
    template <class A, class B> struct Kind<std::pair<A, B> *> { static constexpr int value = 7; };
    template <class A> struct Kind<std::pair<A, A> *> { static constexpr int value = 8; };
    void run() {
      k<<<dim3(Kind<int>::value, Kind<float>::value), dim3(Kind<const float>::value, Kind<float &>::value)>>>(); // => 1x2, 3x4
      k<<<Kind<float *>::value, Kind<const float *>::value>>>(); // => 5, 6
      k<<<(Kind<std::pair<int, char> *>::value), (Kind<std::pair<int, int> *>::value)>>>(); // => 7, 8
    }`,
  );
});

describe('names that a use cannot see', () => {
  evaluates(
    'a base that depends on a template parameter does not hide an outer name',
    `
    constexpr int kThreads = 64;
    struct Wide { static constexpr int kThreads = 2048; };
    template <class Base> struct Open : Base {
      void run() { k<<<this->kThreads, kThreads>>>(); } // => 2048, 64
    };
    template <class T> struct Closed : Wide { void run() { k<<<kThreads, 1>>>(); } }; // => 2048, 1
    int main() { Open<Wide>().run(); Closed<int>().run(); }`,
  );

  evaluates(
    'an overload that is declared after a call is not chosen',
    `
    int threads(double) { return 64; }
    void early() { k<<<1, threads(1)>>>(); } // => 1, 64
    int threads(int) { return 2048; }
    void late() { k<<<threads(1), 1>>>(); } // => 2048, 1`,
  );

  evaluates(
    'sizes that an attribute or the values of an enumeration decide',
    `
    struct Empty {}; struct Shared { [[no_unique_address]] Empty empty; int n; };
    typedef float Lanes __attribute__((vector_size(16))); typedef int Aligned __attribute__((aligned(16)));
    struct Padded { char c; Aligned n; };
    enum __attribute__((packed)) Packed { ONE = 1 }; enum Wide { HUGE_ONE = 1LL << 40 }; enum Plain { TWO = 2, FOUR = 1 << 2 };
    void run() {
      k<<<sizeof(Shared), sizeof(Lanes), sizeof(Padded)>>>(); // => ~4, ~16, ~32
      k<<<sizeof(Packed), sizeof(Wide), Wide(HUGE_ONE) >> 38>>>(); // => ~1, ~8, 4
      k<<<sizeof(Plain), 1>>>(); // => 4, 1
    }`,
  );
});
