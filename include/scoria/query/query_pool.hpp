#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/core/size.hpp>
#include <scoria/device/device.hpp>
#include <scoria/query/kinds.hpp>

namespace scoria {

/// The most queries of one pool. Vulkan has no limit, but lavapipe crashes on a pool of 2^32 - 1.
inline constexpr std::uint32_t query_pool_limit = 1U << 24U;

namespace detail {

struct QueryPoolRecord;

[[nodiscard]] std::shared_ptr<QueryPoolRecord> make_query_pool_record();
[[nodiscard]] Handle<VkQueryPool>& pool_of(QueryPoolRecord& record) noexcept;

/// Where the device allows it, the queries start out reset.
[[nodiscard]] Handle<VkQueryPool> create_query_pool(const DeviceState& device, const VkQueryPoolCreateInfo& info);

[[nodiscard]] Handle<VkQueryPool> create_query_pool(const DeviceState& device, const auto& reader,
                                                    std::uint32_t count) {
  VkQueryPoolCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
  info.queryCount = count;
  reader.describe(info);
  return create_query_pool(device, info);
}

[[nodiscard]] Handle<VkQueryPool> own_query_pool(const DeviceState& device, VkQueryPool pool) noexcept;

/// Whether the submitted work that uses the pool has finished.
[[nodiscard]] bool is_written(DeviceState& device, const QueryPoolRecord& pool);
void wait_until_written(DeviceState& device, const QueryPoolRecord& pool, std::uint32_t index);

}  // namespace detail

/// Timestamp, PipelineStatistics or PerformanceCounters.
template <class Kind>
concept QueryKind = std::constructible_from < detail::QueryReader<Kind>,
const detail::DeviceState&, const Kind& > ;

/// A row of queries. Reset them with `Commands::reset` before each use.
template <QueryKind Kind>
class QueryPool {
 public:
  using Result = typename Kind::Result;

  template <std::integral Count>
  QueryPool(const Device& device, Count count, const Kind& kind = {}) : QueryPool(std::in_place, device, count, kind) {
    detail::pool_of(*record_) = detail::create_query_pool(device.state(), reader_, size());
  }

  /// Uses the host's pool, which must outlive all work recorded on it.
  template <std::integral Count>
  [[nodiscard]] static QueryPool wrap(const Device& device, VkQueryPool pool, Count count, const Kind& kind = {}) {
    if (pool == VK_NULL_HANDLE) detail::fail(ErrorKind::invalid_argument, "The host's VkQueryPool is null.");
    QueryPool wrapped(std::in_place, device, count, kind);
    detail::pool_of(*wrapped.record_) = detail::Handle<VkQueryPool>(pool);
    return wrapped;
  }
  /// Takes the host's pool over and destroys it in the end.
  template <std::integral Count>
  [[nodiscard]] static QueryPool adopt(const Device& device, VkQueryPool pool, Count count, const Kind& kind = {}) {
    QueryPool adopted = wrap(device, pool, count, kind);
    detail::pool_of(*adopted.record_) = detail::own_query_pool(device.state(), pool);
    return adopted;
  }

  /// These leave `other` with no queries.
  QueryPool(QueryPool&& other) noexcept = default;
  QueryPool& operator=(QueryPool&& other) noexcept {
    record_ = std::move(other.record_);  // First, while its device lives.
    device_ = other.device_;
    reader_ = std::move(other.reader_);
    size_ = other.size_;
    return *this;
  }

  [[nodiscard]] std::uint32_t size() const noexcept { return record_ ? size_ : 0; }
  [[nodiscard]] VkQueryPool handle() const noexcept {
    return record_ ? detail::pool_of(*record_).get() : VK_NULL_HANDLE;
  }
  [[nodiscard]] const Device& device() const noexcept { return device_; }

  /// Waits for the work submitted through a Queue that uses this pool; for a host's command buffer, wait yourself.
  /// Empty if the query has not been written since its reset.
  [[nodiscard]] std::optional<Result> result(std::uint32_t index) const {
    detail::wait_until_written(device_.state(), *record(device_, index, 1), index);
    return reader_.read(device_.state(), handle(), index);
  }

  /// Does not wait: also empty while that work is unfinished, so an earlier use's result is never taken for this one's.
  [[nodiscard]] std::optional<Result> try_result(std::uint32_t index) const {
    if (!detail::is_written(device_.state(), *record(device_, index, 1))) return std::nullopt;
    return reader_.read(device_.state(), handle(), index);
  }

  /// The `result` of every query.
  [[nodiscard]] std::vector<std::optional<Result>> results() const {
    std::vector<std::optional<Result>> all(size());
    for (std::uint32_t i = 0; i < size(); ++i) all[i] = result(i);
    return all;
  }

  /// The time from one stamp to a later one; empty unless both have a `result`.
  [[nodiscard]] std::optional<double> interval(std::uint32_t from,
                                               std::uint32_t to) const requires std::same_as<Kind, Timestamp> {
    const std::optional<Result> begin = result(from);
    const std::optional<Result> end = result(to);
    if (!begin || !end) return std::nullopt;
    return reader_.nanoseconds(*begin, *end);
  }

  /// The `interval` between two stamps that must have been written.
  [[nodiscard]] double nanoseconds(std::uint32_t from, std::uint32_t to) const requires std::same_as<Kind, Timestamp> {
    const std::optional<double> time = interval(from, to);
    if (!time) {
      detail::fail(ErrorKind::invalid_argument, "Timestamp ", result(from) ? to : from,
                   " has not been written. Submit the list that writes it first.");
    }
    return *time;
  }

  [[nodiscard]] const detail::QueryReader<Kind>& reader() const noexcept { return reader_; }

  /// For a use of these queries on `user`; refuses one that the pool cannot serve.
  [[nodiscard]] const std::shared_ptr<detail::QueryPoolRecord>& record(const Device& user, std::uint32_t first,
                                                                       std::uint64_t count) const {
    if (!record_) detail::fail(ErrorKind::invalid_argument, "The query pool has been moved from.");
    if (user != device_) detail::fail(ErrorKind::invalid_argument, "The query pool belongs to another Device.");
    if (first >= size() || count > size() - first) {
      detail::fail(ErrorKind::invalid_argument, "The pool has ", size(), " queries, too few for ", count,
                   " from index ", first, ". Make a larger one.");
    }
    return record_;
  }

 private:
  QueryPool(std::in_place_t /*tag*/, const Device& device, std::integral auto count, const Kind& kind)
      : device_(device), reader_(device.state(), kind), record_(detail::make_query_pool_record()) {
    size_ = detail::checked_cast<std::uint32_t>(count, "A query pool's size");
    if (count == 0) detail::fail(ErrorKind::invalid_argument, "A query pool needs at least one query.");
  }

  Device device_;
  detail::QueryReader<Kind> reader_;
  std::shared_ptr<detail::QueryPoolRecord> record_;
  std::uint32_t size_ = 0;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/query/query_pool.ipp>
#endif
