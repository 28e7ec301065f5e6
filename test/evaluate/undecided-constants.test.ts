import { evaluates } from './support';

describe('conditions that the compiler decides and we cannot', () => {
  evaluates(
    'are no witness in an instantiation',
    `
    template <class T> concept Wide = sizeof(T) > 4;
    template <int N> void trait() { if (Traits<N>::fits) k<<<1, N>>>(); } // => 1, 2048
    template <int N> void named() { if constexpr (kOtherPlatform) k<<<1, N>>>(); } // => 1, 2048
    template <class T> void chosen() { k<<<1, std::is_signed_v<T> ? 256 : 2048>>>(); } // => 1, 256 | 1, 2048
    template <class T> void constrained() { if constexpr (Wide<T>) k<<<1, 2048>>>(); } // => 1, 2048
    template <class T> void held() { constexpr bool fits = isSmall<T>(); if (fits) k<<<1, 2048>>>(); } // => 1, 2048
    template <bool Big> void flagged() { if (Big) k<<<1, 2048>>>(); } // => 1, 2048
    template <int... N> void folded() { if constexpr ((isOdd(N) && ...)) k<<<1, 0>>>(); } // => 1, 0
    template <class T> void both() { constexpr bool fits = isSmall<T>() && isPlain<T>(); if (!fits) k<<<1, 2048>>>(); } // => 1, 2048
    template <class T> void picked() { constexpr int threads = isSmall<T>() ? 2048 : 64; k<<<1, threads>>>(); } // => 1, 64 | 1, 2048
    void sized() { k<<<1, sizeof(Pixel) >= 4 ? 512 : 2048>>>(); } // => 1, 512 | 1, 2048
    int main() { trait<2048>(); named<2048>(); chosen<int>(); constrained<int>(); held<int>(); flagged<IsBig<int>::value>(); folded<1, 2>(); both<int>(); picked<int>(); }`,
  );

  evaluates(
    'are no witness where an unseen macro chooses the size',
    `
    void run() {
      k<<<1, WAVE_SIZE == 64 ? 2048 : 1024>>>(); // => 1, 1024 | 1, 2048
      if (USE_FAST_PATH) k<<<1, 2048>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'hide no fault that both sides have, that input decides, or that some instantiation has',
    `
    template <int N> void both() { int blocks = 1; if constexpr (Traits<N>::fits) blocks = 2; k<<<blocks, N>>>(); } // => 1, 2048 | 2, 2048 ! block-threads block-dim
    void input(int n) { if (n > Traits<int>::least) k<<<1, 2048>>>(); } // => 1, 2048 ! block-threads block-dim
    template <class T> void open() { if constexpr (std::is_same_v<T, float>) k<<<1, 2048>>>(); } // => 1, 2048 ! block-threads block-dim
    template <bool Big> struct Plan { void run() { if constexpr (Big) k<<<1, 2048>>>(); } }; // => 1, 2048 ! block-threads block-dim
    int main() { both<2048>(); }`,
  );

  evaluates(
    'rests nothing on whether the compiler evaluates a call',
    `
    constexpr int threads() { return std::is_constant_evaluated() ? 2048 : 64; }
    void run() { k<<<1, threads()>>>(); } // => 1, 64 | 1, 2048
    void folded(int n) { k<<<1, __builtin_constant_p(n) ? 2048 : 64>>>(); } // => 1, 64 | 1, 2048`,
  );
});
