import { evaluates } from './support';

describe('references that are not spelled with an ampersand', () => {
  evaluates(
    'writes through a member whose type is an alias or a parameter',
    `
    using Ref = int &; struct Holder { Ref size; };
    void run() {
      int a = 0, b = 0, c = 0;
      Holder holder{a}; holder.size = 2;
      std::pair<int &, int> pair{b, 1}; pair.first = 3;
      std::tuple<int &, int> tuple{c, 1}; std::get<0>(tuple) = 4;
      k<<<dim3(a, b), c>>>(); // => 2x3, 4
    }`,
  );

  evaluates(
    'keeps a reference in decltype(auto), and copies a bare name',
    `
    decltype(auto) same(int &n) { return (n); }
    void run() {
      int a = 0, b = 0, c = 64;
      same(a) = 2;
      decltype(auto) bound = same(b); bound = 3;
      decltype(auto) copy = c; copy = 0;
      k<<<dim3(a, b), c>>>(); // => 2x3, 64
    }`,
  );

  evaluates(
    'copies the object for [*this]',
    `
    struct Plan {
      int threads = 64;
      int before() { auto read = [*this] { return threads; }; threads = 2048; return read(); }
      int untouched() { auto change = [*this]() mutable { threads = 2048; }; change(); return threads; }
    };
    int main() { Plan a, b; k<<<a.before(), b.untouched()>>>(); } // => 64, 64`,
  );

  evaluates(
    'forgets the members after one whose address is indexed',
    `
    void run() { dim3 block(32, 2048); unsigned *axes = &block.x; axes[1] = 8; k<<<1, block.y>>>(); } // => 1, ?`,
  );
});
