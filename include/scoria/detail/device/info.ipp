#pragma once

#include <compare>
#include <string_view>

#include <scoria/detail/core/names.hpp>
#include <scoria/device/info.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE bool DeviceInfo::has_extension(std::string_view extension) const {
  return detail::contains(extensions, extension);
}

SCORIA_DETAIL_INLINE VkDeviceSize DeviceInfo::local_memory() const noexcept {
  VkDeviceSize bytes = 0;
  for (const MemoryHeap& heap : heaps) {
    if (heap.device_local && heap.bytes > bytes) bytes = heap.bytes;
  }
  return bytes;
}

SCORIA_DETAIL_INLINE std::strong_ordering operator<=>(const DeviceInfo& a, const DeviceInfo& b) noexcept {
  if (a.type != b.type) return a.type <=> b.type;
  if (a.local_memory() != b.local_memory()) return a.local_memory() <=> b.local_memory();
  if (a.name != b.name) return a.name <=> b.name;
  if (a.uuid != b.uuid) return a.uuid <=> b.uuid;
  return a.driver_id <=> b.driver_id;
}

}  // namespace scoria
