#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include <scoria/device/device.hpp>
#include <scoria/memory/block_allocator.hpp>

namespace scoria {
namespace detail {

/// Finds the device's own pool again. The pool itself is the device's `allocator`, which outlives the slots.
struct PoolSlot {
  static constexpr std::string_view slot_name = "memory pool";

  explicit PoolSlot(DeviceState& device) {
    if (device.allocator) return;
    auto made = std::make_shared<BlockAllocator>(device);
    own = made.get();
    device.allocator = std::move(made);
  }

  BlockAllocator* own = nullptr;  ///< Null if the host gave an allocator.
};

/// Memory that goes back to the device's allocator when this dies.
class OwnedAllocation {
 public:
  OwnedAllocation() = default;

  /// Memory that only work in flight still holds is waited for before the request is given up.
  OwnedAllocation(DeviceState& device, const AllocationRequest& request) {
    static_cast<void>(device.slot<PoolSlot>());
    device.scheduler.collect();
    try {
      allocation_ = device.allocator->allocate(request);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory) throw;
      device.scheduler.drain();
      allocation_ = device.allocator->allocate(request);
    }
    allocator_ = device.allocator.get();
  }

  OwnedAllocation(OwnedAllocation&& other) noexcept { *this = std::move(other); }
  OwnedAllocation& operator=(OwnedAllocation&& other) noexcept {
    std::swap(allocator_, other.allocator_);
    std::swap(allocation_, other.allocation_);
    return *this;
  }
  ~OwnedAllocation() {
    if (allocator_ != nullptr) allocator_->free(allocation_);
  }

  [[nodiscard]] const Allocation& get() const noexcept { return allocation_; }

 private:
  Allocator* allocator_ = nullptr;
  Allocation allocation_;
};

}  // namespace detail

struct MemoryBudget {
  std::uint64_t budget_bytes = 0;  ///< What this process can take from the heap before allocations fail or slow down.
  std::uint64_t used_bytes = 0;    ///< What it has taken.
};

/// A view of the pool from which a device's buffers, images, scratch and staging are cut. With a host's allocator
/// the pool stays empty.
class MemoryPool {
 public:
  explicit MemoryPool(const Device& device) : device_(device), pool_(device.state().slot<detail::PoolSlot>().own) {}

  [[nodiscard]] MemoryStatistics statistics() const {
    device_.state().scheduler.collect();
    return pool_ != nullptr ? pool_->statistics() : MemoryStatistics{};
  }

  /// Of the heap that serves `memory`, now. Without VK_EXT_memory_budget: the heap's size and this pool's blocks in it.
  [[nodiscard]] MemoryBudget budget(Memory memory = Memory::device) const {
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

  /// Returns unused blocks to the driver.
  void trim() const {
    device_.state().scheduler.collect();
    if (pool_ != nullptr) pool_->trim();
  }

 private:
  Device device_;
  detail::BlockAllocator* pool_;
};

}  // namespace scoria
