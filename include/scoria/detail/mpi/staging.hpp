// The host's memory through which one piece of an exchange passes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <utility>

#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/memory/buffer.hpp>
#include <scoria/memory/mapping.hpp>

namespace scoria::detail::mpi {

/// Ordinary memory, whose address and size suit any driver's `minImportedHostPointerAlignment`.
struct HostPages {
  static constexpr std::size_t alignment = 65536;
  struct Free {
    void operator()(std::byte* pages) const noexcept { ::operator delete (pages, std::align_val_t{alignment}); }
  };

  explicit HostPages(std::size_t bytes)
      : size(static_cast<std::size_t>(round_up(bytes, alignment))),
        data(static_cast<std::byte*>(::operator new (size, std::align_val_t{alignment}))) {
    std::memset(data.get(), 0, size);
  }

  std::size_t size;
  std::unique_ptr<std::byte, Free> data;
};

/// `pages` as a buffer for copies on the queues of `family`. Empty if the device cannot use them as they are.
[[nodiscard]] inline Bytes import_pages(const Device& device, std::uint32_t family,
                                        const std::shared_ptr<const HostPages>& pages) {
  if (!device.has_extension(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) return {};
  constexpr auto kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
  DeviceState& state = device.state();
  VkMemoryHostPointerPropertiesEXT importable{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT, nullptr, 0};
  if (state.vk.vkGetMemoryHostPointerPropertiesEXT(device.handle(), kind, pages->data.get(), &importable) != VK_SUCCESS)
    return {};

  // Work in flight holds the record, and the pages must outlive its VkDeviceMemory.
  const std::shared_ptr<BufferRecord> record(new BufferRecord, [pages](BufferRecord* done) { delete done; });
  record->device = &state;
  record->name = "exchange staging";
  record->usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  record->family = family;
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, kind};
  VkBufferCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  info.pNext = &external;
  info.size = pages->size;
  info.usage = record->usage;
  record->buffer = state.create(state.vk.vkCreateBuffer, state.vk.vkDestroyBuffer, info, "vkCreateBuffer");
  VkMemoryRequirements needs{};
  state.vk.vkGetBufferMemoryRequirements(device.handle(), record->buffer.get(), &needs);

  const VkPhysicalDeviceMemoryProperties& types = device.info().memory;
  for (std::uint32_t type = 0; type < types.memoryTypeCount && needs.size <= pages->size; ++type) {
    const bool is_allowed = ((importable.memoryTypeBits & needs.memoryTypeBits) >> type & 1U) != 0;
    if (!is_allowed || (types.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0) continue;
    const VkImportMemoryHostPointerInfoEXT imported{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, nullptr,
                                                    kind, pages->data.get()};
    const VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &imported, pages->size, type};
    try {
      record->adopted_memory =
          state.create(state.vk.vkAllocateMemory, state.vk.vkFreeMemory, request, "Importing an exchange's staging");
    } catch (const Error& error) {
      // A driver may refuse any import, and tells so by one of several results.
      if (error.kind() == ErrorKind::device_lost) throw;
      return {};
    }
    check(state.vk.vkBindBufferMemory(device.handle(), record->buffer.get(), record->adopted_memory.get(), 0),
          "vkBindBufferMemory");
    return {std::make_shared<const BufferOwner>(BufferOwner{device, record}), 0, pages->size};
  }
  return {};
}

/// MPI is given ordinary memory: a driver's mapping may be of a kind that the kernel cannot pin for a network card or
/// read from another process. A device that cannot reach it gets a mapped buffer beside it, and the host copies.
class Staging {
 public:
  /// `memory` is the direction: `Memory::readback` or `Memory::upload`.
  Staging(const Device& device, std::uint32_t family, std::size_t bytes, Memory memory)
      : pages_(std::make_shared<const HostPages>(bytes)),
        buffer_(import_pages(device, family, pages_)),
        is_imported_(!buffer_.empty()) {
    if (!is_imported_) buffer_ = Buffer<std::byte>(device, bytes, {.memory = memory, .name = "exchange staging"});
  }

  [[nodiscard]] std::byte* message() const noexcept { return pages_->data.get(); }
  [[nodiscard]] Bytes buffer(std::size_t bytes) const { return buffer_.subspan(0, bytes); }

  // The device must be done with the buffer.
  void buffer_to_message(std::size_t bytes) const {
    if (!is_imported_) std::memcpy(message(), Mapping<const std::byte>(buffer(bytes)).data(), bytes);
  }
  void message_to_buffer(std::size_t bytes) const {
    if (is_imported_) return;
    const Mapping<std::byte> target(buffer(bytes));
    std::memcpy(target.data(), message(), bytes);
    target.flush();
  }

 private:
  std::shared_ptr<const HostPages> pages_;
  Bytes buffer_;
  bool is_imported_;
};

}  // namespace scoria::detail::mpi
