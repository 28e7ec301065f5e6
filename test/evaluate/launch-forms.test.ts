import assert from 'node:assert/strict';
import { check, diagnosticsOf, launchesOf } from '../support/check';
import { evaluates, KERNELS } from './support';

const TOO_LARGE = '! block-threads block-dim';

describe('launch forms', () => {
  evaluates(
    "reads the driver's cooperative and extended launches",
    `void run(CUfunction f) {
      cuLaunchCooperativeKernel(f, 2, 1, 1, 64, 2, 1, 16, 0, nullptr); // => 2, 64x2, 16
      CUlaunchAttribute cluster; cluster.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
      cluster.value.clusterDim.x = 4; cluster.value.clusterDim.y = 1; cluster.value.clusterDim.z = 1;
      CUlaunchConfig config = {6, 1, 1, 128, 1, 1, 0, 0, &cluster, 1};
      cuLaunchKernelEx(&config, f, nullptr, nullptr); // => 6, 128 ! cluster
    }`,
    'sm_90',
  );

  evaluates(
    "reads a graph's kernel nodes, and no node of another kind",
    `void run(cudaGraph_t graph, cudaGraphExec_t exec, cudaGraphNode_t node, CUfunction f) {
      cudaKernelNodeParams p = {0};
      p.func = (void *)pooled; p.gridDim = dim3(4); p.blockDim = dim3(256); p.sharedMemBytes = 65536;
      cudaGraphAddKernelNode(&node, graph, nullptr, 0, &p); // => 4, 256, 65536 ! shared-memory-opt-in
      p.blockDim.x = 2048; p.sharedMemBytes = 4;
      cudaGraphExecKernelNodeSetParams(exec, node, &p); // => 4, 2048, 4 ${TOO_LARGE}
      CUDA_KERNEL_NODE_PARAMS d = {f, 1, 70000, 1, 32, 1, 1, 0};
      cuGraphAddKernelNode(&node, graph, nullptr, 0, &d); // => 1x70000, 32 ! grid-dim
      cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
      any.kernel.func = (void *)k; any.kernel.gridDim = 1; any.kernel.blockDim = 2048;
      cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &any); // => 1, 2048 ${TOO_LARGE}
      cudaGraphNodeParams copy = {cudaGraphNodeTypeMemcpy};
      cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &copy);
    }`,
  );

  it("names a graph's node after its kernel", () => {
    const source = `${KERNELS} void run() { cudaKernelNodeParams p = {}; p.func = (void *)k; cudaGraphAddKernelNode(0, 0, 0, 0, &p); }`;
    assert.deepEqual(
      launchesOf(check(source)).map(({ kernel }) => kernel),
      ['k'],
    );
  });

  evaluates(
    'reads cuda::launch',
    `void run(cuda::stream_ref s, int n) {
      auto config = cuda::make_config(cuda::block_dims<64, 32>(), cuda::grid_dims(dim3(4, 2)));
      cuda::launch(s, config, k); // => 4x2, 64x32 ! block-threads
      cuda::launch(s, cuda::distribute<256>(1000), k); // => 4, 256
      cuda::launch(s, cuda::make_config(cuda::grid_dims(1), cuda::block_dims(32), cuda::dynamic_shared_memory<int[]>(n)), pooled); // => 1, 32, ?
      cuda::launch(s, configure(n), k); // => ?x?x?, ?x?x?, ?
    }`,
  );

  evaluates(
    "leaves a program's own cuda::launch to its body",
    `namespace cuda { void launch(int blocks, int threads, int) { k<<<blocks, threads>>>(); } } // => 1, 64
    void run() { cuda::launch(1, 64, 0); }`,
  );

  evaluates(
    "reads HIP's spellings, with or without its header",
    `template <int N, class T> __global__ void __launch_bounds__(N) bounded(T *) {}
    void run(float *p, hipFunction_t f, void **args) {
      hipLaunchKernelGGL(HIP_KERNEL_NAME(bounded<64, float>), dim3(1), dim3(128), 0, 0, p); // => 1, 128 ! launch-bounds
      hipLaunchKernelGGL((bounded<128>), 1, 128, 8, 0, p); // => 1, 128, 8
      hipLaunchKernel((void *)k, 1, 2048, args, 0, 0); // => 1, 2048 ${TOO_LARGE}
      hipModuleLaunchKernel(f, 0, 1, 1, 32, 1, 1, 0, 0, args, 0); // => 0, 32 ! zero-dim
      hipExtModuleLaunchKernel(f, 1, 1 << 20, 1, 32, 32, 1, 0, 0, args, 0); // => ?x?x?, 32x32
    }`,
  );

  describe('HIP with 64 KiB and no opt-in', () => {
    const program = `\n#include <hip/hip_runtime.h>\nvoid run() { pooled<<<1, 32, 65536>>>(); } // => 1, 32, 65536`;
    evaluates("may be meant for AMD's GPUs", program, 'any');
    evaluates('fails on a GPU that was picked', `${program} ! shared-memory-opt-in`);
    evaluates(
      'takes hipFuncSetAttribute',
      program.replace(
        'pooled<<<',
        'hipFuncSetAttribute((const void *)pooled, hipFuncAttributeMaxDynamicSharedMemorySize, 65536); pooled<<<',
      ),
    );
  });

  describe('a call out of sight with a kernel and two dim3', () => {
    evaluates(
      'is a guess',
      `void start(void (*)(), dim3, dim3);
      void run(Queue &queue) {
        dim3 grid(4), block(64, 64);
        start(k, grid, block); // => 4, 64x64, ? ! may-exceed
        LAUNCH((k), dim3(4), dim3(256), 0); // => 4, 256, ?
        queue.submit(0, &k, dim3(0), dim3(32)); // => 0, 32, ? ! may-exceed
        describe(k, 4, 4096);
        resize(dim3(4), dim3(4096), 1);
      }`,
    );

    evaluates(
      'is found where the kernel comes through helpers or a variable',
      `template <class Kernel> void inner(dim3 block, Kernel kernel) {
        start(kernel, dim3(4), block); // => 4, 64x64, ? ! may-exceed
      }
      template <class Kernel> void outer(Kernel kernel, int side) { inner(dim3(side, side), kernel); }
      void byHelpers() { outer(k, 64); }
      void byVariable() {
        auto chosen = &k;
        submit(chosen, dim3(2), dim3(256)); // => 2, 256, ?
      }
      void describes(void (*kernel)(), int id) { record(id, dim3(1), dim3(4096)); }
      void byNothing() { describes(k, 1); }`,
    );

    it('says so', () => {
      const [{ message }] = diagnosticsOf(check(`${KERNELS} void run() { start(k, dim3(1), dim3(2048)); }`));
      assert.match(message, /2,048 threads.*`start` is not in sight/);
    });
  });

  evaluates(
    'holds a tile kernel to a block of 1',
    `__tile__ int helper() { return 1; } __tile_global__ void tiled() {}
    void run() {
      tiled<<<8>>>(); // => 8, ?x?x?
      tiled<<<8, dim3(1, 2)>>>(); // => 8, 1x2 ! block-threads
      tiled<<<dim3(1, 70000), 1>>>(); // => 1x70000, ?x?x? ! grid-dim
    }`,
    'sm_100',
  );

  evaluates(
    'takes the block from __block_size__',
    `template <int N> __block_size__((N, 2, 1)) __global__ void fixed() {}
    __block_size__((128, 1, 1), (2, 2, 1)) __global__ void clustered() {}
    void run() {
      fixed<64><<<4, 1>>>(); // => 4, 64x2
      fixed<1024><<<4>>>(); // => 4, 1024x2 ! block-threads
      clustered<<<dim3(3, 3)>>>(); // => 3x3, 128
    }`,
    'sm_90',
  );

  evaluates(
    'holds a cluster to the third argument of __launch_bounds__',
    `__global__ void __launch_bounds__(256, 1, 4) __cluster_dims__(4) fits() {}
    __global__ void __launch_bounds__(256, 1, 2) __cluster_dims__(2, 2) over() {}
    void run() {
      fits<<<8, 256>>>(); // => 8, 256
      over<<<dim3(8, 2), 256>>>(); // => 8x2, 256 ! cluster
    }`,
    'sm_90',
  );

  describe('an attribute of the launch, with 96 KiB and no opt-in', () => {
    const launch = (setUp, findings = '') => `void run(int count) {
      cudaLaunchAttribute a[1]; cudaLaunchConfig_t c = {1, 32, 98304, 0, a, 1}; ${setUp}
      cudaLaunchKernelEx(&c, pooled); // => 1, 32, 98304 ${findings}
    }`;
    const mode = (name) =>
      `a[0].id = cudaLaunchAttributeSharedMemoryMode; a[0].val.sharedMemoryMode = cudaSharedMemoryMode${name};`;
    evaluates('allows it', launch(mode('AllowNonPortable')));
    evaluates('may allow it where it cannot be read', launch('fill(a);'));
    evaluates(
      'does not where it asks for the portable size',
      launch(mode('RequirePortable'), '! shared-memory-opt-in'),
    );
    evaluates(
      'does not where it is another',
      launch('a[0].id = cudaLaunchAttributePriority;', '! shared-memory-opt-in'),
    );
    evaluates('does not lift the limit of the GPU', launch(mode('AllowNonPortable'), '! shared-memory'), 'sm_75');
  });
});
