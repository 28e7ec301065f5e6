import { evaluates } from './support';

describe('a pack whose length is not in sight', () => {
  evaluates(
    'is not counted as one item',
    `
    template <class... A> int count(A... a) { return sizeof...(a); }
    template <class... A> struct Types { static constexpr int count = sizeof...(A); };
    template <class... A> void run(A... a) {
      int table[] = {a...}; std::vector<int> items{a...};
      k<<<count(a...), Types<A...>::count * 2048>>>(); // => ?, ?
      k<<<sizeof(table), items.size() * 2048>>>(); // => ?, ?
      k<<<1, dim3(32, a...)>>>(); // => 1, ?x?x?
    }
    template <class... A> struct Plan {
      void run() { k<<<1, sizeof...(A) * 2048>>>(); } // => 1, ?
    };`,
  );

  evaluates(
    'chooses no overload, specialisation or default argument',
    `
    int overloaded(int) { return 2048; } int overloaded(int, int) { return 64; }
    int defaulted(int, int threads = 2048) { return threads; }
    template <class... A> struct Pick { static constexpr int threads = 2048; };
    template <class A, class B> struct Pick<A, B> { static constexpr int threads = 64; };
    template <class A, int N = 2048> struct Sized { static constexpr int threads = N; };
    template <class... A> void run(A... a) {
      k<<<(int)overloaded(a...), defaulted(a...)>>>(); // => ?, ?
      k<<<(int)Pick<A...>::threads, Sized<A...>::threads>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'leaves the arguments before it known',
    `
    template <class... A> void launch(int threads, A... a) { k<<<1, threads>>>(); } // => 1, 64
    template <int N, class... A> struct Sized { static constexpr int threads = N; };
    template <class... A> void run(A... a) {
      launch(64, a...);
      k<<<1, Sized<32, A...>::threads>>>(); // => 1, 32
    }`,
  );

  evaluates(
    'does not hide a write to an argument after it',
    `
    void choose(int a, int b, int &threads) { threads = 64; }
    typedef int &Out; void chooseByAlias(int a, int b, Out threads) { threads = 32; }
    template <class... A> void run(A... a) {
      int threads = 2048, others = 2048;
      choose(a..., threads);
      k<<<1, threads>>>(); // => 1, ~64
      chooseByAlias(a..., others);
      k<<<1, others>>>(); // => 1, ~32
    }`,
  );

  evaluates(
    'is what a tuple gives',
    `
    template <class... A> int count(std::tuple<A...>) { return sizeof...(A); }
    void run() { k<<<1, count(std::make_tuple(1, 2))>>>(); } // => 1, ~2`,
  );
});
