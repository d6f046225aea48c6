#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria::detail {

/// Keeps small timestamp pools for reuse.
class StampPoolStock {
 public:
  static constexpr std::string_view slot_name = "stamp pools";
  static constexpr std::uint32_t pool_size = 32;

  explicit StampPoolStock(const DeviceState& device) : device_(device), reader_(device, {}) {
    spare_.reserve(most_kept);
  }

  /// Its queries are reset.
  [[nodiscard]] Handle<VkQueryPool> take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) return create_query_pool(device_, reader_, pool_size);
    Handle<VkQueryPool> pool = std::move(spare_.back());
    spare_.pop_back();
    device_.vk.vkResetQueryPool(device_.handle.get(), pool.get(), 0, pool_size);
    return pool;
  }

  void give_back(Handle<VkQueryPool> pool) noexcept {
    const std::lock_guard lock(mutex_);
    if (spare_.size() < most_kept) spare_.push_back(std::move(pool));
  }

 private:
  static constexpr std::size_t most_kept = 64;

  const DeviceState& device_;
  QueryReader<Timestamp> reader_;
  std::mutex mutex_;
  Vector<Handle<VkQueryPool>> spare_;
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
  explicit ListStamps(DeviceState& device) : device_(device), stock_(device.slot<StampPoolStock>()) {}
  ListStamps(const ListStamps&) = delete;
  ListStamps& operator=(const ListStamps&) = delete;
  ~ListStamps() {
    for (Handle<VkQueryPool>& pool : pools_) stock_.give_back(std::move(pool));
  }

  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }

  /// Makes room for `more` stamps. A list that resets its own queries in `resetting` can run again.
  void reserve(std::size_t more, VkCommandBuffer resetting) {
    while (pools_.size() * pool_size < count_ + more) {
      pools_.push_back(stock_.take());
      if (resetting != VK_NULL_HANDLE) device_.vk.vkCmdResetQueryPool(resetting, pools_.back().get(), 0, pool_size);
    }
  }

  void write(VkCommandBuffer buffer) noexcept {
    device_.vk.vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pools_[count_ / pool_size].get(),
                                   count_ % pool_size);
    ++count_;
  }

  /// Moves the stamps to `target`, which leaves the queries reset for the next run.
  void move_out(VkCommandBuffer buffer, VkBuffer target) const noexcept {
    for (std::uint32_t first = 0; first < count_; first += pool_size) {
      VkQueryPool pool = pools_[first / pool_size].get();
      device_.vk.vkCmdCopyQueryPoolResults(buffer, pool, 0, used_from(first), target, first * stride, stride,
                                           VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
      device_.vk.vkCmdResetQueryPool(buffer, pool, 0, used_from(first));
    }
  }

  /// No run may be in flight.
  void reset() const noexcept {
    for (const Handle<VkQueryPool>& pool : pools_)
      device_.vk.vkResetQueryPool(device_.handle.get(), pool.get(), 0, pool_size);
  }

  /// Empty if the list has not run.
  [[nodiscard]] std::vector<std::uint64_t> read() const {
    std::vector<std::uint64_t> ticks(count_);
    for (std::uint32_t first = 0; first < count_; first += pool_size) {
      const VkResult result =
          device_.vk.vkGetQueryPoolResults(device_.handle.get(), pools_[first / pool_size].get(), 0, used_from(first),
                                           used_from(first) * stride, &ticks[first], stride, VK_QUERY_RESULT_64_BIT);
      if (check(result, "vkGetQueryPoolResults") != VK_SUCCESS) return {};
    }
    return ticks;
  }

  /// Each comes before those inside it.
  Vector<StampedSpan> spans;
  /// The first stamp of the run that was counted last. A host's buffer may be read twice for one run.
  std::uint64_t counted = 0;

 private:
  static constexpr std::uint32_t pool_size = StampPoolStock::pool_size;
  static constexpr std::size_t stride = sizeof(std::uint64_t);

  [[nodiscard]] std::uint32_t used_from(std::uint32_t first) const noexcept {
    return (std::min)(pool_size, count_ - first);
  }

  const DeviceState& device_;
  StampPoolStock& stock_;
  Vector<Handle<VkQueryPool>> pools_;
  std::uint32_t count_ = 0;
};

}  // namespace scoria::detail
