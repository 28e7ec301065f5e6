// Stands in for CUDA and the standard headers, which would take most of the compile time.
typedef unsigned long size_t;
typedef unsigned long uint64_t;
extern "C" {
int printf(const char *, ...);
int atoi(const char *);
[[noreturn]] void exit(int);
double ceil(double), floor(double), round(double), sqrt(double);
float ceilf(float), floorf(float), roundf(float), sqrtf(float);
}

// CUDA declares the float overloads in the global namespace too.
inline float ceil(float x) { return ceilf(x); }
inline float floor(float x) { return floorf(x); }
inline float round(float x) { return roundf(x); }
inline float sqrt(float x) { return sqrtf(x); }

namespace std {
using ::ceil;
template <class T> const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> const T &max(const T &a, const T &b) { return a < b ? b : a; }
}

#define __global__

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

inline void record(int line, dim3 grid, dim3 block, size_t shared = 0) {
  printf("%d %u %u %u %u %u %u %lu\n", line, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared);
}

void unseen_step() {}
void unseen_write(int &value) { value = value % 100 + 3; }
void unseen_store(int *value) { *value = 77; }
int unseen_read(int value) { return value / 2 + 5; }
