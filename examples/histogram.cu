// 4,096 bins fit in the 48 KiB of shared memory that every kernel gets; 16,384 need an opt-in, which --fix adds.
#include <cuda_runtime.h>

template <int Bins>
__global__ void histogram(const unsigned* values, int count, unsigned* totals) {
  extern __shared__ unsigned bins[];
  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[values[i] % Bins], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x) atomicAdd(&totals[bin], bins[bin]);
}

template <int Bins>
void launchHistogram(const unsigned* values, int count, unsigned* totals) {
  const size_t bytes = Bins * sizeof(unsigned);
  histogram<Bins><<<128, 256, bytes>>>(values, count, totals);
}

void countValues(const unsigned* values, int count, unsigned* totals, bool fine) {
  if (fine) {
    launchHistogram<16384>(values, count, totals);
  } else {
    launchHistogram<4096>(values, count, totals);
  }
}
