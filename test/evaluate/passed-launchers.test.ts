import { evaluates } from './support';

const GO = 'template <int T> void go(int n) { k<<<n, T>>>(); }';
/** Makes a function too long to be run for its size alone. */
const CHATTER = 'printf("a"); printf("b"); printf("c"); printf("d");';

describe('a launcher that is passed on', () => {
  evaluates(
    'is run by a helper that gets a pointer to it',
    `
    ${GO} // => 7, 64 | 7, 2048 ! block-threads block-dim
    void time(void (*run)(int)) { ${CHATTER} for (int i = 0; i < 100; i++) run(7); }
    template <class F> void once(F run) { ${CHATTER} run(7); }
    int main() { time(go<2048>); once(&go<64>); }`,
  );

  evaluates(
    'is run at every call of such a helper',
    `
    ${GO} // => 1, 32 | 1, 64 | 1, 96 | 1, 128
    void time(void (*run)(int)) { ${CHATTER} run(1); }
    int main() { time(go<32>); time(go<64>); time(go<96>); time(go<128>); }`,
  );

  evaluates(
    'is guarded by the helper',
    `
    static void sized(int threads) { k<<<1, threads>>>(); } // => 1, 1024
    void capped(void (*run)(int), int threads) { ${CHATTER} run(threads > 1024 ? 1024 : threads); }
    int main() { capped(sized, 4096); }`,
  );

  evaluates(
    'is run by a template that has it for an argument',
    `
    ${GO} // => 3, 64 | 3, 2048 ! block-threads block-dim
    template <void (*Run)(int)> void call(int n) { ${CHATTER} Run(n); }
    int main() { call<go<2048>>(3); call<&(go<64>)>(3); }`,
  );

  evaluates(
    'is run by a class that has it for a template argument',
    `
    ${GO} // => 3, 64 | 3, 96
    template <void (*Run)(int)> struct Runner { void start() { ${CHATTER} Run(3); } static void once() { ${CHATTER} Run(3); } };
    int main() { Runner<go<64>> runner; runner.start(); Runner<go<96>>::once(); }`,
  );

  evaluates(
    'is not dead when only unseen code uses that class',
    `
    static void fixed() { k<<<1, 64>>>(); } // => 1, 64
    template <void (*Run)()> struct Stage : Unseen { void step() override { Run(); } };
    int main() { enrol<Stage<fixed>>(); }`,
  );

  evaluates(
    'is run as a member of an argument',
    `
    static void sized(int threads) { k<<<1, threads>>>(); } // => 1, 96
    struct Variant { const char *name; void (*run)(int); };
    void time(const Variant &variant) { ${CHATTER} variant.run(96); }
    int main() { Variant wide{"wide", sized}; time(wide); }`,
  );

  evaluates(
    'is run as a functor',
    `
    template <int T> struct Go { void operator()(int n) const { k<<<n, T>>>(); } }; // => 5, 64 | 6, 96
    template <class F> void given(F run) { ${CHATTER} run(5); }
    template <class F> void made() { ${CHATTER} F run; run(6); }
    int main() { given(Go<64>{}); made<Go<96>>(); }`,
  );

  evaluates(
    'is run with its template arguments when unseen code gets it',
    `
    ${GO} // => ?, 64 | ?, 2048 ! block-threads block-dim
    template <int T> void other(int n) { k<<<n, 1, T>>>(); } // => ?, 1, 64
    template <int T> struct Op { static void run() { k<<<1, T>>>(); } }; // => 1, 96
    PYBIND11_MODULE(ops, m) { m.def("a", &go<2048>); m.def("b", go<64>); m.def("c", other<64>); m.def("d", &Op<96>::run); }`,
  );

  evaluates(
    'is followed through templates to the unseen code',
    `
    ${GO} // => ?, 2048 ! block-threads block-dim
    template <void (*Run)(int)> void checked(int n) { ${CHATTER} Run(n); }
    template <void (*Run)(int)> void bind(Module &m) { ${CHATTER} m.def("run", &checked<Run>); }
    PYBIND11_MODULE(ops, m) { bind<&go<2048>>(m); }`,
  );

  evaluates(
    'gives no witness from a table or a macro, which may never choose it',
    `
    ${GO} // => ?, ?
    void (*table[])(int) = {go<64>, go<2048>};
    void run(int n) { PICK(n, go<64>, go<4096>); }`,
  );

  evaluates(
    'is not dead when the template that has it is only stored',
    `
    ${GO} // => ?, ?
    template <void (*Run)(int)> void call(int n) { Run(n); }
    void fill(void (**slot)(int)) { *slot = call<go<64>>; }`,
  );

  evaluates(
    'may hand on instantiations without end',
    'template <int T> void chain() { k<<<1, 32>>>(); later(&chain<T + 1>); } int main() { chain<0>(); } // => 1, 32',
  );
});
