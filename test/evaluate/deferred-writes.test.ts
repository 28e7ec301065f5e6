import { evaluates } from './support';

describe('a library that writes later', () => {
  evaluates(
    'keeps the address that it was given',
    `
    __global__ void count(int *n) { ++*n; }
    void graph(int *d, cudaGraphExec_t exec) {
      int n;
      cudaMemcpyAsync(&n, d, sizeof n, cudaMemcpyDeviceToHost, 0);
      n = 0;
      cudaGraphLaunch(exec, 0);
      k<<<n, 64>>>(); // => ?, 64
    }
    void mapped() {
      int n, *d;
      cudaHostGetDevicePointer(&d, &n, 0);
      n = 0;
      count<<<1, 32>>>(d); // => 1, 32
      k<<<n, 64>>>(); // => ?, 64
    }
    void persistent(MPI_Request r) { int n; MPI_Recv_init(&n, 1, MPI_INT, 0, 0, 0, &r); n = 0; MPI_Start(&r); k<<<n, 64>>>(); } // => ?, 64
    void blob(at::Tensor from) { int n; auto view = torch::from_blob(&n, {1}); n = 0; view.copy_(from); k<<<n, 64>>>(); } // => ?, 64
    void driver(CUdeviceptr d) { int n = 0; cuMemcpy((CUdeviceptr)&n, d, 4); k<<<n, 64>>>(); } // => ?, 64`,
  );

  evaluates(
    'lets callbacks and other threads write globals',
    `
    int blocks;
    void done(void *) { blocks = 4; }
    void callback() { blocks = 0; cudaLaunchHostFunc(0, done, nullptr); k<<<blocks, 64>>>(); } // => ?, 64
    void events() { blocks = 0; glfwPollEvents(); k<<<blocks, 64>>>(); } // => ?, 64
    void waiting() { blocks = 0; usleep(100); k<<<blocks, 64>>>(); } // => ?, 64`,
  );

  evaluates(
    'is not every library call',
    `
    int blocks;
    void global() { blocks = 0; cudaDeviceSynchronize(); k<<<blocks, 64>>>(); } // => 0, 64 ! zero-dim
    void copied(int *d) { int n; cudaMemcpy(&n, d, 4, cudaMemcpyDeviceToHost); n = 0; work(); k<<<n, 64>>>(); } // => 0, 64 ! zero-dim
    void source(int *d) { int n = 0; cudaMemcpyAsync(d, &n, 4, cudaMemcpyHostToDevice, 0); work(); k<<<n, 64>>>(); } // => 0, 64 ! zero-dim`,
  );
});
