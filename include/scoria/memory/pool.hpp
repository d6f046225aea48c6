#pragma once

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>
#include <scoria/memory/statistics.hpp>

namespace scoria {
namespace detail {

class BlockAllocator;
}  // namespace detail

/// A view of the pool from which a device's buffers, images, scratch and staging are cut. With a host's allocator
/// the pool stays empty.
class MemoryPool {
 public:
  explicit MemoryPool(const Device& device);

  [[nodiscard]] MemoryStatistics statistics() const;

  /// Of the heap that serves `memory`, now; an integrated GPU's device memory is all its heaps. Without
  /// VK_EXT_memory_budget: their size and this pool's blocks in them.
  [[nodiscard]] MemoryBudget budget(Memory memory = Memory::device) const;

  /// Returns unused blocks to the driver.
  void trim() const;

 private:
  Device device_;
  detail::BlockAllocator* pool_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/pool.ipp>
#endif
