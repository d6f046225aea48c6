// A CUDA kernel writes keys, Scoria sorts them where they lie, and another CUDA kernel checks the result. Nothing is
// copied, and the host waits only once, at the end.

#include <cstdint>
#include <cstdio>

#include <scoria/interop/cuda.hpp>
#include <scoria/scoria.hpp>

namespace {

constexpr std::uint32_t count = 1U << 24U;
constexpr std::uint32_t block = 256;
constexpr std::uint32_t rounds = 10;

__device__ std::uint32_t faults;

// An odd multiplier shuffles the numbers below a power of two.
__global__ void shuffle(std::uint32_t* keys, std::uint32_t first) {
  const std::uint32_t i = blockIdx.x * block + threadIdx.x;
  keys[i] = first + i * 2654435761U % count;
}

__global__ void check(const std::uint32_t* keys, std::uint32_t first) {
  const std::uint32_t i = blockIdx.x * block + threadIdx.x;
  if (keys[i] != first + i) atomicAdd(&faults, 1);
}

bool run() {
  const scoria::Device device = scoria::device_for_cuda(scoria::Instance(), 0);
  const scoria::Queue queue(device);
  const scoria::RadixSort<std::uint32_t> sort(device);
  const scoria::CudaBuffer<std::uint32_t> keys(device, count);
  cudaStream_t stream = cudaStreamPerThread;
  scoria::CudaLink link(queue, stream);

  for (std::uint32_t round = 0; round < rounds; ++round) {
    shuffle<<<count / block, block, 0, stream>>>(keys.cuda_data(), round);
    link.acquire(keys);
    queue.submit([&](scoria::Commands& cmd) { sort(cmd, keys); });
    link.release(keys);
    check<<<count / block, block, 0, stream>>>(keys.cuda_data(), round);
  }

  std::uint32_t wrong = 0;
  cudaMemcpyFromSymbolAsync(&wrong, faults, sizeof(wrong), 0, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    std::fprintf(stderr, "CUDA failed: %s.\n", cudaGetErrorString(error));
    return false;
  }
  std::printf("%s: %u rounds of %u keys, %u out of place.\n", device.info().name.c_str(), rounds, count, wrong);
  return wrong == 0;
}

}  // namespace

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const scoria::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return error.kind() == scoria::ErrorKind::no_device ? 77 : 1;  // 77 tells a test runner "skipped".
  }
}
