import { evaluates } from './support';

describe('wrappers and PyTorch', () => {
  const each = (item) => Array.from({ length: 12 }, (_, i) => item(i)).join(', ');

  evaluates(
    'gets through a dozen optional arguments',
    `
    __global__ void many(${each((i) => `float *p${i}`)}, int stride) {}
    void wrapper(int threads, ${each((i) => `float *p${i}`)}) { k<<<1, threads>>>(); } // => 1, 64
    void run(${each((i) => `Tensor *t${i}`)}) {
      int threads = 64;
      wrapper(threads, ${each((i) => `t${i} ? t${i}->data() : nullptr`)});
      many<<<1, threads>>>(${each((i) => `!t${i} ? NULL : t${i}->data()`)}, t0->flat() ? 0 : 8); // => 1, 64
    }`,
  );

  evaluates(
    'follows a variadic wrapper around cudaLaunchKernel',
    `
    template <class... P, class... A> void launch(void (*kernel)(P...), dim3 grid, dim3 block, size_t bytes, A &&...args) {
      void *pointers[] = {(void *)&args..., nullptr};
      cudaLaunchKernel((const void *)kernel, grid, block, pointers, bytes, 0); // => 4, 256 | 4, 64x32 ! block-threads
    }
    __global__ void fill(float *, int) {}
    void run(float *p, int n) { launch(fill, 4, 256, 0, p, n); launch(fill, 4, {64, 32}, 0, p, n); }`,
  );

  evaluates(
    'follows a wrapper that opts in when it must',
    `
    template <auto Kernel, class... A> void launch(int bytes, A... args) {
      if (bytes >= 48 * 1024) cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
      Kernel<<<1, 64, bytes>>>(args...); // => 1, 64, 1024 | 1, 64, 81920
    }
    void run() { launch<pooled>(1024); launch<pooled>(81920); }`,
  );

  evaluates(
    'follows nested switch macros around a lambda',
    `
    #define BOOL_SWITCH(c, NAME, ...) [&] { if (c) { constexpr static bool NAME = true; return __VA_ARGS__(); } else { constexpr static bool NAME = false; return __VA_ARGS__(); } }()
    template <bool A, bool B> void go() { k<<<A ? 2 : 1, B ? 128 : 64>>>(); } // => 1, 64 | 1, 128 | 2, 64 | 2, 128
    void run(bool a, bool b) { BOOL_SWITCH(a, A, [&] { BOOL_SWITCH(b, B, [&] { go<A, B>(); }); }); }`,
  );

  evaluates(
    'binds scalar_t in the dispatch macros with extra types',
    `
    #include <torch/extension.h>
    void run(torch::Tensor x) {
      AT_DISPATCH_FLOATING_TYPES_AND2(at::ScalarType::Half, at::ScalarType::BFloat16, x.scalar_type(), "f", [&] {
        k<<<1, 1024 / sizeof(scalar_t)>>>(); // => 1, 128 | 1, 256 | 1, 512
      });
      AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "f", [&] {
        k<<<1, 4096 / sizeof(scalar_t)>>>(); // => 1, 512 | 1, 1024 | 1, 2048 ! block-threads block-dim
      });
      AT_DISPATCH_INDEX_TYPES(x.scalar_type(), "f", [&] { k<<<1, 32 * sizeof(index_t)>>>(); }); // => 1, 128 | 1, 256
      AT_DISPATCH_SWITCH(x.scalar_type(), "f", AT_DISPATCH_CASE(at::kFloat, [&] { k<<<1, 32 * sizeof(scalar_t)>>>(); })); // => 1, 128
    }`,
  );

  evaluates(
    "takes PyTorch's and glog's checks for guards",
    `
    #include <torch/extension.h>
    static void a(int t) { TORCH_CHECK_LE(t, 1024); k<<<1, t>>>(); } // => silent
    static void b(int t) { TORCH_INTERNAL_ASSERT(t <= 1024); k<<<1, t>>>(); } // => silent
    static void c(int t) { if (t > 1024) AT_ERROR("too wide"); k<<<1, t>>>(); } // => silent
    static void d(int t) { CHECK_LE(t, 1024) << "too wide"; k<<<1, t>>>(); } // => silent
    static void e(int t) { if (t > 1024) LOG(FATAL) << "too wide"; k<<<1, t>>>(); } // => silent
    static void f(int t) { MY_ENFORCE(t <= 1024, "too wide"); k<<<1, t>>>(); } // => silent
    static void g(int t) { if (t > 1024) { MY_THROW("too wide"); } k<<<1, t>>>(); } // => silent
    void ra() { a(4096); } void rb() { b(4096); } void rc() { c(4096); } void rd() { d(4096); }
    void re() { e(4096); } void rf() { f(4096); } void rg() { g(4096); }`,
  );

  evaluates(
    "knows ATen's constants and helpers",
    `
    #include <ATen/cuda/CUDAContext.h>
    void run(at::Tensor x) {
      const auto *p = at::cuda::getCurrentDeviceProperties();
      k<<<p->multiProcessorCount, C10_WARP_SIZE * 4, 0, at::cuda::getCurrentCUDAStream()>>>(); // => 82, 128
      k<<<at::ceil_div(1000, 256), at::cuda::warp_size()>>>(); // => 4, 32
    }`,
    'rtx3090',
  );

  evaluates(
    'evaluates a lambda given to an unseen dispatch macro',
    `
    #include "dispatch.h"
    void run(Tensor x) {
      const dim3 block(64, 32);
      VLLM_DISPATCH_FLOATING_TYPES(x.scalar_type(), "f", [&] { k<<<1, block>>>(); }); // => 1, 64x32 ! block-threads
    }`,
  );

  evaluates(
    'follows a launcher object with a call operator',
    `
    struct Launcher { dim3 grid, block; size_t bytes = 0;
      Launcher(dim3 g, dim3 b) : grid(g), block(b) {}
      Launcher &shared(size_t n) { bytes = n; return *this; }
      template <class K, class... A> void operator()(K kernel, A &&...a) const { kernel<<<grid, block, bytes>>>(std::forward<A>(a)...); } // => 4, 64, 256 | 4, 64, 65536 ! shared-memory-opt-in
    };
    void run() { Launcher(4, 64).shared(256)(pooled); Launcher{4, 64}.shared(1 << 16)(pooled); }`,
  );

  evaluates(
    'follows parallel_for with a device lambda',
    `
    template <class F> __global__ void each(int n, F f) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) f(i); }
    template <int T = 256, class F> void parallel_for(int n, F f) { if (n) each<<<(n + T - 1) / T, T>>>(n, f); } // => 4, 256 | 16, 64
    void run(float *p) { int n = 1000; parallel_for(n, [=] __device__(int i) { p[i] = 0; }); parallel_for<64>(n, [=] __device__(int i) mutable { n = 0; }); }`,
  );

  evaluates(
    "clamps a tensor's size as extensions do",
    `
    #include <torch/extension.h>
    #define CHECK_INPUT(x) TORCH_CHECK(x.is_cuda() && x.is_contiguous(), #x " must be a CUDA tensor")
    torch::Tensor norm(torch::Tensor &x, c10::optional<torch::Tensor> bias) {
      CHECK_INPUT(x);
      const at::cuda::OptionalCUDAGuard guard(device_of(x));
      int hidden = x.size(-1); int64_t tokens = x.numel() / hidden;
      dim3 grid(tokens), block(std::min(hidden, 1024));
      k<<<grid, block>>>(); // => ?, ?
      C10_CUDA_KERNEL_LAUNCH_CHECK();
      auto out = torch::empty({tokens, hidden}, x.options());
      k<<<grid, bias.has_value() ? 128 : 256>>>(); // => ?, 128 | ?, 256
      return out;
    }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("norm", &norm); }`,
  );

  evaluates(
    'keeps a constant that an unseen logging macro or torch call reads',
    `
    #include <torch/extension.h>
    void run(torch::Tensor x) {
      int threads = 2048, blocks = 4;
      auto out = torch::zeros({blocks, threads}, x.options());
      TORCH_CHECK(x.dim() == 2, "threads: ", threads);
      k<<<blocks, threads>>>(); // => 4, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'runs a launcher that a recursive function calls in a way that is not followed',
    `
    void descend(int level);
    void cycle(int level) { descend(level); }
    namespace steps { void smooth(int n) { k<<<n, 2048>>>(); } } // => ?, 2048 ! block-threads block-dim
    void descend(int level) { unseen_alias::smooth(level); if (level > 0) cycle(level - 1); }`,
  );
});
