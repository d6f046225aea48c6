#pragma once

#include <string_view>

#include <scoria/core/error.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE void fail_call(VkResult result, std::string_view what) {
  const auto error = [&](ErrorKind kind, std::string_view reason) {
    return Error(kind, concat(what, " failed: ", reason, " (VkResult ", static_cast<int>(result), ")."), result);
  };
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      throw error(ErrorKind::out_of_memory, "the host is out of memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      throw error(ErrorKind::out_of_memory, "the device is out of memory; free buffers or work in smaller pieces");
    case VK_ERROR_TOO_MANY_OBJECTS:
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_FRAGMENTED_POOL:
    case VK_ERROR_MEMORY_MAP_FAILED:
      throw error(ErrorKind::out_of_memory, "the driver has no room for another object; free some");
    case VK_ERROR_DEVICE_LOST:
      throw error(ErrorKind::device_lost, "the device was lost; destroy its objects and create a new Device");
    case VK_ERROR_LAYER_NOT_PRESENT:
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_FEATURE_NOT_PRESENT:
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
      throw error(ErrorKind::unsupported, "a layer, extension, feature or format is not supported");
    default:
      throw error(ErrorKind::vulkan, "the driver reported an error");
  }
}

}  // namespace scoria::detail
