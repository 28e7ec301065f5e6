// This works until a batch has more than 65,535 rows, the limit of grid.y. Hover over the launch for its occupancy.
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void scaleRows(float* rows, const float* factors, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < columns) rows[size_t(blockIdx.y) * columns + column] *= factors[blockIdx.y];
}

void scaleBatch(float* rows, const float* factors, int batch, int columns) {
  const dim3 grid((columns + kThreads - 1) / kThreads, batch);
  scaleRows<<<grid, kThreads>>>(rows, factors, columns);
}
