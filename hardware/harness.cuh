// What the generated trials share.
#pragma once
#include <cstdio>

constexpr int kScratchFloats = 256;

// Keeps more values alive than any register cap allows, so that the kernel uses all that `__maxnreg__` gives it.
__device__ __forceinline__ void useManyRegisters(volatile float* scratch) {
  float values[kScratchFloats];
#pragma unroll
  for (int i = 0; i < kScratchFloats; ++i) values[i] = scratch[i];
#pragma unroll
  for (int i = 0; i < kScratchFloats; ++i) scratch[i] = values[kScratchFloats - 1 - i];
}

// Prints the runtime's verdict on one launch as a line of JSON.
inline void record(int trial, cudaError_t error, int activeBlocks) {
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  std::printf("{\"trial\": %d, \"error\": \"%s\", \"activeBlocks\": %d}\n", trial, cudaGetErrorName(error), activeBlocks);
}
