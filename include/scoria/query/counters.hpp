#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria {

/// In the order of VkPerformanceCounterUnitKHR.
enum class CounterUnit {
  generic,
  percent,
  nanoseconds,
  bytes,
  bytes_per_second,
  kelvin,
  watts,
  volts,
  amps,
  hertz,
  cycles
};

/// Such as "B/s"; empty for a generic count.
[[nodiscard]] constexpr std::string_view to_string(CounterUnit unit) noexcept {
  constexpr std::string_view symbols[]{"", "%", "ns", "B", "B/s", "K", "W", "V", "A", "Hz", "cycles"};
  return symbols[static_cast<std::size_t>(unit)];
}

/// A hardware counter, as its driver describes it.
struct Counter {
  std::string name;
  std::string category;
  std::string description;
  CounterUnit unit = CounterUnit::generic;
  VkPerformanceCounterStorageKHR storage = VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR;
};

struct CounterValue {
  std::string name;
  CounterUnit unit = CounterUnit::generic;
  double value = 0;
  /// The exact value, if the driver gives a whole number that is not negative.
  std::optional<std::uint64_t> count;
};

/// The kind of query that reads hardware counters. It needs Feature::performance_counters. A CounterSession runs these
/// queries; a host that runs its own reads them through such a pool.
struct PerformanceCounters {
  /// In the order of `names`.
  using Result = std::vector<CounterValue>;

  std::vector<std::string> names = {};
  /// By default that of the device's first queue.
  std::optional<std::uint32_t> family = {};
};

/// The counters of a queue family, by default the first that computes. A device that has none is `unsupported`.
[[nodiscard]] std::vector<Counter> list_counters(const PhysicalDevice& device,
                                                 std::optional<std::uint32_t> family = {});

namespace detail {

template <>
class QueryReader<PerformanceCounters> {
 public:
  QueryReader(const DeviceState& device, const PerformanceCounters& kind);
  // `choice_` points into `indices_`, which a move keeps in place.
  QueryReader(QueryReader&&) noexcept = default;
  QueryReader& operator=(QueryReader&&) noexcept = default;

  [[nodiscard]] std::uint32_t passes() const noexcept { return passes_; }

  void describe(VkQueryPoolCreateInfo& info) const noexcept;

  [[nodiscard]] std::optional<PerformanceCounters::Result> read(const DeviceState& device, VkQueryPool pool,
                                                                std::uint32_t index) const;

 private:
  std::vector<std::uint32_t> indices_;
  std::vector<Counter> chosen_;
  VkQueryPoolPerformanceCreateInfoKHR choice_{};
  std::uint32_t passes_ = 0;
};

}  // namespace detail
}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/query/counters.ipp>
#endif
