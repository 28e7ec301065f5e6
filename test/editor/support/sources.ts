/** A block of 1,056 threads, which no GPU starts. */
export const ILLEGAL = `__global__ void blur(float* image) {}

void run(float* image) {
  blur<<<64, dim3(33, 32)>>>(image);
}
`;

/** Legal on every GPU since Fermi; 67% on sm_86 and 100% on sm_80. */
export const TILED = `constexpr int kThreads = 1024;

__global__ void scale(float* data) {}

template <typename Kernel>
void launch(Kernel kernel, int threads, float* data) {
  kernel<<<100, threads>>>(data);
}

__global__ void shift(float* data) {}

void run(float* data) {
  scale<<<4096, kThreads>>>(data);
  launch(shift, 64, data);
}
`;
