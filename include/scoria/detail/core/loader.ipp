#pragma once

#include <mutex>

#include <scoria/detail/core/loader.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE PFN_vkGetInstanceProcAddr Loader::open() const {
  if (entry_point == nullptr) {
    fail(ErrorKind::invalid_argument, "Scoria was built without a loader (scoria::headers, SCORIA_NO_VOLK). ",
         "Pass vkGetInstanceProcAddr as InstanceOptions::get_instance_proc_addr, or link scoria::scoria.");
  }
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (*entry_point == nullptr && (initialize() != VK_SUCCESS || *entry_point == nullptr)) {
    throw Error(ErrorKind::no_device,
                "The Vulkan loader was not found. Install it (Debian and Ubuntu: libvulkan1; Windows: the GPU's "
                "driver; macOS: the Vulkan SDK).",
                VK_ERROR_INITIALIZATION_FAILED);
  }
  return *entry_point;
}

}  // namespace scoria::detail
