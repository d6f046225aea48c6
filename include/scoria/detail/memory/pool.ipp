#pragma once

#include <cstdint>

#include <scoria/detail/memory/owned_allocation.hpp>
#include <scoria/memory/pool.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE MemoryPool::MemoryPool(const Device& device)
    : device_(device), pool_(device.state().slot<detail::PoolSlot>().own) {}

SCORIA_DETAIL_INLINE MemoryStatistics MemoryPool::statistics() const {
  device_.state().scheduler.collect();
  return pool_ != nullptr ? pool_->statistics() : MemoryStatistics{};
}

SCORIA_DETAIL_INLINE MemoryBudget MemoryPool::budget(Memory memory) const {
  const VkPhysicalDeviceMemoryProperties& about = device_.info().memory;
  const std::uint32_t heap =
      about.memoryTypes[detail::rank_memory_types(about, {{0, 0, UINT32_MAX}, memory}).at(0)].heapIndex;
  if (!device_.has_extension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
    return {about.memoryHeaps[heap].size, pool_ != nullptr ? pool_->reserved_in(heap) : 0};
  }
  VkPhysicalDeviceMemoryBudgetPropertiesEXT now{};
  now.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT;
  VkPhysicalDeviceMemoryProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &now, {}};
  const PhysicalDevice& physical = device_.physical_device();
  physical.functions().vkGetPhysicalDeviceMemoryProperties2(physical.handle(), &all);
  return {now.heapBudget[heap], now.heapUsage[heap]};
}

SCORIA_DETAIL_INLINE void MemoryPool::trim() const {
  device_.state().scheduler.collect();
  if (pool_ != nullptr) pool_->trim();
}

}  // namespace scoria
