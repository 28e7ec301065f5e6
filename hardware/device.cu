// Prints the first GPU as JSON, or why there is none.
#include <cstdio>

int main() {
  cudaDeviceProp device;
  const cudaError_t error = cudaGetDeviceProperties(&device, 0);
  if (error != cudaSuccess) {
    std::printf("{\"missing\": \"%s\"}\n", cudaGetErrorString(error));
    return 0;
  }
  std::printf("{\"name\": \"%s\", \"cc\": \"%d.%d\", \"sms\": %d}\n", device.name, device.major, device.minor,
              device.multiProcessorCount);
}
