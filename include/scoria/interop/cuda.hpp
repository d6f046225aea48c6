#pragma once

// Buffers and timeline semaphores shared with the CUDA runtime, on Linux. Link cudart.

#include <unistd.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <scoria/command/queue.hpp>
#include <scoria/interop/cuda_buffer.hpp>
#include <scoria/interop/cuda_device.hpp>

namespace scoria {

/// A timeline semaphore, starting at 0, that Vulkan and CUDA both wait on and signal. Each signal must be of a higher
/// value than the one before, and all work that uses it must have finished when it is destroyed.
class CudaSemaphore {
 public:
  explicit CudaSemaphore(const Device& device) : device_(device) {
    const detail::CudaScope scope(device, "CudaSemaphore");
    create();
    import_to_cuda(scope);
  }
  CudaSemaphore(const CudaSemaphore&) = delete;
  CudaSemaphore& operator=(const CudaSemaphore&) = delete;

  [[nodiscard]] VkSemaphore handle() const noexcept { return semaphore_.get(); }
  [[nodiscard]] cudaExternalSemaphore_t cuda_handle() const noexcept { return imported_.get(); }
  /// For `SubmitOptions::wait_for` and `signal`.
  [[nodiscard]] SemaphorePoint at(std::uint64_t value) const noexcept { return {handle(), value}; }

  /// Raises the semaphore to `value` when the stream's earlier work has finished.
  void signal(cudaStream_t stream, std::uint64_t value) const {
    cudaExternalSemaphore_t semaphore = cuda_handle();
    cudaExternalSemaphoreSignalParams parameters{};
    parameters.params.fence.value = value;
    detail::check_cuda(cudaSignalExternalSemaphoresAsync(&semaphore, &parameters, 1, stream), "Signalling from CUDA");
  }

  /// Holds the stream's later work back until the semaphore has reached `value`.
  void wait(cudaStream_t stream, std::uint64_t value) const {
    cudaExternalSemaphore_t semaphore = cuda_handle();
    cudaExternalSemaphoreWaitParams parameters{};
    parameters.params.fence.value = value;
    detail::check_cuda(cudaWaitExternalSemaphoresAsync(&semaphore, &parameters, 1, stream), "Waiting in CUDA");
  }

 private:
  void create() {
    const detail::DeviceState& state = device_.state();
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                               VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, &exported,
                                             VK_SEMAPHORE_TYPE_TIMELINE, 0};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0};
    semaphore_ = state.create(state.vk.vkCreateSemaphore, state.vk.vkDestroySemaphore, info, "vkCreateSemaphore");
  }

  void import_to_cuda(const detail::CudaScope& scope) {
    cudaExternalSemaphoreHandleDesc description{};
    description.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
    const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, handle(),
                                          VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    detail::check(device_.functions().vkGetSemaphoreFdKHR(device_.handle(), &request, &description.handle.fd),
                  "vkGetSemaphoreFdKHR");
    cudaExternalSemaphore_t imported = nullptr;
    const cudaError_t result = cudaImportExternalSemaphore(&imported, &description);
    if (result != cudaSuccess) close(description.handle.fd);  // On success it is CUDA's.
    detail::check_cuda(result, "cudaImportExternalSemaphore");
    imported_ = {imported, {scope.index()}};
  }

  Device device_;
  detail::Handle<VkSemaphore> semaphore_;
  detail::CudaHandle<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> imported_;
};

/// Passes CudaBuffers between a CUDA stream and Scoria without making the host wait. One thread at a time may use it.
/// The stream must outlive it, and its destructor waits for both sides.
class CudaLink {
 public:
  CudaLink(const Queue& queue, cudaStream_t stream)
      : queue_(queue), stream_(stream), from_cuda_(queue.device()), to_cuda_(queue.device()) {}

  ~CudaLink() {
    cudaStreamSynchronize(stream_);
    try {
      last_.wait();
    } catch (const Error&) {  // A lost device runs nothing more.
    }
  }

  /// Scoria's later work on the buffers, on any queue, follows what the stream has been given so far.
  template <Element... T>
  void acquire(const CudaBuffer<T>&... buffers) {
    const CommandList list = record_transfer("acquire", std::array<ByteRange, sizeof...(T)>{buffers.bytes()...}, true);
    from_cuda_.signal(stream_, ++count_);
    last_ = queue_.submit(list, {.wait_for = {from_cuda_.at(count_)}});
  }

  /// The stream's later work follows all that has been submitted on the buffers so far, on any queue.
  template <Element... T>
  void release(const CudaBuffer<T>&... buffers) {
    const CommandList list = record_transfer("release", std::array<ByteRange, sizeof...(T)>{buffers.bytes()...}, false);
    last_ = queue_.submit(list, {.signal = {to_cuda_.at(++count_)}});
    to_cuda_.wait(stream_, count_);
  }

 private:
  /// The change of owner that Vulkan asks for. Declared as a write, it also orders the device's other queues.
  [[nodiscard]] CommandList record_transfer(std::string_view name, std::span<const ByteRange> ranges,
                                            bool acquires) const {
    const Device& device = queue_.device();
    const std::uint32_t own = device.state().families.size() > 1 ? VK_QUEUE_FAMILY_IGNORED : queue_.family();
    VkBufferMemoryBarrier barrier{};
    barrier.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER;
    barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.srcQueueFamilyIndex = acquires ? VK_QUEUE_FAMILY_EXTERNAL : own;
    barrier.dstQueueFamilyIndex = acquires ? own : VK_QUEUE_FAMILY_EXTERNAL;
    barrier.size = VK_WHOLE_SIZE;
    return queue_.record([&](Commands& cmd) {
      for (const ByteRange& range : ranges) {
        cmd.check_usable(name, range, 0);
        if (range.size == 0) continue;
        barrier.buffer = range.handle();
        cmd.declare(name, std::array{BufferAccess{range, Access::write, Stage::transfer}}, [&](VkCommandBuffer buffer) {
          device.functions().vkCmdPipelineBarrier(buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 1, &barrier, 0,
                                                  nullptr);
        });
      }
    });
  }

  Queue queue_;
  cudaStream_t stream_;
  // One for each direction, so that each is signalled in order whatever the order of calls.
  CudaSemaphore from_cuda_;
  CudaSemaphore to_cuda_;
  std::uint64_t count_ = 0;
  Event last_;
};

}  // namespace scoria
