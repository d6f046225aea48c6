#pragma once

#include <array>
#include <cstdint>
#include <utility>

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
  const DeviceInfo& about = device_.info();
  const bool is_told = device_.has_extension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  VkPhysicalDeviceMemoryBudgetPropertiesEXT now{};
  now.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT;
  VkPhysicalDeviceMemoryProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &now, {}};
  const PhysicalDevice& physical = device_.physical_device();
  if (is_told) physical.functions().vkGetPhysicalDeviceMemoryProperties2(physical.handle(), &all);

  MemoryBudget total;
  std::array<bool, VK_MAX_MEMORY_HEAPS> counted{};
  for (const std::uint32_t type : detail::rank_memory_types(about, {{0, 0, UINT32_MAX}, memory})) {
    const std::uint32_t heap = about.memory.memoryTypes[type].heapIndex;
    if (std::exchange(counted[heap], true)) continue;
    total.budget_bytes += is_told ? now.heapBudget[heap] : about.memory.memoryHeaps[heap].size;
    total.used_bytes += is_told ? now.heapUsage[heap] : pool_ != nullptr ? pool_->reserved_in(heap) : 0;
    if (memory != Memory::device || about.type != DeviceType::integrated_gpu) break;
  }
  return total;
}

SCORIA_DETAIL_INLINE void MemoryPool::trim() const {
  device_.state().scheduler.collect();
  if (pool_ != nullptr) pool_->trim();
}

}  // namespace scoria
