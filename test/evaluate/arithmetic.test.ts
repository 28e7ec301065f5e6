import { evaluates } from './support';

describe('arithmetic and layout', () => {
  evaluates(
    'wraps and promotes narrow integers',
    `
    int main() {
      unsigned char a = 200, b = 100; uint8_t c = a + b; short s = 70000; char ch = 200;
      k<<<a + b, c>>>(); // => 300, 44
      k<<<s, -ch>>>(); // => 4464, 56
      k<<<(-1 < 1u) ? 1 : 2, -7 / 2 + -7 % 4 + 38>>>(); // => 2, 32
    }`,
  );

  evaluates(
    'narrows a 64-bit count into dim3',
    `
    int main() {
      size_t n = 1ull << 40;
      k<<<n / 256, 256>>>(); // => 0, 256 ! zero-dim
      k<<<n / 512, 512>>>(); // => 2147483648, 512 ! grid-dim
      int negative = -1;
      k<<<negative, 32>>>(); // => 4294967295, 32 ! grid-dim
    }`,
  );

  evaluates(
    'rounds floats in their own precision',
    `
    int main() {
      const int n = 16777217;
      k<<<(int)ceilf(n / 256.f), 256>>>(); // => 65536, 256
      k<<<(int)std::ceil(n / 256.), 256>>>(); // => 65537, 256
      k<<<std::ceil(float(n) / 256), lround(31.5)>>>(); // => 65536, 32
      int m = 1e6; m *= 0.001;
      k<<<m, (int)log2(1024) + abs(-22)>>>(); // => 1000, 32
    }`,
  );

  evaluates(
    'takes an array parameter for a pointer and sizes elements through pointers',
    `
    static void go(float data[256], double *p, int (&r)[5]) { k<<<dim3(sizeof data, sizeof r), sizeof(*p) * sizeof p[0]>>>(); } // => 8x20, 64
    int main() { float d[256]; int r[5]; go(d, nullptr, r); }`,
  );

  evaluates(
    'tells a template argument list from comparisons',
    `
    template <int A, bool B> constexpr int f(int n) { return B ? A : n; }
    int main() { const int a = 1, b = 2; k<<<f<(8 >> 1), (b > a)>(0), a < b ? 64 >> 1 : 0>>>(); } // => 4, 32`,
  );

  evaluates(
    'gives no size where padding or an attribute is not followed',
    `
    struct Empty {}; struct alignas(32) Aligned {}; struct A : Empty {}; struct B : Empty {};
    struct Plain : Empty { int i; }; struct Twice : A, B { char c; }; struct First : Empty { A a; }; struct Wide : Aligned { int i; };
    using Padded = float __attribute__((aligned(16))); struct Holder { Padded p; };
    int main() {
      alignas(32) char buffer[5]; char text[] = {"abcd"};
      k<<<sizeof(Plain), dim3(sizeof(Twice), sizeof(First), sizeof(Wide))>>>(); // => 4, ~2x~2x~32
      k<<<sizeof(Holder), dim3(__alignof__(buffer), sizeof(text))>>>(); // => ~16, ~32x~5
    }`,
  );

  evaluates(
    'takes the branches of a 64-bit little-endian host',
    `
    #if UINTPTR_MAX > UINT32_MAX && __SIZEOF_POINTER__ == 8 && LONG_MIN < INT_MIN && __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__
    constexpr int kThreads = 64;
    #else
    constexpr int kThreads = 2048;
    #endif
    int main() { k<<<dim3(sizeof(ULLONG_MAX), sizeof(UINT16_MAX), -INT8_MIN), kThreads>>>(); } // => 8x4x128, 64`,
  );
});
