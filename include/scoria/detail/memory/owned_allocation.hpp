#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/memory/block_allocator.hpp>

namespace scoria::detail {

/// Finds the device's own pool again. The pool itself is the device's `allocator`, which outlives the slots.
struct PoolSlot {
  static constexpr std::string_view slot_name = "memory pool";

  explicit PoolSlot(DeviceState& device) {
    if (device.allocator) return;
    auto made = new_shared<BlockAllocator>(device);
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

}  // namespace scoria::detail
