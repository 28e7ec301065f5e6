import { evaluates } from './support';

describe("a kernel's loops", () => {
  evaluates(
    'show an overrun in their first iteration, also through a reference and on paths that were kept apart',
    `
    __global__ void direct(float *p) { __shared__ float s[32]; for (int o = 16; o > 0; o /= 2) s[threadIdx.x] += o; p[0] = s[0]; }
    __global__ void alias(float *p) { __shared__ float s[32]; auto &row = s; for (int i = 0; i < 100; i++) row[threadIdx.x] = i; p[0] = s[0]; }
    __global__ void split(float *p, int n) {
      __shared__ float s[32]; int w = n > 4 ? 1 : 2;
      for (int i = 0; i < 100; i++) s[threadIdx.x] = w;
      p[0] = s[0];
    }
    void run(float *p, int n) {
      direct<<<1, 64>>>(p); // => 1, 64 ! shared-index
      alias<<<1, 64>>>(p); // => 1, 64 ! shared-index
      split<<<1, 64>>>(p, n); // => 1, 64 ! shared-index
    }`,
  );

  evaluates(
    'may add a negative offset to the unsigned thread index, which overruns only if the sum does',
    `__global__ void stencil(float *p) { __shared__ float s[32]; for (int j = -8; j <= 8; j++) p[0] += s[threadIdx.x + 8 + j]; }
    __global__ void named(float *p) { __shared__ float s[32]; int left = -1; int i = threadIdx.x + 1 + left; p[0] = s[i]; }
    __global__ void guarded(float *p) { __shared__ float s[32]; int left = -1; if (threadIdx.x > 0) p[0] = s[threadIdx.x + left]; }
    void run(float *p) {
      stencil<<<1, 16>>>(p); // => 1, 16
      stencil<<<1, 64>>>(p); // => 1, 64 ! shared-index
      named<<<1, 32>>>(p); // => 1, 32
      named<<<1, 33>>>(p); // => 1, 33 ! shared-index
      guarded<<<1, 33>>>(p); // => 1, 33
      guarded<<<1, 34>>>(p); // => 1, 34 ! shared-index
    }`,
  );

  evaluates(
    'hide no overrun after them, unless they write the index or may return',
    `__global__ void after(float *p) { __shared__ float s[32]; float sum = 0; for (int o = 16; o > 0; o /= 2) sum += p[o]; s[threadIdx.x] = sum; p[0] = s[0]; }
    __global__ void twice(float *p) { __shared__ float s[96]; for (int i = 0; i < 9; i++) s[i] = 0; s[64 + threadIdx.x] = 1; p[0] = s[0]; }
    __global__ void writes(float *p) { __shared__ float s[32]; int t = threadIdx.x; for (int i = 0; i < 2; i++) t /= 2; s[t] = 1; p[0] = s[0]; }
    __global__ void leaves(float *p, int n) { __shared__ float s[32]; for (int i = 0; i <= n; i++) if (threadIdx.x >= 32) return; s[threadIdx.x] = 1; p[0] = s[0]; }
    void run(float *p, int n) {
      after<<<1, 64>>>(p); // => 1, 64 ! shared-index
      twice<<<1, 64>>>(p); // => 1, 64 ! shared-index
      writes<<<1, 64>>>(p); // => 1, 64
      leaves<<<1, 64>>>(p, n); // => 1, 64
    }`,
  );

  evaluates(
    'refute a guard when they take further elements, and only then',
    `__global__ void strided(float *p, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      for (int j = i + 768; j < n; j += 768) p[j] = 0;
      if (i < n) p[i] = 0;
    }
    __global__ void single(float *p, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x; float sum = 0;
      for (int j = 0; j < 7; j++) sum += j;
      if (i < n) p[i] = sum;
    }
    void run(float *p) {
      strided<<<3, 256>>>(p, 1000); // => 3, 256
      single<<<3, 256>>>(p, 1000); // => 3, 256 ! grid-truncates
    }`,
  );

  evaluates(
    'expects no thread for the elements that another takes as its second',
    `
    #define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
    __global__ void reverse(float *p, int n) { int i = INDEX; if (i < n) swap(p[i], p[n - 1 - i]); }
    __global__ void halves(float *p, int n) { int i = INDEX; if (i < n) p[i] = p[n / 2 + i] = 0; }
    __global__ void smooth(float *p, int n) { int i = INDEX; if (i < n) p[i] += p[i + 1]; }
    __global__ void rows(float *p, int n) { int i = INDEX; if (i < n) p[blockIdx.y * n + i] = 0; }
    void run(float *p, int n) {
      reverse<<<2, 256>>>(p, 1024); // => 2, 256
      halves<<<2, 256>>>(p, 1024); // => 2, 256
      halves<<<n / 512, 256>>>(p, n); // => ?, 256
      smooth<<<2, 256>>>(p, 1024); // => 2, 256 ! grid-truncates
      rows<<<dim3(n / 512, 4), 256>>>(p, n); // => ?x4, 256 ! grid-truncates
    }`,
  );
});
