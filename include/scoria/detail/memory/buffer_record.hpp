#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/device/resource.hpp>
#include <scoria/detail/memory/owned_allocation.hpp>
#include <scoria/device/device.hpp>
#include <scoria/memory/options.hpp>

namespace scoria::detail {

/// A VkBuffer and its memory. Work in flight holds these, not the Buffer.
struct BufferRecord : Resource {
  BufferRecord() = default;
  BufferRecord(const BufferRecord&) = delete;
  BufferRecord& operator=(const BufferRecord&) = delete;
  ~BufferRecord() {
    if (address == 0 || !buffer.owned() || !device->is_moltenvk()) return;
    try {
      VkMemoryRequirements taken{};
      device->vk.vkGetBufferMemoryRequirements(device->handle.get(), buffer.get(), &taken);
      std::shared_ptr<void> memory = new_shared<Backing>(std::move(allocation), std::move(adopted_memory));
      device->scheduler.destroy_when_idle({std::move(memory), std::move(buffer)}, taken.size);
    } catch (...) {  // With no memory to keep it in, the buffer goes at once.
    }
  }

  DeviceState* device = nullptr;
  OwnedAllocation allocation;
  Handle<VkDeviceMemory> adopted_memory;
  Handle<VkBuffer> buffer;
  VkDeviceAddress address = 0;
  VkBufferUsageFlags usage = 0;
  /// The one queue family that may use it, if it is exclusive.
  std::optional<std::uint32_t> family;
  std::string name;

  [[nodiscard]] std::byte* mapped() const noexcept { return allocation.get().mapped; }
  [[nodiscard]] std::string label() const { return name.empty() ? "a buffer" : concat("buffer \"", name, "\""); }

  /// Makes the host's writes to a range of the mapping visible to later submissions.
  void flush(VkDeviceSize offset, VkDeviceSize bytes) const {
    synchronise(device->vk.vkFlushMappedMemoryRanges, offset, bytes, "vkFlushMappedMemoryRanges");
  }
  /// Makes finished work's writes to a range of the mapping visible to the host.
  void invalidate(VkDeviceSize offset, VkDeviceSize bytes) const {
    synchronise(device->vk.vkInvalidateMappedMemoryRanges, offset, bytes, "vkInvalidateMappedMemoryRanges");
  }

 private:
  using Backing = std::pair<OwnedAllocation, Handle<VkDeviceMemory>>;

  void synchronise(PFN_vkFlushMappedMemoryRanges function, VkDeviceSize offset, VkDeviceSize bytes,
                   std::string_view what) const {
    const Allocation& memory = allocation.get();
    if (bytes == 0 || (memory.properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) return;
    const VkDeviceSize atom = device->info().limits.nonCoherentAtomSize;
    const VkDeviceSize first = offset / atom * atom;
    const VkMappedMemoryRange range{VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, memory.memory,
                                    memory.offset + first, round_up(offset + bytes, atom) - first};
    check(function(device->handle.get(), 1, &range), what);
  }
};

/// What a Buffer and its spans share: the record, and the device that must outlive it.
struct BufferOwner {
  Device device;
  std::shared_ptr<BufferRecord> record;
};

inline void read_address(BufferRecord& record) {
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, record.buffer.get()};
  record.address = record.device->vk.vkGetBufferDeviceAddress(record.device->handle.get(), &info);
}

/// Also asks for more than the driver promises, which some give.
[[nodiscard]] inline OwnedAllocation allocate_for(const BufferRecord& record, Memory memory, std::uint32_t types) {
  DeviceState& device = *record.device;
  AllocationRequest request{.memory = memory};
  device.vk.vkGetBufferMemoryRequirements(device.handle.get(), record.buffer.get(), &request.requirements);
  request.requirements.memoryTypeBits &= types;
  try {
    return {device, request};
  } catch (const Error& error) {
    const DeviceInfo& info = device.info();
    if (error.kind() != ErrorKind::out_of_memory || request.requirements.size <= info.largest_allocation) throw;
    throw Error(error.kind(),
                concat("Creating ", record.label(), " failed. ", error.what(), " \"", info.name, "\" promises at most ",
                       info.largest_allocation, " bytes at once. Split the data."),
                error.result());
  }
}

/// `types` has a bit for each memory type that may serve.
[[nodiscard]] inline std::shared_ptr<BufferRecord> create_buffer(DeviceState& device, VkDeviceSize bytes,
                                                                 const BufferOptions& options,
                                                                 std::uint32_t types = ~0U) {
  auto record = std::make_shared<BufferRecord>();
  record->device = &device;
  record->name = options.name;
  if (bytes > device.info().largest_buffer) {
    fail(ErrorKind::out_of_memory, "Creating ", record->label(), " of ", bytes, " bytes failed: on \"",
         device.info().name, "\" a buffer holds at most ", device.info().largest_buffer, ". Split the data.");
  }
  record->usage = options.usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                  VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  VkBufferCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  info.size = round_up<VkDeviceSize>((std::max)(bytes, VkDeviceSize{1}), 4);  // Vulkan has no empty buffers.
  info.usage = record->usage;
  if (device.families.size() > 1) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = static_cast<std::uint32_t>(device.families.size());
    info.pQueueFamilyIndices = device.families.data();
  }
  record->buffer = device.create(device.vk.vkCreateBuffer, device.vk.vkDestroyBuffer, info, "vkCreateBuffer");
  record->allocation = allocate_for(*record, options.memory, types);
  const Allocation& memory = record->allocation.get();
  if (!device.allocator->bind_buffer(memory, record->buffer.get())) {
    check(device.vk.vkBindBufferMemory(device.handle.get(), record->buffer.get(), memory.memory, memory.offset),
          "vkBindBufferMemory");
  }
  read_address(*record);
  device.set_name(VK_OBJECT_TYPE_BUFFER, record->buffer.get(), options.name);
  return record;
}

[[nodiscard]] inline std::shared_ptr<BufferRecord> host_buffer(DeviceState& device, VkBuffer buffer, VkDeviceSize bytes,
                                                               const HostBuffer& host, bool owned) {
  if (buffer == VK_NULL_HANDLE) fail(ErrorKind::invalid_argument, "The host's VkBuffer is null.");
  VkMemoryRequirements actual{};
  device.vk.vkGetBufferMemoryRequirements(device.handle.get(), buffer, &actual);
  if (checked_add(host.offset, bytes, "The end of the host's buffer") > actual.size) {
    fail(ErrorKind::invalid_argument, "The host's buffer holds at most ", actual.size, " bytes, but ", bytes,
         " from offset ", host.offset, " were asked for.");
  }
  auto record = std::make_shared<BufferRecord>();
  record->device = &device;
  record->name = host.name;
  record->usage = host.usage;
  if (!host.concurrent) record->family = host.family.value_or(device.families.front());
  record->buffer = owned ? device.own(buffer, device.vk.vkDestroyBuffer) : Handle<VkBuffer>(buffer);
  if (owned) record->adopted_memory = device.own(host.memory, device.vk.vkFreeMemory);
  if ((host.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0) read_address(*record);
  return record;
}

}  // namespace scoria::detail
