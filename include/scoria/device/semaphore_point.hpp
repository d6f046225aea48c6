#pragma once

#include <cstdint>

#include <scoria/core/vulkan.hpp>

namespace scoria {

/// A semaphore, and for a timeline semaphore its value. A null one is skipped.
struct SemaphorePoint {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;
};

}  // namespace scoria
