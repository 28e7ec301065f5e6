// Follows a rule page's example: calls its `run` with made-up arguments, and prints what the runtime says as JSON.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>

static int gCount, gElements;

template <class T>
struct MadeUp {
  static T value() { return gCount; }
};

template <class T>
struct MadeUp<T*> {
  static T* value() {
    void* buffer;
    cudaMalloc(&buffer, gElements * sizeof(T));
    cudaMemset(buffer, 0, gElements * sizeof(T));
    return static_cast<T*>(buffer);
  }
};

template <>
struct MadeUp<cudaStream_t> {
  static cudaStream_t value() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    return stream;
  }
};

static const char* nameOf(cudaError_t error) { return error ? cudaGetErrorName(error) : ""; }

// Returns the name of the launch's error.
template <class... Parameters>
const char* callWithMadeUp(void (*function)(Parameters...)) {
  function(MadeUp<Parameters>::value()...);
  return nameOf(cudaGetLastError());
}

// The runtime does not hear of a launch that the driver refuses.
const char* callWithMadeUp(CUresult (*function)()) {
  return function() ? "a CUresult" : "";
}

// The example of `unknown-size` leaves this to another file.
int tunedThreads() { return 128; }

int main(int, char** arguments) {
  gCount = std::atoi(arguments[1]);
  gElements = std::atoi(arguments[2]);
  const char* refusal = callWithMadeUp(run);
  std::printf("{\"refusal\": \"%s\", \"later\": \"%s\"}\n", refusal, nameOf(cudaDeviceSynchronize()));
}
