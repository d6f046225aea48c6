#pragma once

#include <concepts>
#include <cstdint>
#include <memory>

#include <scoria/core/size.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

/// The kind of query that reads the device's clock.
struct Timestamp {};

namespace detail {

struct QueryPoolRecord : Resource {
  Handle<VkQueryPool> pool;
};

}  // namespace detail

/// A row of queries. Reset them with `Commands::reset` before each use.
template <std::same_as<Timestamp> Kind>
class QueryPool {
 public:
  template <std::integral Count>
  QueryPool(const Device& device, Count count)
      : device_(device),
        record_(std::make_shared<detail::QueryPoolRecord>()),
        count_(detail::checked_cast<std::uint32_t>(count, "A query pool's size")) {
    detail::DeviceState& state = device.state();
    if (count_ == 0) detail::fail(ErrorKind::invalid_argument, "A query pool needs at least one query.");
    valid_bits_ = state.info().queue_families[state.families.front()].timestampValidBits;
    if (valid_bits_ == 0) detail::fail(ErrorKind::unsupported, "\"", state.info().name, "\" has no timestamps.");
    VkQueryPoolCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
    info.queryType = VK_QUERY_TYPE_TIMESTAMP;
    info.queryCount = count_;
    record_->pool = state.create(state.vk.vkCreateQueryPool, state.vk.vkDestroyQueryPool, info, "vkCreateQueryPool");
  }
  QueryPool(QueryPool&&) noexcept = default;

  [[nodiscard]] std::uint32_t size() const noexcept { return count_; }
  [[nodiscard]] VkQueryPool handle() const noexcept { return record_->pool.get(); }
  [[nodiscard]] const std::shared_ptr<detail::QueryPoolRecord>& record() const noexcept { return record_; }

  /// The time from stamp `from` to stamp `to`. Waits for the submitted work that writes this pool.
  [[nodiscard]] double nanoseconds(std::uint32_t from, std::uint32_t to) const {
    device_.state().scheduler.wait_for_host(*record_, false);
    const std::uint64_t ticks = (read(to) - read(from)) & (UINT64_MAX >> (64 - valid_bits_));
    return static_cast<double>(ticks) * static_cast<double>(device_.info().limits.timestampPeriod);
  }

 private:
  [[nodiscard]] std::uint64_t read(std::uint32_t index) const {
    if (index >= count_)
      detail::fail(ErrorKind::invalid_argument, "Query ", index, " is not among the pool's ", count_, ".");
    std::uint64_t value = 0;
    const VkResult result = device_.functions().vkGetQueryPoolResults(
        device_.handle(), handle(), index, 1, sizeof value, &value, sizeof value, VK_QUERY_RESULT_64_BIT);
    if (detail::check(result, "vkGetQueryPoolResults") == VK_NOT_READY) {
      detail::fail(ErrorKind::invalid_argument, "Timestamp ", index, " has not been written.");
    }
    return value;
  }

  Device device_;
  std::shared_ptr<detail::QueryPoolRecord> record_;
  std::uint32_t count_;
  std::uint32_t valid_bits_ = 0;
};

}  // namespace scoria
