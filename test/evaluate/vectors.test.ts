import { evaluates } from './support';

describe("a vector's size", () => {
  evaluates(
    'is known after resize and assign',
    `
    int main() {
      std::vector<float> a, b, c;
      a.resize(2048); b.assign(96, 1.f); c.assign({5.f});
      k<<<b.size(), a.size()>>>(); // => 96, 2048 ! block-threads block-dim
      k<<<c.size(), 32>>>(); // => ~1, 32
    }`,
  );

  evaluates(
    'is unknown after a loop that gives it another',
    `
    void replaced() { std::vector<int> v(0); while (more()) v = std::vector<int>(5); k<<<1, v.size()>>>(); } // => 1, ?
    void listed() { std::vector<int> v{1}; while (more()) v = {1, 2, 3}; k<<<v.size() - 1, 32>>>(); } // => ?, 32
    void grown() { std::vector<int> v(0); for (int i = 0; i < 1000; i++) v.resize(v.size() + 1); k<<<1, v.size()>>>(); } // => 1, ?
    void filled() { std::vector<int> v(64); while (more()) v[0] = 1; k<<<1, v.size()>>>(); } // => 1, 64`,
  );

  evaluates(
    'outlasts unseen code that has only the elements',
    `
    void elements() { std::vector<int> v(2048); load(v.data()); v[0] = 0; wait(); k<<<v[0], v.size()>>>(); } // => ?, 2048 ! block-threads block-dim
    void whole() { std::vector<int> v(2048); load(v.data()); keep(&v); v.resize(2048); wait(); k<<<1, v.size()>>>(); } // => 1, ?
    void rows() { std::vector<std::vector<int>> v{{1}}; load(v.data()); k<<<v[0].size() - 1, v.size()>>>(); } // => ?, 1`,
  );

  evaluates(
    "is known for Thrust's vectors, also as a copy",
    `
    int main() {
      thrust::host_vector<float> host(2048);
      thrust::generate(host.begin(), host.end(), rand);
      thrust::device_vector<float> device = host, other(64);
      device[0] = 1;
      thrust::sort(device.begin(), device.end());
      k<<<other.size(), device.size()>>>(); // => 64, 2048 ! block-threads block-dim
      other.push_back(1);
      k<<<other.size(), 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'is all that is known of a vector on the device',
    `
    __global__ void count(int *total) {}
    int main() {
      thrust::device_vector<int> total{0};
      total[0] = 0;
      count<<<1, 32>>>(total.data().get()); // => 1, 32
      k<<<total[0], 32>>>(); // => ?, 32
      for (int blocks : total) k<<<blocks, 32>>>(); // => ?, 32
    }`,
  );

  evaluates(
    'is the number of braced items only where they are elements',
    `
    struct Point { int x, y; };
    int main() {
      int table[] = {1, 2, 3};
      std::vector<Point> counted{5}, repeated{4, Point{1, 2}}, points{{1, 2}, {3, 4}};
      std::vector<int> range{table, table + 3}, nested{{1, 2}}, numbers{4, 8};
      std::vector<dim3> shapes{3};
      std::vector<std::string> words{"a", "b"};
      k<<<dim3(counted.size(), repeated.size(), range.size()), nested.size()>>>(); // => ~5x~4x~3, ~2
      k<<<dim3(points.size(), numbers.size(), words.size()), shapes.size()>>>(); // => 2x2x2, 1
      std::vector<void (*)()> kernels{k, pooled};
      k<<<kernels.size(), 32>>>(); // => 2, 32
    }`,
  );
});
