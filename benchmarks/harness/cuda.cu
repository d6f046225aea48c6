#include "harness/cuda.hpp"

#include <cuda_runtime.h>

#include <cstring>
#include <stdexcept>
#include <type_traits>

#include "harness/repeat.hpp"
#include "harness/result.hpp"

namespace bench::cuda {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

Owned<cudaStream_t> make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  return {stream, cudaStreamDestroy};
}

Owned<cudaEvent_t> make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

void run_batch(const Work& work, Stream stream) {
  for (std::size_t i = 0; i < work.batch; ++i) work.run(stream, i);
}

Owned<cudaGraphExec_t> capture(const Work& work, Stream stream) {
  cudaGraphExec_t runnable = nullptr;
  if (work.as_graph) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    run_batch(work, stream);
    check(cudaStreamEndCapture(stream, &graph));
    const Owned<cudaGraph_t> owned(graph, cudaGraphDestroy);
    check(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  }
  return {runnable, cudaGraphExecDestroy};
}

/// Keeps the GPU busy while the host enqueues the timed work, so that the host's time is not counted.
__global__ void hold(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

}  // namespace

bool open(const std::uint8_t* uuid) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return false;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device));
    if (std::memcmp(properties.uuid.bytes, uuid, sizeof properties.uuid.bytes) == 0) {
      check(cudaSetDevice(device));
      check(cudaFree(nullptr));
      return true;
    }
  }
  return false;
}

std::string version() {
  return std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

void check(int status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const std::string message = std::string("CUDA: ") + cudaGetErrorString(static_cast<cudaError_t>(status));
  if (status == cudaErrorMemoryAllocation) throw Skipped(message);
  if (status == cudaErrorNoKernelImageForDevice) {
    throw std::runtime_error(message + "; configure with -DCMAKE_CUDA_ARCHITECTURES=native");
  }
  throw std::runtime_error(message);
}

Memory::Memory(std::size_t bytes) : bytes_(bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes));
  data_.reset(data, cudaFree);
}

Memory::Memory(const void* source, std::size_t bytes) : Memory(bytes) { copy(data(), source, bytes); }

void copy(void* target, const void* source, std::size_t bytes) {
  check(cudaMemcpy(target, source, bytes, cudaMemcpyDefault));
  check(cudaDeviceSynchronize());
}

void copy_async(void* target, const void* source, std::size_t bytes, Stream stream) {
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream));
}

double time_on_device(const Work& work) {
  const auto stream = make_stream();
  const auto start = make_event();
  const auto stop = make_event();
  const auto graph = capture(work, stream.get());
  const auto sample = [&] {
    if (work.prepare) work.prepare(stream.get());
    hold<<<1, 1, 0, stream.get()>>>(200000);
    check(cudaGetLastError());
    check(cudaEventRecord(start.get(), stream.get()));
    if (graph) {
      check(cudaGraphLaunch(graph.get(), stream.get()));
    } else {
      run_batch(work, stream.get());
    }
    check(cudaEventRecord(stop.get(), stream.get()));
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return 1000.0 * milliseconds / static_cast<double>(work.batch);
  };
  // The first run may also have to load its kernels, which the millisecond allows for.
  return median_of(sample, device_patience, 2 * work.rival_microseconds + 1000);
}

}  // namespace bench::cuda
