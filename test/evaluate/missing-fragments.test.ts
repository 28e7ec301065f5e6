import { evaluates } from './support';

describe('a missing header inside a declaration', () => {
  evaluates(
    'leaves the length of a table, a count of enumerators and the size of a class unknown',
    `
    const int kSizes[] = { 0,
    #include "sizes.inc"
    };
    enum Kind {
    #include "kinds.def"
      kCount };
    struct Record { char tag;
    #include "fields.inc"
    };
    void table() { k<<<sizeof(kSizes) / sizeof(int) - 1, 32>>>(); } // => ?, 32
    void count() { k<<<dim3(kCount, 1), 32>>>(); } // => ?, 32
    void size() { k<<<sizeof(Record) / 4, 32>>>(); } // => ?, 32`,
  );

  evaluates(
    'hides no launch that follows it',
    `
    struct Runner {
    #include "members.inc"
      void run() { k<<<1, 64>>>(); } // => 1, 64
    };
    void body() {
    #include "setup.inc"
      k<<<1, 2048>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'changes nothing in a namespace or a linkage block',
    `
    namespace tuned { struct Empty {};
    #include "tuned.h"
      const int kThreads = 64; }
    extern "C" {
    #include "api.h"
      const int kBlocks = 4; }
    void run() { k<<<kBlocks, tuned::kThreads>>>(); } // => 4, 64`,
  );
});
