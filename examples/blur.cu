// A 48 x 48 tile is 2,304 threads, and no GPU starts a block of more than 1,024. nvcc compiles it without a word.
#include <cuda_runtime.h>

#define TILE 48

__global__ void blur(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float* row = in + y * width;
  out[y * width + x] = (row[max(x - 1, 0)] + row[x] + row[min(x + 1, width - 1)]) / 3;
}

void blurImage(const float* in, float* out, int width, int height) {
  const dim3 block(TILE, TILE);
  const dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  blur<<<grid, block>>>(in, out, width, height);
}
