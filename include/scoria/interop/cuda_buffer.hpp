#pragma once

#include <unistd.h>

#include <algorithm>
#include <concepts>
#include <memory>
#include <utility>

#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/interop/cuda_device.hpp>
#include <scoria/memory/buffer.hpp>

namespace scoria {
namespace detail {

inline constexpr VkBufferUsageFlags cuda_buffer_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

/// CUDA's view of exported memory. The import holds a reference of its own, so it may outlive the VkDeviceMemory.
struct CudaMapping {
  CudaHandle<cudaExternalMemory_t, cudaDestroyExternalMemory> memory;
  CudaHandle<void*, cudaFree> data;
};

[[nodiscard]] inline Handle<VkBuffer> create_exportable_buffer(const DeviceState& device, VkDeviceSize bytes,
                                                               VkBufferUsageFlags usage) {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                  VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  VkBufferCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  info.pNext = &external;
  info.size = bytes;
  info.usage = usage;
  if (device.families.size() > 1) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = static_cast<std::uint32_t>(device.families.size());
    info.pQueueFamilyIndices = device.families.data();
  }
  return device.create(device.vk.vkCreateBuffer, device.vk.vkDestroyBuffer, info, "vkCreateBuffer");
}

[[nodiscard]] inline std::uint32_t device_local_type(const DeviceInfo& info, std::uint32_t allowed) {
  for (std::uint32_t type = 0; type < info.memory.memoryTypeCount; ++type) {
    const bool local = (info.memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
    if (local && (allowed >> type & 1U) != 0) return type;
  }
  fail(ErrorKind::unsupported, "\"", info.name, "\" cannot export its own memory. Copy through the host instead.");
}

[[nodiscard]] inline Handle<VkDeviceMemory> bind_exportable_memory(const DeviceState& device, VkBuffer buffer,
                                                                   const VkMemoryRequirements& needs) {
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr,
                                                VK_NULL_HANDLE, buffer};
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated,
                                            VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, &exported,
                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size,
                                  device_local_type(device.info(), needs.memoryTypeBits)};
  auto memory = device.create(device.vk.vkAllocateMemory, device.vk.vkFreeMemory, info, "Allocating a CudaBuffer");
  check(device.vk.vkBindBufferMemory(device.handle.get(), buffer, memory.get(), 0), "vkBindBufferMemory");
  return memory;
}

[[nodiscard]] inline std::unique_ptr<CudaMapping> map_in_cuda(const DeviceState& device, VkDeviceMemory memory,
                                                              VkDeviceSize bytes, const CudaScope& scope) {
  auto mapping = std::make_unique<CudaMapping>();
  cudaExternalMemoryHandleDesc handle{};
  handle.type = cudaExternalMemoryHandleTypeOpaqueFd;
  handle.size = bytes;
  handle.flags = cudaExternalMemoryDedicated;
  const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory,
                                     VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  check(device.vk.vkGetMemoryFdKHR(device.handle.get(), &request, &handle.handle.fd), "vkGetMemoryFdKHR");

  cudaExternalMemory_t imported = nullptr;
  const cudaError_t result = cudaImportExternalMemory(&imported, &handle);
  if (result != cudaSuccess) close(handle.handle.fd);  // On success it is CUDA's.
  check_cuda(result, "cudaImportExternalMemory");
  mapping->memory = {imported, {scope.index()}};

  cudaExternalMemoryBufferDesc whole{};
  whole.size = bytes;
  void* data = nullptr;
  check_cuda(cudaExternalMemoryGetMappedBuffer(&data, imported, &whole), "cudaExternalMemoryGetMappedBuffer");
  mapping->data = {data, {scope.index()}};
  return mapping;
}

}  // namespace detail

struct CudaBufferOptions {
  /// Added to the uses that every Buffer has.
  VkBufferUsageFlags usage = 0;
  std::string name = {};
};

/// A Buffer whose memory CUDA sees too. It starts on CUDA's side; a CudaLink passes it back and forth.
///
/// Each has an allocation of its own, so make few and take subspans. As with `cudaFree`, CUDA's work on it must have
/// finished when it is destroyed; Scoria's need not.
template <Element T>
class CudaBuffer : public Buffer<T> {
 public:
  CudaBuffer() = default;

  template <std::integral Count>
  CudaBuffer(const Device& device, Count count, const CudaBufferOptions& options = {}) {
    const detail::DeviceState& state = device.state();
    const VkDeviceSize bytes = checked_bytes(device.info(), count);
    const detail::CudaScope scope(device, "CudaBuffer");
    const VkBufferUsageFlags usage = detail::cuda_buffer_usage | options.usage;
    detail::Handle<VkBuffer> buffer = detail::create_exportable_buffer(state, bytes, usage);
    VkMemoryRequirements needs{};
    state.vk.vkGetBufferMemoryRequirements(device.handle(), buffer.get(), &needs);
    detail::Handle<VkDeviceMemory> memory = detail::bind_exportable_memory(state, buffer.get(), needs);
    mapping_ = detail::map_in_cuda(state, memory.get(), needs.size, scope);

    Buffer<T>& base = *this;
    base = Buffer<T>::wrap(device, buffer.get(), count, {.usage = usage, .concurrent = true, .name = options.name});
    detail::BufferRecord& record = *base.bytes().owner->record;
    record.buffer = std::move(buffer);
    record.adopted_memory = std::move(memory);
  }

  /// The device pointer for CUDA's kernels and copies.
  [[nodiscard]] T* cuda_data() const noexcept { return mapping_ ? static_cast<T*>(mapping_->data.get()) : nullptr; }

 private:
  static VkDeviceSize checked_bytes(const DeviceInfo& info, std::integral auto count) {
    const VkDeviceSize bytes = detail::checked_multiply(
        detail::checked_cast<std::size_t>(count, "A CudaBuffer's element count"), sizeof(T), "A CudaBuffer's size");
    if (const VkDeviceSize most = (std::min)(info.largest_allocation, info.largest_buffer); bytes > most) {
      detail::fail(ErrorKind::out_of_memory, "Creating a CudaBuffer of ", bytes, " bytes failed: \"", info.name,
                   "\" allocates at most ", most, " at once. Split the data.");
    }
    return detail::round_up<VkDeviceSize>(bytes == 0 ? 1 : bytes, 4);
  }

  std::unique_ptr<detail::CudaMapping> mapping_;
};

}  // namespace scoria
