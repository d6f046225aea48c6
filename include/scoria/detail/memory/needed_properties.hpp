#pragma once

#include <scoria/device/allocator.hpp>

namespace scoria::detail {

/// What a memory type must have to serve as `memory`. Device memory does not spill into the host's, where kernels would
/// slow down fiftyfold without a word. But all heaps of an integrated GPU are the same RAM, of which the firmware may
/// call only a few hundred MB device-local.
[[nodiscard]] constexpr VkMemoryPropertyFlags needed_properties(Memory memory, bool is_integrated_gpu) noexcept {
  if (memory != Memory::device) return VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  return is_integrated_gpu ? 0 : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
}

}  // namespace scoria::detail
