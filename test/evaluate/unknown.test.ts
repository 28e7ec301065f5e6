import { evaluates } from './support';

describe('what becomes unknown', () => {
  evaluates(
    'forgets a variable that an unseen function may take by reference',
    `
    #include "tuner.h"
    void run() {
      int threads = 4096;
      tune(threads);
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'keeps a variable passed by value, by const reference or to a stream',
    `
    void log_value(int); void log_shape(const dim3 &);
    int main() {
      int threads = 2048; dim3 grid(4, 2);
      log_value(threads); log_shape(grid); printf("%d", threads); std::cout << threads << grid.x << std::endl;
      k<<<grid, threads>>>(); // => 4x2, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'forgets what a stream, scanf, fread or memcpy reads into',
    `
    int main(int, char **argv) {
      int a = 0, b = 0, c = 0, d = 0, *device;
      std::istringstream(argv[1]) >> a;
      sscanf(argv[2], "%d", &b);
      fread(&c, sizeof c, 1, stdin);
      cudaMemcpy(&d, device, sizeof d, cudaMemcpyDeviceToHost);
      k<<<dim3(a, b), dim3(c, d)>>>(); // => ?x?, ?x?
    }`,
  );

  evaluates(
    'forgets a variable whose address an option parser kept',
    `
    #include <CLI/CLI.hpp>
    int main(int argc, char **argv) {
      CLI::App app;
      int threads;
      app.add_option("--threads", &threads);
      threads = 0;
      app.parse(argc, argv);
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'forgets a variable whose address is in a table given to unseen code',
    `
    struct Option { const char *name; int *value; };
    void parse(int, char **, const Option *);
    int main(int argc, char **argv) {
      int blocks = 0;
      const Option options[] = {{"blocks", &blocks}, {nullptr, nullptr}};
      parse(argc, argv, options);
      k<<<blocks, 64>>>(); // => ?, 64
    }`,
  );

  evaluates(
    'forgets what a callback given to unseen code writes',
    `
    void for_each_row(std::function<void(int)>);
    void run() {
      int rows = 0;
      for_each_row([&](int) { ++rows; });
      k<<<rows, 64>>>(); // => ?, 64
    }`,
  );

  evaluates(
    'forgets what a thread, std::for_each or std::call_once writes',
    `
    void run(const std::vector<int> &lengths) {
      int a = 0, b = 0, c = 0;
      std::thread worker([&] { a = 4; });
      worker.join();
      std::for_each(lengths.begin(), lengths.end(), [&](int n) { b = std::max(b, n); });
      std::once_flag once;
      std::call_once(once, [&] { c = 64; });
      k<<<dim3(a, b), c>>>(); // => ~4x?, ~64
    }`,
  );

  evaluates(
    'forgets a managed variable that a kernel fills in',
    `
    __managed__ int found = 0;
    __global__ void search() { atomicAdd(&found, 1); }
    int main() {
      found = 0;
      search<<<4, 64>>>(); // => 4, 64
      cudaDeviceSynchronize();
      k<<<found, 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'forgets pinned memory that an asynchronous copy fills in',
    `
    void run(int *device) {
      int *count;
      cudaMallocHost(&count, sizeof(int));
      count[0] = 0;
      cudaMemcpyAsync(count, device, sizeof(int), cudaMemcpyDeviceToHost);
      cudaDeviceSynchronize();
      k<<<count[0], 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'forgets a struct read from a file',
    `
    struct Header { int width = 0, height = 0; };
    int main() {
      Header header;
      std::ifstream in("image.bin");
      in.read(reinterpret_cast<char *>(&header), sizeof header);
      k<<<dim3(header.width, header.height), 64>>>(); // => ?x?, 64
    }`,
  );

  evaluates(
    'forgets the members that a method defined elsewhere may set',
    `
    struct Image { int width = 0, height = 0; void load(const char *); };
    int main() {
      Image image;
      image.load("a.ppm");
      k<<<dim3(image.width, image.height), 64>>>(); // => ?x?, 64
    }`,
  );

  evaluates(
    'does not trust member initialisers when the constructor is defined elsewhere',
    `
    struct Solver { Solver(); int threads = 0; };
    int main() {
      Solver solver;
      k<<<1, solver.threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'does not trust member initialisers in a method with no visible caller',
    `
    class Filter {
      int blocks_ = 0;
      dim3 block_{64, 64};
     public:
      void configure(int n) { blocks_ = n; block_ = dim3(16, 16); }
      void run() { k<<<blocks_, block_>>>(); } // => ?, ?x?x?
    };`,
  );

  evaluates(
    'forgets the targets of std::tie',
    `
    std::pair<int, int> plan(int);
    void run(int n) {
      int blocks = 0, threads = 0;
      std::tie(blocks, threads) = plan(n);
      k<<<blocks, threads>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'forgets an array written at a run-time index',
    `
    void run(int axis, int n) {
      int extent[3] = {0, 0, 0};
      for (int i = 0; i < n; i++) extent[i] = 4;
      k<<<extent[0], 32>>>(); // => live
      int block[2] = {2048, 1};
      block[axis] = 16;
      k<<<1, block[0]>>>(); // => live
    }`,
  );

  evaluates(
    'follows a write through a reference chosen at run time',
    `
    void run(bool wide) {
      int x = 64, y = 64;
      int &smaller = wide ? y : x;
      smaller = 4;
      k<<<1, dim3(x, y)>>>(); // => 1, ~64x~4 | 1, ~4x~64
    }`,
  );

  evaluates(
    'forgets what an unseen macro may assign',
    `
    #include "options.h"
    void run() {
      int threads = 0;
      READ_OPTION(threads, "threads");
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'forgets what inline assembly writes',
    `
    void run() {
      int threads = 0;
      asm volatile("movl $64, %0" : "=r"(threads));
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'follows std::fill, std::iota, std::copy and memcpy into a local array',
    `
    void run() {
      int a[2] = {0, 0}, b[2] = {0, 0}, c[2] = {0, 0}, d[2] = {0, 0};
      std::fill(a, a + 2, 8); std::iota(std::begin(b), std::end(b), 1); std::copy(a, a + 2, c); memcpy(d, a, sizeof d);
      k<<<dim3(a[1], b[1]), dim3(c[1], d[1])>>>(); // => ~8x~2, ~8x~8
    }`,
  );

  evaluates(
    'sees the write of a destructor',
    `
    struct Restore { int &slot; int old; Restore(int &s, int v) : slot(s), old(s) { s = v; } ~Restore() { slot = old; } };
    void run() {
      int threads = 256;
      { Restore scoped(threads, 4096); }
      k<<<1, threads>>>(); // => 1, ~256
    }`,
  );

  evaluates(
    "does not take the base's method for a virtual call on an unknown object",
    `
    struct Op { virtual int threads() const { return 0; } };
    void run(const Op &op, Op *other) {
      k<<<other->threads(), op.threads()>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'forgets a variable kept by reference in an object whose method is unseen',
    `
    struct Tuner { int &threads; explicit Tuner(int &t) : threads(t) {} void tune(); };
    void run() { int threads = 4096; Tuner tuner(threads); tuner.tune(); k<<<1, threads>>>(); } // => 1, ?`,
  );

  evaluates(
    'forgets a variable given to an unseen constructor or in a pointer',
    `
    #include "args.h"
    void fill(void *);
    void run() {
      int a = 0, b = 0, c = 0;
      Option option("a", a);
      int *p = &b; fill(p);
      auto *parser = new Parser(&c); parser->go();
      k<<<dim3(a, b), c>>>(); // => ?x?, ?
    }`,
  );

  evaluates(
    'forgets a struct that an unseen operator reads into',
    `
    struct Shape { int w = 0, h = 0; };
    std::istream &operator>>(std::istream &, Shape &);
    void run(cv::FileNode node) {
      Shape s; std::cin >> s; int t = 0; node["threads"] >> t;
      k<<<dim3(s.w, s.h), t>>>(); // => ?x?, ?
    }`,
  );

  evaluates(
    'sees the write of a stream operator that is defined here',
    `
    struct Shape { int w = 0; };
    std::istream &operator>>(std::istream &in, Shape &s) { return in >> s.w; }
    void run() { Shape s; std::cin >> s; k<<<s.w, 32>>>(); } // => ?, 32`,
  );

  evaluates(
    'forgets the outputs of MPI, image loaders and CUB',
    `
    void run() {
      int ranks = 0, n = 0, w = 0, h = 0; size_t bytes = 0;
      MPI_Comm_size(MPI_COMM_WORLD, &ranks); MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
      unsigned char *image = stbi_load("a.png", &w, &h, nullptr, 0);
      cub::DeviceReduce::Sum(nullptr, bytes, image, image, 4);
      pooled<<<dim3(ranks, n), dim3(w, h), bytes>>>(); // => ?x?, ?x?, ?
    }`,
  );

  evaluates(
    "forgets the outputs of the runtime's other queries",
    `
    __device__ int d_count;
    void run() {
      int devices = 0, count = 0; size_t free = 0, total = 0, pitch = 0; float *p;
      cudaGetDeviceCount(&devices); cudaMemGetInfo(&free, &total); cudaMallocPitch(&p, &pitch, 100, 100);
      cudaMemcpyFromSymbol(&count, d_count, sizeof count);
      k<<<dim3(devices, total >> 30, count), pitch / 4>>>(); // => ?x?x?, ?
    }`,
  );

  evaluates(
    'forgets the neighbours of a member whose address is filled in',
    `
    struct Size { int w, h; };
    void run(FILE *f, int *device) {
      Size s{0, 0}; fread(&s.w, sizeof(int), 2, f);
      k<<<s.h, 32>>>(); // => ?, 32
      int dims[3] = {0}; cudaMemcpy(&dims[0], device, sizeof dims, cudaMemcpyDeviceToHost);
      k<<<dims[2], 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'sees writes through pointer arithmetic, a cast and a member pointer',
    `
    struct Size { int w, h; };
    void run() {
      int d[2] = {0, 0}; int *p = d; *p++ = 4; *p = 8;
      k<<<d[0], d[1]>>>(); // => ~4, ~8
      dim3 block(64, 64); reinterpret_cast<unsigned *>(&block)[1] = 2;
      k<<<1, block>>>(); // => 1, ~64x~2x~1
      Size s{0, 0}; int Size::*m = &Size::w; s.*m = 5;
      k<<<s.w, 32>>>(); // => ~5, 32
    }`,
  );

  evaluates(
    'sees writes through a list of pointers, std::ref and std::exchange',
    `
    void run() {
      int x = 64, y = 64, z = 0, w = 0;
      for (int *p : {&x, &y}) *p /= 4;
      k<<<1, dim3(x, y)>>>(); // => 1, ~16x~16
      auto set = [](int &v) { v = 3; }; std::invoke(set, std::ref(z)); std::exchange(w, 32);
      k<<<z, w>>>(); // => ~3, ~32
    }`,
  );

  evaluates(
    'sees a write through a subscript operator or an accessor',
    `
    struct Dims { int v[2] = {0, 0}; int &operator[](int i) { return v[i]; } int &rows() { return v[1]; } };
    void run() { Dims d; d[0] = 6; d.rows() = 64; k<<<d[0], d.v[1]>>>(); } // => 6, 64`,
  );

  evaluates(
    'sees a write in an OpenMP loop, a condition and an argument list',
    `
    int consume(int);
    void run(int n) {
      int count = 0, t = 0, b = 0;
    #pragma omp parallel for reduction(+ : count)
      for (int i = 0; i < n; i++) count++;
      if ((t = 64) > n) printf("%d", b += 2); else consume(b = 2);
      k<<<dim3(count, b), t>>>(); // => ?x2, 64
    }`,
  );

  evaluates(
    'forgets a mutable member behind a const method',
    `
    struct Cache { mutable int blocks = 0; void warm() const; };
    void run() { const Cache c; c.warm(); k<<<c.blocks, 32>>>(); } // => ?, 32`,
  );

  evaluates(
    'forgets the members of an object whose base is unseen',
    `
    #include "layer.h"
    struct Dense : Layer { int units = 0; void setup() override { units = 8; } };
    void run() { Dense d; d.initialise(); k<<<d.units, 32>>>(); } // => ~8, 32`,
  );

  evaluates(
    'forgets an object that registers itself',
    `
    struct Node; void attach(Node *); void settle();
    struct Node { int size = 0; Node() { attach(this); } };
    void run() { Node n; settle(); k<<<n.size, 32>>>(); } // => ?, 32`,
  );

  evaluates(
    'sees a write through a global pointer',
    `
    static int *s_target;
    static void set() { *s_target = 128; }
    void run() { int t = 0; s_target = &t; set(); k<<<1, t>>>(); } // => 1, ~128`,
  );

  evaluates(
    'sees a write through a pointer into a heap object',
    `
    struct Plan { int threads; };
    static void set(Plan *p) { p->threads = 128; }
    void run() {
      Plan *p = (Plan *)calloc(1, sizeof(Plan)); set(p);
      k<<<1, p->threads>>>(); // => 1, ~128
      auto a = std::make_shared<Plan>(); a->threads = 0; auto b = a; b->threads = 64;
      k<<<1, a->threads>>>(); // => live
    }`,
  );

  evaluates(
    'takes account of a possible alias between parameters',
    `
    void run(dim3 &a, dim3 &b, int *p, int *q) { *p = 0; *q = 64; k<<<1, *q>>>(); } // => 1, ~64
    static void set(int &a, int &b) { a = 4096; b = 64; k<<<1, a>>>(); } // => 1, 64
    int main() { int t; set(t, t); }`,
  );

  evaluates(
    'sees a stored lambda write when it is called',
    `
    struct Hooks { std::function<void()> before; };
    void run() {
      int a = 0, b = 0;
      Hooks hooks; hooks.before = [&] { a = 2; }; hooks.before();
      std::vector<std::function<void()>> steps; steps.push_back([&] { b = 64; });
      for (auto &step : steps) step();
      k<<<a, b>>>(); // => ~2, ~64
    }`,
  );

  evaluates(
    'forgets a volatile or atomic that another thread sets',
    `
    static volatile int s_ready = 0; static std::atomic<int> s_count{0};
    void produce() { s_ready = 1; s_count.fetch_add(1); }
    void run() { while (!s_ready) {} k<<<s_count.load(), 32>>>(); } // => live`,
  );

  evaluates(
    "forgets a variable behind a function pointer or a template's callback",
    `
    template <class F> void with(F f) { int t = 0; f(t); k<<<1, t>>>(); } // => 1, ?
    void run(void (*pick)(int &), std::function<void(dim3 &)> shape) {
      int t = 0; dim3 b(64, 64); pick(t); shape(b);
      k<<<t, b>>>(); // => ?, ?x?x?
    }`,
  );

  evaluates(
    'forgets a variable that getopt_long sets through its table',
    `
    int main(int argc, char **argv) {
      static int wide = 0;
      static struct option options[] = {{"wide", no_argument, &wide, 1}, {0, 0, 0, 0}};
      while (getopt_long(argc, argv, "", options, 0) != -1) {}
      if (wide) k<<<1, 512>>>(); // => 1, 512
    }`,
  );

  evaluates(
    "forgets a variable that Boost's options are bound to",
    `
    namespace po = boost::program_options;
    int main(int argc, char **argv) {
      int n = 0; po::options_description d; po::variables_map m;
      d.add_options()("n", po::value<int>(&n)->default_value(4), "count");
      po::store(po::parse_command_line(argc, argv, d), m); po::notify(m);
      k<<<n, 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'forgets what a host callback writes',
    `
    static void CUDART_CB done(void *p) { *(int *)p = 4; }
    void run(cudaStream_t s) { int n = 0; cudaLaunchHostFunc(s, done, &n); cudaStreamSynchronize(s); k<<<n, 32>>>(); } // => ~4, 32`,
  );

  evaluates(
    'forgets a variable passed on by a forwarding wrapper',
    `
    template <class F, class... A> void checked(F f, A &&...a) { if (f(std::forward<A>(a)...)) abort(); }
    int query(int &);
    void run() { int a = 0, b = 0; checked(query, a); checked(cudaGetDeviceCount, &b); k<<<a, b>>>(); } // => ?, ?`,
  );

  evaluates(
    "does not run an unseen loop macro's body exactly once",
    `
    #include "list.h"
    void run(List *list) { int t = 4096, n = 0; FOR_EACH(item, list) { t /= 2; n++; } k<<<n, t>>>(); } // => ?, ?`,
  );

  evaluates(
    'forgets the members of a parameter that was assigned and then given away',
    `
    void refine(Plan *);
    struct Grid { int blocks; }; void adjust(Grid &);
    void run(Grid *g, Grid &h) { g->blocks = 0; adjust(*g); h.blocks = 0; adjust(h); k<<<g->blocks, h.blocks>>>(); } // => ?, ?`,
  );

  evaluates(
    'forgets a global behind a pointer parameter that may alias it',
    `
    static int s_threads;
    void set(int *p) { *p = 64; }
    void run() { s_threads = 0; set(&s_threads); k<<<1, s_threads>>>(); } // => 1, 64`,
  );
});
