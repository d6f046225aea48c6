#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/query/query_pool_record.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria::detail {

/// Consecutive queries of a pool.
struct StampBlock {
  static constexpr std::uint32_t size = 32;

  VkQueryPool pool = VK_NULL_HANDLE;
  std::uint32_t first = 0;
};

/// Lends timestamp queries to lists. They share large pools, as Metal has counters for only about 32 pools at a time.
class StampStock {
 public:
  static constexpr std::string_view slot_name = "stamp pools";

  explicit StampStock(const DeviceState& device) : device_(device), reader_(device, {}) {}

  /// Its queries are reset.
  [[nodiscard]] StampBlock take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) add_pool();
    const StampBlock block = spare_.back();
    spare_.pop_back();
    device_.vk.vkResetQueryPool(device_.handle.get(), block.pool, block.first, StampBlock::size);
    return block;
  }

  void give_back(StampBlock block) noexcept {
    const std::lock_guard lock(mutex_);
    spare_.push_back(block);
  }

 private:
  static constexpr std::uint32_t pool_blocks = 64;

  void add_pool() {
    spare_.reserve((pools_.size() + 1) * pool_blocks);
    VkQueryPool pool = pools_.push_back(create_query_pool(device_, reader_, pool_blocks * StampBlock::size)).get();
    for (std::uint32_t block = 0; block < pool_blocks; ++block) spare_.push_back({pool, block * StampBlock::size});
  }

  const DeviceState& device_;
  QueryReader<Timestamp> reader_;
  std::mutex mutex_;
  Vector<Handle<VkQueryPool>> pools_;
  /// It has room for all blocks.
  Vector<StampBlock> spare_;
};

/// A zone, step or command of a list, between two of the list's stamps.
struct StampedSpan {
  std::uint32_t place = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint64_t bytes = 0;
  bool touches_all = true;
};

/// The timestamps of one list, and what lies between them.
class ListStamps : public Resource {
 public:
  explicit ListStamps(DeviceState& device) : device_(device), stock_(device.slot<StampStock>()) {}
  ListStamps(const ListStamps&) = delete;
  ListStamps& operator=(const ListStamps&) = delete;
  ~ListStamps() {
    for (const StampBlock block : blocks_) stock_.give_back(block);
  }

  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }

  /// Makes room for `more` stamps. A list that resets its own queries in `resetting` can run again.
  void reserve(std::size_t more, VkCommandBuffer resetting) {
    while (blocks_.size() * StampBlock::size < count_ + more) {
      blocks_.reserve(blocks_.size() + 1);
      const StampBlock block = blocks_.push_back(stock_.take());
      if (resetting != VK_NULL_HANDLE)
        device_.vk.vkCmdResetQueryPool(resetting, block.pool, block.first, StampBlock::size);
    }
  }

  void write(VkCommandBuffer buffer) noexcept {
    const StampBlock block = block_of(count_);
    device_.vk.vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, block.pool,
                                   block.first + count_ % StampBlock::size);
    ++count_;
  }

  /// Moves the stamps to `target`, which leaves the queries reset for the next run.
  void move_out(VkCommandBuffer buffer, VkBuffer target) const noexcept {
    for (std::uint32_t stamp = 0; stamp < count_; stamp += StampBlock::size) {
      const StampBlock block = block_of(stamp);
      device_.vk.vkCmdCopyQueryPoolResults(buffer, block.pool, block.first, used_from(stamp), target, stamp * stride,
                                           stride, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
      device_.vk.vkCmdResetQueryPool(buffer, block.pool, block.first, used_from(stamp));
    }
  }

  /// No run may be in flight.
  void reset() const noexcept {
    for (const StampBlock block : blocks_)
      device_.vk.vkResetQueryPool(device_.handle.get(), block.pool, block.first, StampBlock::size);
  }

  /// Empty if the list has not run.
  [[nodiscard]] std::vector<std::uint64_t> read() const {
    std::vector<std::uint64_t> ticks(count_);
    for (std::uint32_t stamp = 0; stamp < count_; stamp += StampBlock::size) {
      const StampBlock block = block_of(stamp);
      const VkResult result = device_.vk.vkGetQueryPoolResults(device_.handle.get(), block.pool, block.first,
                                                               used_from(stamp), used_from(stamp) * stride,
                                                               &ticks[stamp], stride, finished_query_flags(device_));
      if (check(result, "vkGetQueryPoolResults") != VK_SUCCESS) return {};
    }
    return ticks;
  }

  /// Each comes before those inside it.
  Vector<StampedSpan> spans;
  /// The first stamp of the run that was counted last. A host's buffer may be read twice for one run.
  std::uint64_t counted = 0;

 private:
  static constexpr std::size_t stride = sizeof(std::uint64_t);

  [[nodiscard]] StampBlock block_of(std::uint32_t stamp) const noexcept { return blocks_[stamp / StampBlock::size]; }

  [[nodiscard]] std::uint32_t used_from(std::uint32_t stamp) const noexcept {
    return (std::min)(StampBlock::size, count_ - stamp);
  }

  const DeviceState& device_;
  StampStock& stock_;
  Vector<StampBlock> blocks_;
  std::uint32_t count_ = 0;
};

}  // namespace scoria::detail
