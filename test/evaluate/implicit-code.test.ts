import { evaluates } from './support';

// Each answer is what g++ prints.

describe('code that no call spells out', () => {
  evaluates(
    'a copy constructor runs for an auto variable, a member and a capture',
    `
    struct Half { int n; Half(int n) : n(n) {} Half(const Half &from) : n(from.n / 2) {} };
    struct Holder { Half half; int plain; };
    void run() {
      Half first(2048); auto second = first;
      k<<<1, second.n>>>(); // => 1, 1024
      Holder one{Half(2048), 7}; Holder two = one;
      k<<<two.plain, two.half.n>>>(); // => 7, ~1024
      auto read = [first] { return first.n; };
      k<<<1, read()>>>(); // => 1, ~1024
    }`,
  );

  evaluates(
    'an assignment operator of a member is not taken for a plain copy',
    `
    struct Kept { int n; Kept &operator=(const Kept &) { return *this; } };
    struct Holder { Kept kept; };
    void run() {
      Holder small{{64}}, large{{2048}};
      small = large;
      k<<<1, small.kept.n>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'a vector that is moved from is not as it was',
    `
    void run() {
      std::vector<int> from{1, 2, 3}; std::vector<int> to = std::move(from);
      k<<<to.size(), from.size() + 1>>>(); // => ~3, ~1
    }`,
  );

  evaluates(
    'the destructor of a temporary may write',
    `
    struct Reset { int *target; Reset(int *target) : target(target) {} ~Reset() { *target = 64; } };
    void run() {
      int threads = 2048;
      Reset{&threads};
      k<<<1, threads>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'an operator that is overloaded for an enumeration',
    `
    enum Tile { SMALL = 32, LARGE = 2048 };
    int operator|(Tile, Tile) { return 64; } int operator-(Tile) { return 96; } bool operator<(Tile, Tile) { return false; }
    Tile &operator+=(Tile &tile, int) { return tile = SMALL; } Tile &operator++(Tile &tile) { return tile = SMALL; }
    void run() {
      k<<<(SMALL | LARGE), -LARGE>>>(); // => 64, 96
      k<<<(SMALL < LARGE ? 1 : 2), SMALL + 1>>>(); // => 2, 33
      k<<<(SMALL | 1), (1 | 2)>>>(); // => 33, 3
      Tile added = LARGE, stepped = LARGE; added += 1; ++stepped;
      k<<<added, stepped>>>(); // => 32, 32
    }`,
  );

  evaluates(
    'a step or a sign that is overloaded for a class',
    `
    struct Width { int n; operator int() const { return n; } int operator-() const { return 64; } Width &operator++() { n /= 2; return *this; } };
    void run() {
      Width width{2048}; ++width;
      k<<<-width, width.n>>>(); // => 64, 1024
    }`,
  );

  evaluates(
    'a conversion operator that gives a reference, or competes with that of a base',
    `
    struct Box { int n; operator int &() { return n; } };
    struct Whole { operator int() const { return 64; } };
    struct Part : Whole { operator float() const { return 2048; } };
    void run() {
      Box box{2048}; int &inside = box; inside = 64;
      k<<<1, box.n>>>(); // => 1, ~64
      int threads = Part();
      k<<<1, threads>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'an explicit constructor converts nothing by itself',
    `
    struct Size { int n; explicit Size(int) : n(2048) {} Size(long) : n(64) {} };
    void run() {
      Size converted = 1, built(1);
      k<<<built.n, converted.n, static_cast<Size>(1).n>>>(); // => 2048, 64, 2048
    }`,
  );

  evaluates(
    'the most derived class constructs a virtual base',
    `
    struct Base { int n; Base(int n) : n(n) {} };
    struct Middle : virtual Base { Middle() : Base(2048) {} };
    struct Leaf : Middle { Leaf() : Base(64) {} };
    void run() {
      Leaf leaf;
      k<<<1, leaf.n, Middle().n>>>(); // => 1, 64, 2048
    }`,
  );

  evaluates(
    'a class with no constructor of its own runs that of its base',
    `
    struct Base { int n = 2048, unset; Base() : n(64), unset(96) {} };
    struct Derived : Base { int own = 7; }; struct Holder { Derived held; };
    struct Counted { int n; Counted() : n(32) {} }; struct Bare : Counted {};
    void run() {
      Derived derived; Holder holder; Bare zeroed = Bare(), row[2] = {};
      k<<<derived.own, derived.n, derived.unset>>>(); // => 7, 64, 96
      k<<<holder.held.n, zeroed.n, row[1].n>>>(); // => 64, 32, ~32
    }`,
  );

  evaluates(
    'an operator of the namespace of a class, or a friend of it, comes before its conversion',
    `
    namespace units { struct Warps { int n; operator int() const { return n; } }; int operator*(Warps, int) { return 64; } }
    struct Rows { int n; operator int() const { return n; } friend int operator*(Rows, int) { return 96; } };
    void run() {
      k<<<1, units::Warps{64} * 32, Rows{64} * 32>>>(); // => 1, 64, ~96
    }`,
  );

  evaluates(
    'an object that points at itself',
    `
    struct Defaulted { int n = 2048; int *at = &n; int apart = 7; };
    struct Constructed { int n; int &alias; Constructed() : n(2048), alias(n) {} };
    void run() {
      Defaulted one; *one.at = 64;
      Constructed two; two.alias = 64;
      k<<<one.n, two.n, one.apart>>>(); // => ~64, ~64, ~7
    }`,
  );

  evaluates(
    'forgets a global that the constructors of an array may write',
    `
    int count; struct Counted { Counted() { count++; } };
    void run() { count = 0; Counted all[3]; k<<<count, 64>>>(); } // => ?, 64`,
  );

  evaluates(
    'leaves a comparison unknown that C++20 may rewrite',
    `
    struct Rank { int n; auto operator<=>(const Rank &other) const { return other.n <=> n; } operator int() const { return n; } };
    int main() { k<<<1, 64 + (Rank{1} < Rank{2})>>>(); } // => 1, ?`,
  );

  evaluates(
    'does not bind the fields of a class that has a get',
    `
    struct Swapped { int a, b; template <int I> int get() const { return I ? a : b; } };
    int main() { auto [first, second] = Swapped{2048, 64}; k<<<1, int(first)>>>(); } // => 1, ?`,
  );

  evaluates(
    'chains no implicit conversions, which could go round',
    `
    struct A; struct B { B(const A &a) {} }; struct A { int n = 4; A(const B &b) {} };
    struct Side { int n; Side(int v) : n(v) {} }; struct Tile { int n; Tile(Side side) : n(side.n * 2) {} };
    int main() { A a = 5; Tile tile(32); k<<<a.n, tile.n>>>(); } // => ?, 64`,
  );

  evaluates(
    'a destructor may write when its object is deleted, or left by an exception',
    `
    struct Restore { int *threads; ~Restore() { *threads = 64; } };
    void fail(int *threads) { Restore restore{threads}; throw 1; }
    void deleted() { int t; Restore *restore = new Restore{&t}; t = 0; delete restore; k<<<1, t>>>(); } // => 1, ~64
    void thrown() { int t = 0; try { fail(&t); } catch (...) {} k<<<1, t>>>(); } // => 1, ~64`,
  );

  evaluates(
    'an overloaded operator writes its operands',
    `
    struct In {
      int count;
      In &operator%(int &x) { x = 32; return *this; }
      In &operator<<(int *x) { *x = 64; return *this; }
      In &operator+=(int &x) { x = 96; return *this; }
      int operator[](int &x) { x = 128; return 0; }
      bool operator!() { count = 160; return true; }
    };
    template <class T> In &operator|(In &in, T &x) { x = 192; return in; }
    int main() {
      In in{0};
      int a = 0, b = 0, c = 0, d = 0, e = 0;
      (void)(in % a); in << &b; in += c; in[d]; !in; (void)(in | e);
      k<<<dim3(a, b, c), d>>>(); // => 32x64x96, 128
      k<<<e, in.count>>>(); // => 192, 160
    }`,
  );

  evaluates(
    'an argument is bound by the constructor that converts it',
    `
    struct Output { int &target; Output(int &variable) : target(variable) {} };
    void byValue(Output out) { out.target = 32; }
    void byReference(const Output &out) { out.target = 64; }
    int main() { int a = 0, b = 0; byValue(a); byReference(b); k<<<a, b>>>(); } // => ~32, ~64`,
  );

  evaluates(
    "a base's constructor does not call the overrides of the derived class",
    `
    struct Base { int threads; virtual int wanted() { return 32; } Base() { threads = wanted(); } };
    struct Wide : Base { int wanted() override { return 2048; } };
    int main() { Wide wide; k<<<1, wide.threads>>>(); } // => 1, ~32`,
  );

  evaluates(
    'a static constant keeps the value that it got first',
    `
    int remembered(int n) { static const int first = n; return first; }
    struct Tile { int side; int first() { static const int kept = side; return kept; } };
    void parameter() { int t = 32; remembered(t); t = 2048; k<<<1, remembered(t)>>>(); } // => 1, ~32
    void member() { Tile a{32}, b{2048}; a.first(); k<<<1, b.first()>>>(); } // => 1, ~32
    void looped() { for (int t : {32, 2048}) { static const int first = t; k<<<1, first>>>(); } } // => 1, ~32
    void fixed() { const int side = 64; static const int all = side * side; k<<<1, all>>>(); } // => 1, 4096 ! block-threads block-dim`,
  );

  evaluates(
    'inner braces that are left out may give a member any number of items',
    `
    union Word { int number; char byte; };
    struct Tagged { Word word; int threads; };
    struct Placed { Vec2 origin; int threads; };
    int main() {
      Tagged tagged = {1, 64}, braced = {{1}, 96};
      Placed placed = {0, 0, 128};
      k<<<tagged.threads, placed.threads>>>(); // => ~64, ~128
      k<<<1, braced.threads>>>(); // => 1, 96
    }`,
  );

  evaluates(
    'the elements of a vector and of a new array run their constructors',
    `
    struct Worker { static int count; Worker() { count++; } };
    void listed() { Worker::count = 0; std::vector<Worker> workers(2); k<<<Worker::count, 32>>>(); } // => ~2, 32
    void allocated() { Worker::count = 0; new Worker[2]; k<<<Worker::count, 32>>>(); } // => ~2, 32`,
  );

  evaluates(
    'an arrow goes on through each class that has its own',
    `
    struct Plan { int threads; };
    struct Handle { Plan *plan; Plan *operator->() { return plan; } };
    struct Locked { Handle handle; Handle operator->() { return handle; } };
    int main() { Plan plan{0}; Locked locked{{&plan}}; locked->threads = 64; k<<<1, plan.threads>>>(); } // => 1, 64`,
  );

  evaluates(
    'an object is written through the pointers that its constructor took to it',
    `
    struct Options { int threads; std::vector<int *> all; Options() { all.push_back(&threads); } void load() { for (int *p : all) *p = 64; } };
    struct Last { static Last *made; int threads; Last() { made = this; threads = 0; } };
    struct Button { int threads = 0; std::function<void()> press = [this] { threads = 64; }; };
    struct Aliased { int threads = 0; int &alias = threads; };
    struct Outer { Aliased inner; };
    void listed() { Options options; options.threads = 0; options.load(); k<<<1, options.threads>>>(); } // => 1, ~64
    void announced() { Last last; Last::made->threads = 64; k<<<1, last.threads>>>(); } // => 1, ~64
    void captured() { Button button; button.press(); k<<<1, button.threads>>>(); } // => 1, ~64
    void nested() { Outer outer{}; outer.inner.threads = 0; outer.inner.alias = 64; k<<<1, outer.inner.threads>>>(); } // => 1, ~64`,
  );
});
