#pragma once

#include <cstddef>

#include <scoria/core/vulkan.hpp>

namespace scoria {

/// What memory is for.
enum class Memory {
  device,    ///< The fastest for kernels; the host reaches it through a Queue.
  upload,    ///< Mapped; the host writes it and the device reads it.
  readback,  ///< Mapped and, where possible, cached; the device writes it and the host reads it.
};

struct AllocationRequest {
  VkMemoryRequirements requirements{};
  Memory memory = Memory::device;
  /// For an optimally tiled image, which must not share a page with a buffer.
  bool image = false;
};

struct Allocation {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  /// The host's address of `offset`; null for Memory::device.
  std::byte* mapped = nullptr;
  VkMemoryPropertyFlags properties = 0;
  /// The allocator's own.
  void* token = nullptr;
};

/// Where a Device gets memory. Called from any thread.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Throws Error on failure. The memory must allow buffer device addresses. Upload and read-back memory must be
  /// mapped; if it is not coherent, offset and size must be multiples of `nonCoherentAtomSize`.
  [[nodiscard]] virtual Allocation allocate(const AllocationRequest& request) = 0;
  virtual void free(const Allocation& allocation) noexcept = 0;

  /// An allocator that must bind its memory itself, as under a lock of its own, does so here and returns true, or
  /// throws Error. False leaves it to Scoria. An image may start at an `offset` into the allocation.
  [[nodiscard]] virtual bool bind_buffer(const Allocation& /*allocation*/, VkBuffer /*buffer*/) { return false; }
  [[nodiscard]] virtual bool bind_image(const Allocation& /*allocation*/, VkImage /*image*/, VkDeviceSize /*offset*/) {
    return false;
  }
};

}  // namespace scoria
