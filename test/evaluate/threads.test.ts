import { evaluates } from './support';

describe('OpenMP and OpenACC', () => {
  evaluates(
    'what a parallel region writes is unknown, since each thread runs it',
    `
    #define PARALLEL _Pragma("omp parallel")
    int main() {
      int reduced = 0, counted = 0;
      #pragma omp parallel reduction(+ : reduced)
      reduced++;
      PARALLEL { _Pragma("omp atomic") counted++; }
      k<<<reduced - 1, counted - 1>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'a write to a private copy says nothing of the variable',
    `
    void run(bool warm) {
      int threads = 256;
      if (warm)
        #pragma acc parallel loop private(threads)
        for (int i = 0; i < 4; i++) threads = 4096;
      else k<<<2, threads>>>(); // => 2, 256
      k<<<1, threads>>>(); // => 1, 256 | 1, ?
    }`,
  );

  evaluates(
    'sections run in any order',
    `
    int main() {
      int threads = 0;
      #pragma omp parallel sections
      {
        #pragma omp section
        { await(); k<<<1, threads>>>(); } // => 1, ?
        #pragma omp section
        { threads = 128; notify(); }
      }
    }`,
  );

  evaluates(
    'a launch inside a region or a shared loop is still checked',
    `
    #pragma omp declare variant(fast) match(construct = {parallel})
    int wide() { return 2048; }
    int main() {
      int threads = wide(), scratch;
      #pragma omp parallel num_threads(2)
      { cudaSetDevice(omp_get_thread_num()); k<<<1, threads>>>(); } // => 1, 2048 ! block-threads block-dim
      #pragma omp parallel for private(scratch)
      for (int t = 1024; t <= 2048; t *= 2) k<<<1, t>>>(); // => 1, 1024 | 1, 2048 ! block-threads block-dim
    }`,
  );
});
