#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

/// The kind of query that reads the device's clock.
struct Timestamp {
  /// In ticks, cut to the clock's valid bits.
  using Result = std::uint64_t;
};

/// The kind of query that counts what commands did. It needs Feature::pipeline_statistics.
struct PipelineStatistics {
  struct Result {
    std::uint64_t invocations = 0;  ///< Of compute shaders.
  };

  /// For a host's pool, all that it was created with.
  VkQueryPipelineStatisticFlags flags = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
};

namespace detail {

void require_feature(const DeviceState& device, Feature feature, std::string_view what);

/// False if the query has no result yet.
[[nodiscard]] bool read_query(const DeviceState& device, VkQueryPool pool, std::uint32_t index,
                              std::span<std::byte> result, VkQueryResultFlags flags);

/// What differs between the kinds of QueryPool. Each checks that the device has its kind, fills in a pool's
/// description, and reads a query.
template <class Kind>
class QueryReader;

template <>
class QueryReader<Timestamp> {
 public:
  /// Any queue may write a stamp, so the narrowest clock counts.
  QueryReader(const DeviceState& device, Timestamp /*kind*/);

  static void check_family(const DeviceState& device, std::uint32_t family);

  static void describe(VkQueryPoolCreateInfo& info) noexcept;

  /// Some drivers give 0 for a stamp that they could not take.
  [[nodiscard]] std::optional<std::uint64_t> read(const DeviceState& device, VkQueryPool pool,
                                                  std::uint32_t index) const;

  /// The clock may have wrapped round once in between.
  [[nodiscard]] double nanoseconds(std::uint64_t from, std::uint64_t to) const noexcept;

  /// Negative if `to` is the earlier, taking the two to be within half the clock's range.
  [[nodiscard]] double difference(std::uint64_t from, std::uint64_t to) const noexcept;

 private:
  std::uint64_t mask_ = UINT64_MAX;
  double period_;
};

template <>
class QueryReader<PipelineStatistics> {
 public:
  QueryReader(const DeviceState& device, PipelineStatistics kind);

  void check_family(const DeviceState& device, std::uint32_t family) const;

  void describe(VkQueryPoolCreateInfo& info) const noexcept;

  /// A result has a number for each flag, lowest first.
  [[nodiscard]] std::optional<PipelineStatistics::Result> read(const DeviceState& device, VkQueryPool pool,
                                                               std::uint32_t index) const;

 private:
  static constexpr VkQueryPipelineStatisticFlags compute = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

  VkQueryPipelineStatisticFlags flags_;
};

}  // namespace detail
}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/query/kinds.ipp>
#endif
