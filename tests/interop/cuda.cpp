#include <scoria/interop/cuda.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <random>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/scoria.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using Words = std::vector<std::uint32_t>;

bool cuda_has_a_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

/// CUDA's first GPU under Vulkan's validation, with a stream that nothing else waits for.
class SharedGpu {
 public:
  explicit SharedGpu(const DeviceOptions& options = {}) : device(make_device(options)), queue(device) {
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  }
  SharedGpu(const SharedGpu&) = delete;
  SharedGpu& operator=(const SharedGpu&) = delete;
  ~SharedGpu() { CHECK(cudaStreamDestroy(stream) == cudaSuccess); }

  /// Makes the stream late, so that work which does not wait for it goes wrong.
  void dawdle() const {
    const auto sleep = [](void* /*data*/) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
    REQUIRE(cudaLaunchHostFunc(stream, sleep, nullptr) == cudaSuccess);
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    REQUIRE(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream) == cudaSuccess);
  }

  [[nodiscard]] Words read(const CudaBuffer<std::uint32_t>& buffer) const {
    Words words(buffer.size());
    copy(words.data(), buffer.cuda_data(), buffer.size_bytes());
    REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
    return words;
  }

  Validation validation;
  Device device;
  Queue queue;
  cudaStream_t stream = nullptr;

 private:
  [[nodiscard]] Device make_device(const DeviceOptions& options) const {
    if (!cuda_has_a_gpu()) SKIP("CUDA sees no GPU");
    return device_for_cuda(Instance(validation.options()), 0, options);
  }
};

std::ptrdiff_t open_files() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

TEST_CASE("sharing with CUDA names the extension that the device was made without", "[cuda]") {
  const Gpu gpu;
  CHECK(refuses([&] { return CudaBuffer<float>(gpu.device, 4); }, ErrorKind::unsupported,
                {"VK_KHR_external_memory_fd", "device_for_cuda"}));
  CHECK(refuses([&] { const CudaLink link(gpu.queue, nullptr); }, ErrorKind::unsupported, {"with_cuda"}));
}

TEST_CASE("impossible sizes and CUDA devices are refused", "[cuda]") {
  const Gpu gpu;
  CHECK(refuses([&] { return CudaBuffer<float>(gpu.device, -1); }, ErrorKind::invalid_argument, {"negative"}));
  CHECK(refuses([&] { return CudaBuffer<double>(gpu.device, 1ULL << 61U); }, ErrorKind::invalid_argument, {"64 bits"}));
  CHECK(refuses([&] { return device_for_cuda(gpu.instance, 99); },
                cuda_has_a_gpu() ? ErrorKind::invalid_argument : ErrorKind::no_device, {"CUDA"}));
}

TEST_CASE("CUDA writes keys, Scoria sorts them and CUDA reads them", "[cuda]") {
  // One family makes the buffers exclusive, several make them concurrent.
  for (const DeviceOptions& options : {DeviceOptions{.compute_queues = 1, .transfer_queues = 0}, DeviceOptions{}}) {
    const SharedGpu gpu(options);
    CHECK(cuda_device_of(gpu.device.physical_device()) == 0);
    const RadixSort<std::uint32_t> sort(gpu.device);
    const Queue other(gpu.device, {.index = 1});
    const CudaBuffer<std::uint32_t> source(gpu.device, 200'003);
    const CudaBuffer<std::uint32_t> keys(gpu.device, source.size());
    CudaLink link(gpu.queue, gpu.stream);
    for (std::uint32_t seed = 0; seed < 2; ++seed) {
      Words expected(keys.size());
      std::generate(expected.begin(), expected.end(), std::mt19937(seed));
      gpu.copy(source.cuda_data(), expected.data(), source.size_bytes());
      gpu.dawdle();
      gpu.copy(keys.cuda_data(), source.cuda_data(), keys.size_bytes());
      link.acquire(keys);
      other.submit([&](Commands& cmd) { sort(cmd, keys); });
      link.release(keys);
      const Words sorted = gpu.read(keys);
      std::sort(expected.begin(), expected.end());
      CHECK(sorted == expected);
    }
  }
}

TEST_CASE("a CudaSemaphore holds a stream and a queue back for each other", "[cuda]") {
  const SharedGpu gpu;
  const CudaSemaphore semaphore(gpu.device);
  gpu.dawdle();
  semaphore.signal(gpu.stream, 1);
  const Event done = gpu.queue.submit([](Commands&) {}, {.wait_for = {semaphore.at(1)}});
  CHECK_FALSE(done.ready());
  done.wait();

  semaphore.wait(gpu.stream, 5);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  CHECK(cudaStreamQuery(gpu.stream) == cudaErrorNotReady);
  gpu.queue.submit([](Commands&) {}, {.signal = {semaphore.at(5)}}).wait();
  CHECK(cudaStreamSynchronize(gpu.stream) == cudaSuccess);
}

TEST_CASE("CudaBuffers can be empty, moved and dropped in flight, and leak no file", "[cuda]") {
  const SharedGpu gpu;
  CudaLink link(gpu.queue, gpu.stream);
  CudaBuffer<std::uint32_t> kept;
  const auto replace = [&](std::uint32_t count) {
    CudaBuffer<std::uint32_t> next(gpu.device, count);
    const CudaBuffer<std::uint32_t> dropped(gpu.device, count);
    link.acquire(next, dropped);
    gpu.queue.submit([&](Commands& cmd) {
      cmd.fill(dropped, count);
      cmd.copy(dropped, next);
    });
    link.release(next);
    kept = std::move(next);
  };
  const auto cycle = [&] {
    for (std::uint32_t count = 0; count < 8; ++count) {
      replace(count);
      CHECK(gpu.read(kept) == Words(count, count));
    }
    gpu.device.drain();
    return open_files();
  };
  const std::ptrdiff_t warm = cycle();
  CHECK(cycle() == warm);
}

}  // namespace
