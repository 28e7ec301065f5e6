import { evaluates } from './support';

describe("the device's answers", () => {
  evaluates(
    'answers from properties that are kept in a map',
    `
    const cudaDeviceProp &propertiesOf(int device) {
      static std::unordered_map<int, cudaDeviceProp> all;
      return all.find(device)->second;
    }
    void run() {
      k<<<1, propertiesOf(0).maxThreadsPerBlock>>>(); // => 1, 1024
      k<<<1, propertiesOf(0).maxThreadsPerBlock * 2>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'answers properties through a pointer, a helper and a cached static',
    `
    static const cudaDeviceProp &props() { static cudaDeviceProp p = [] { cudaDeviceProp q; cudaGetDeviceProperties(&q, 0); return q; }(); return p; }
    static int attribute(cudaDeviceAttr a) { int v = 0; cudaDeviceGetAttribute(&v, a, 0); return v; }
    void run() {
      k<<<attribute(cudaDevAttrMultiProcessorCount) * 2, attribute(cudaDevAttrWarpSize)>>>(); // => 164, 32
      k<<<props().multiProcessorCount, props().maxThreadsPerBlock>>>(); // => ~82, ~1024
      cudaDeviceProp p{}; cudaGetDeviceProperties(&p, 0);
      k<<<1, p.maxThreadsPerMultiProcessor>>>(); // => 1, 1536 ! block-threads block-dim
      k<<<1, dim3(p.maxThreadsDim[0], p.maxThreadsDim[1])>>>(); // => 1, 1024x1024 ! block-threads
      pooled<<<1, 32, p.sharedMemPerBlockOptin>>>(); // => 1, 32, 101376 ! shared-memory-opt-in
    }`,
    'rtx3090',
  );

  evaluates(
    'leaves unknown what GPUs do not share',
    `
    void run() {
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
      k<<<p.multiProcessorCount, p.maxThreadsPerBlock>>>(); // => ?, 1024
      k<<<1, p.maxThreadsPerMultiProcessor>>>(); // => 1, ?
      if (p.major >= 9) k<<<1, 64>>>(); // => 1, 64
      if (p.major < 3) k<<<1, 2048>>>(); // => dead
    }`,
    'any',
  );

  evaluates(
    'picks sizes by compute capability',
    `
    void run() {
      int major, minor;
      cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
      cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
      const int stages = major * 10 + minor >= 80 ? 5 : 2;
      pooled<<<1, 128, stages * 16384>>>(); // => 1, 128, 32768
    }`,
    'Tesla T4',
  );

  evaluates(
    "is silent behind a kernel's own attributes",
    `
    void run() {
      cudaFuncAttributes a; cudaFuncGetAttributes(&a, k);
      int threads = 2048;
      while (threads > a.maxThreadsPerBlock) threads /= 2;
      k<<<1, threads>>>(); // => live
      k<<<1, std::min(4096, a.maxThreadsPerBlock)>>>(); // => 1, ?
    }`,
  );

  evaluates(
    "is silent behind the occupancy API's verdict on a size",
    `
    void run() {
      for (int t : {512, 2048}) {
        int fit = 0; cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, k, t, 0);
        if (fit > 0) k<<<1, t>>>(); // => live
      }
    }`,
  );

  evaluates(
    'finds a cooperative grid that cannot be resident',
    `
    void run() {
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
      cudaLaunchCooperativeKernel((void *)k, p.multiProcessorCount, 1024, nullptr); // => 82, 1024
      cudaLaunchCooperativeKernel((void *)k, p.multiProcessorCount * 2, 1024, nullptr); // => 164, 1024 ! cooperative-grid
    }`,
    'rtx3090',
  );

  evaluates(
    'skips a test on a GPU that is too small',
    `
    static bool fits(size_t bytes) { int most; cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0); return bytes <= (size_t)most; }
    static int sm() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); return p.major * 10 + p.minor; }
    static void go() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); pooled<<<1, 64, 90000>>>(); } // => dead
    void a() { if (fits(90000)) go(); }
    void b() { if (sm() < 80) { puts("skipped"); exit(0); } go(); }`,
    'Tesla T4',
  );

  evaluates(
    'is silent on a cluster behind a query for support',
    `
    __global__ void __cluster_dims__(2) pair() {}
    void run() {
      int ok = 0; cudaDeviceGetAttribute(&ok, cudaDevAttrClusterLaunch, 0);
      if (ok) pair<<<4, 64>>>(); // => silent
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
      if (p.clusterLaunch) pair<<<4, 64>>>(); // => silent
      pair<<<4, 64>>>(); // => 4, 64 ! cluster
    }`,
  );

  evaluates(
    'derives a square block and a tile from the device',
    `
    void run() {
      cudaDeviceProp *p = new cudaDeviceProp; cudaGetDeviceProperties(p, 0);
      k<<<1, p->warpSize>>>(); // => 1, ~32
      cudaDeviceProp all[2]; cudaGetDeviceProperties(&all[0], 0);
      int side = (int)sqrt((double)all[0].maxThreadsPerBlock);
      pooled<<<all[0].multiProcessorCount * 32, dim3(side, side), all[0].sharedMemPerBlock>>>(); // => 2624, 32x32, 49152
    }`,
    'rtx3090',
  );

  evaluates(
    'is silent on an autotuner that tries sizes and reads the error',
    `
    int main() {
      for (int t = 512; t <= 1024; t *= 2) { k<<<1, t>>>(); if (cudaGetLastError() != cudaSuccess) break; } // => 1, 512 | 1, 1024
    }`,
  );
});
