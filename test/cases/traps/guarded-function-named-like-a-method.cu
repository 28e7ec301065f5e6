// gpu: Tesla T4
// about: `main` keeps this GPU from `run`, and the method of that name, which nothing calls, does not lead there.

__global__ void fill(float *out) { extern __shared__ float pool[]; out[0] = pool[0]; }

template <class T> struct Operation {
  void run(T *out) { fill<<<1, 32, 1024>>>(out); }  // launch: any
  void operator()(T *out) { run(out); }
};

int run() {
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000);
  fill<<<1, 32, 80000>>>(nullptr);  // never runs
  return 0;
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (device.major < 8) return 0;
  return run();
}
