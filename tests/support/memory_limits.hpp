#pragma once

#include "support/fake_driver.hpp"

namespace scoria::test {

/// A device with this maxMemoryAllocationSize and this maxBufferSize.
inline FakeDevice with_limits(VkDeviceSize allocation, VkDeviceSize buffer) {
  return {.properties = [=](VkPhysicalDeviceProperties2& all) {
    if (auto* v11 = find_in_chain<VkPhysicalDeviceVulkan11Properties>(
            all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)) {
      v11->maxMemoryAllocationSize = allocation;
    }
    if (auto* sizes = find_in_chain<VkPhysicalDeviceMaintenance4Properties>(
            all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES)) {
      sizes->maxBufferSize = buffer;
    }
  }};
}

}  // namespace scoria::test
