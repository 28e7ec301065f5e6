import { evaluates } from './support';

describe('a lambda that unseen code may call later', () => {
  evaluates(
    'does not know a variable that its function writes',
    `
    void after() { int n = 0; later([&] { k<<<n, 64>>>(); }); n = 4; } // => ?, 64
    void task() { int n = 0; flow.add([&] { k<<<n, 64>>>(); }, [&] { n = 4; }); } // => ?, 64
    void alias() { int n = 0; int &same = n; later([&] { k<<<n, 64>>>(); }); same = 4; } // => ?, 64
    void pointer() { int n = 0; int *p = &n; later([=] { k<<<*p, 64>>>(); }); n = 4; } // => ?, 64
    void nested() { int n = 0; auto go = [&] { k<<<n, 64>>>(); }; later([&] { go(); }); n = 4; } // => ?, 64
    void listed(std::vector<Job> &jobs) { int n = 0; jobs.push_back([&] { k<<<n, 64>>>(); }); n = 4; } // => ?, 64
    void async() { int n = 0; auto done = std::async([&] { wait(); k<<<n, 64>>>(); }); n = 4; } // => ?, 64`,
  );

  evaluates(
    "does not know a member, an assigned global or a caller's variable",
    `
    struct Stage { int n = 0; Stage() { later([this] { k<<<n, 64>>>(); }); } }; // => ?, 64
    int blocks;
    void global() { blocks = 0; later([] { k<<<blocks, 64>>>(); }); blocks = 4; } // => ?, 64
    void queue(const int &n) { later([&] { k<<<n, 64>>>(); }); } // => ?, 64
    int main() { Stage stage; stage.n = 4; int n = 0; queue(n); n = 4; }`,
  );

  evaluates(
    'knows a copy, and a variable that nothing writes',
    `
    void copy() { int t = 2048; later([=] { k<<<1, t>>>(); }); t = 64; } // => 1, 2048 ! block-threads block-dim
    void bench(State &state) { dim3 block(64, 32); state.exec([&] { k<<<1, block>>>(); }); } // => 1, 64x32 ! block-threads
    void inner() { dim3 block(256); auto go = [&] { k<<<1, block>>>(); }; later([&] { go(); }); } // => 1, 256`,
  );
});

describe('a lambda that is called at once', () => {
  evaluates(
    'knows what a variable holds then, under a macro or an algorithm',
    `
    void macro() { int t = 0; t = 64; DISPATCH(type, [&] { k<<<1, t>>>(); }); } // => 1, 64
    void visit(Variant v) { int t = 0; t = 64; std::visit([&](auto) { k<<<1, t>>>(); }, v); } // => 1, 64`,
  );

  evaluates(
    'is followed through a dispatcher that is nested in itself',
    `
    template <class F> void pick(bool flag, F &&f) { if (flag) f(std::true_type{}); else f(std::false_type{}); }
    void run(bool a, bool b) {
      auto go = [&](auto wide, auto tall) { k<<<1, dim3(wide ? 32 : 16, tall ? 8 : 4)>>>(); }; // => 1, 32x8 | 1, 32x4 | 1, 16x8 | 1, 16x4
      pick(a, [&](auto wide) { pick(b, [&](auto tall) { go(wide, tall); }); });
    }`,
  );

  evaluates(
    'ends a recursion that goes through it',
    `
    template <class F> void when(bool flag, F f) { if (flag) f(); }
    void descend(int n, int threads) { k<<<1, threads>>>(); when(n > 0, [&] { descend(n - 1, threads); }); } // => 1, 64 | 1, ~64
    void run(int n) { descend(n, 64); }`,
  );
});

describe('a lambda in a braced argument of unseen code', () => {
  evaluates(
    'is run like any other callback',
    `
    struct Case { const char *name; std::function<void()> run; };
    void fill(std::vector<Case> &cases) {
      int rows = 64, columns = 64;
      cases.push_back({"tall", [&] { dim3 block(32, rows); k<<<1, block>>>(); }}); // => 1, 32x64 ! block-threads
      cases.push_back({"wide", [&] { k<<<1, dim3(columns, 32)>>>(); }}); // => 1, ?x32
      columns = 8;
    }`,
  );
});

describe('a lambda that is stored', () => {
  evaluates(
    'runs if the caller gets it through a reference parameter',
    `
    void make(std::function<void()> &out) { out = [] { k<<<1, 64>>>(); }; } // => 1, 64
    void drop() { std::function<void()> own; own = [] { k<<<1, 64>>>(); }; } // => dead`,
  );
});
