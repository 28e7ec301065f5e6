// 1,000,000 / 256 rounds down, so the last 64 elements are never computed. The runtime reports nothing.
#include <cuda_runtime.h>

constexpr int kElements = 1000000;
constexpr int kThreads = 256;

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

void addScaled(float a, const float* x, float* y) {
  saxpy<<<kElements / kThreads, kThreads>>>(kElements, a, x, y);
}
