import { evaluates } from './support';

describe('writes that are easy to overlook', () => {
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
    'a conditional and a decltype can name the variable itself',
    `
    void run() {
      int a = 2048, b = 1; (a > b ? a : b) = 64;
      int c = 2048; int &alias = c; decltype(alias) again = c; again = 64;
      k<<<a, c>>>(); // => 64, 64
    }`,
  );

  evaluates(
    'forgets a variable whose address is among the further arguments of a variadic function',
    `
    int ask(const char *format, ...) { va_list list; va_start(list, format); int n = vscanf(format, list); va_end(list); return n; }
    void store(int count, ...) { va_list list; va_start(list, count); *va_arg(list, int *) = 64; va_end(list); }
    int main() {
      int asked = 0, stored = 0, copied = 2048;
      ask("%d", &asked); store(1, &stored); store(1, copied);
      k<<<asked, stored>>>(); // => ?, ?
      k<<<1, copied>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'forgets the operands of an unseen operator that stands as a statement',
    `
    static int shared = 0;
    template <class Archive> void load(Archive &archive) { int a = 0, b = 0; archive & a & b; k<<<a, b>>>(); } // => ?, ?
    void restore(PUP::er &packer) { packer | shared; }
    void run() { k<<<1, shared>>>(); } // => 1, ?
    void mask(Flags flags) { int t = 2048; use(flags & t); std::cout << t; k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'forgets a variable that a prototype takes through an alias or a converting constructor',
    `
    namespace io { typedef int &Result; using Answer = Result; template <class T> using Out = T &; using In = const int &; }
    struct Output { Output(int &); int size; using Count = int &; static void count(Count n) { n = 5; } };
    void counted() { int n = 0; Output::count(n); k<<<n, 32>>>(); } // => 5, 32
    void first(io::Answer); void second(const io::Out<int>); void third(const Output &); void reads(io::In);
    int main() {
      int a = 0, b = 0, c = 0, d = 2048;
      first(a); second(b); third(c); reads(d);
      k<<<dim3(a, b), c>>>(); // => ?x?, ?
      k<<<1, d>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'passes the arguments of make_unique and make_shared to the constructor',
    `
    struct Probe { Probe(int &found) { found = 64; } };
    struct Blur { Blur(int side) { k<<<1, dim3(side, side)>>>(); } }; // => 1, 33x33 ! block-threads
    static int width = 0;
    void open() { auto image = std::make_shared<Image>("a.png", width); }
    int main() {
      int found = 0, side = 33, length = 2048;
      auto probe = std::make_unique<Probe>(found);
      auto blur = std::make_shared<Blur>(side);
      auto floats = std::make_unique<float[]>(length);
      auto list = std::make_shared<std::vector<int>>(length);
      k<<<width, found>>>(); // => ?, 64
      k<<<side, length>>>(); // => 33, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'forgets every row of a table that is written from its first element on',
    `
    void read(FILE *file) { int a[2][2] = {}; fread(&a[0][0], 4, 4, file); k<<<a[1][1], 32>>>(); } // => ?, 32
    void filled() { int a[2][2][2] = {}; std::fill_n(a[0][0], 8, 1); k<<<a[1][1][1], 32>>>(); } // => ?, 32
    void flat(int i) { int a[2][2] = {}; int *p = &a[0][0]; p[i] = 4; k<<<a[1][1], 32>>>(); } // => ?, 32
    void past() { int a[2][2] = {}; int *p = a[0]; p[3] = 4; k<<<a[1][1], 32>>>(); } // => ~4, 32
    void inside() { int a[2][2] = {{1, 2}, {3, 4}}; a[0][1] = 8; k<<<a[0][1], a[1][1]>>>(); } // => 8, 4`,
  );

  evaluates(
    'forgets the members after the one at which a library starts to write several',
    `
    struct Grid { int nx, ny; };
    void broadcast() { Grid g{}; MPI_Bcast(&g.nx, 2, MPI_INT, 0, MPI_COMM_WORLD); k<<<g.ny, 32>>>(); } // => ?, 32
    void viewport() { int4 v{}; glGetIntegerv(GL_VIEWPORT, &v.x); k<<<v.z, 32>>>(); } // => ?, 32
    void copied(int *from) { dim3 b(0, 0, 0); std::copy_n(from, 3, &b.x); k<<<1, b>>>(); } // => 1, ?x?x?
    void single() { Grid g{0, 7}; MPI_Comm_rank(MPI_COMM_WORLD, &g.nx); k<<<g.ny, 32>>>(); } // => 7, 32`,
  );

  evaluates(
    'counts an offset in the units of the pointer, not of the array',
    `
    int main() {
      int sizes[8] = {0, 0, 0, 0, 32};
      *(int *)((char *)sizes + 4) = 2048;
      k<<<sizes[1], sizes[4]>>>(); // => ~2048, ~32
    }`,
  );

  evaluates(
    'follows a reference to the result of an assignment',
    `int main() { int a, b = 0; int &first = (a = 0), &second = ++b; first = 4; second = 64; k<<<a, b>>>(); } // => 4, 64`,
  );
});
