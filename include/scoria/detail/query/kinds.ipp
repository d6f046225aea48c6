#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <scoria/detail/device/state.hpp>
#include <scoria/query/kinds.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE void require_feature(const DeviceState& device, Feature feature, std::string_view what) {
  if (device.features.contains(feature)) return;
  fail(ErrorKind::unsupported, what, " needs Feature::", to_string(feature), ", which ",
       device.info().has(feature) ? "is not enabled. Create the device with DeviceOptions::profiling."
                                  : concat("\"", device.info().name, "\" does not have."));
}

SCORIA_DETAIL_INLINE bool read_query(const DeviceState& device, VkQueryPool pool, std::uint32_t index,
                                     std::span<std::byte> result, VkQueryResultFlags flags) {
  return check(device.vk.vkGetQueryPoolResults(device.handle.get(), pool, index, 1, result.size(), result.data(),
                                               result.size(), flags),
               "vkGetQueryPoolResults") == VK_SUCCESS;
}

SCORIA_DETAIL_INLINE QueryReader<Timestamp>::QueryReader(const DeviceState& device, Timestamp /*kind*/)
    : period_(device.info().limits.timestampPeriod) {
  bool found = false;
  for (const std::uint32_t family : device.families) {
    const std::uint32_t bits = device.info().queue_families[family].timestampValidBits;
    if (bits != 0) mask_ &= UINT64_MAX >> (64 - bits);
    found = found || bits != 0;
  }
  if (!found) fail(ErrorKind::unsupported, "\"", device.info().name, "\" has no timestamps. Time it from the host.");
}

SCORIA_DETAIL_INLINE void QueryReader<Timestamp>::check_family(const DeviceState& device, std::uint32_t family) {
  if (device.info().queue_families[family].timestampValidBits == 0) {
    fail(ErrorKind::unsupported, "Queue family ", family, " of \"", device.info().name,
         "\" has no timestamps. Use another queue.");
  }
}

SCORIA_DETAIL_INLINE void QueryReader<Timestamp>::describe(VkQueryPoolCreateInfo& info) noexcept {
  info.queryType = VK_QUERY_TYPE_TIMESTAMP;
}

SCORIA_DETAIL_INLINE std::optional<std::uint64_t> QueryReader<Timestamp>::read(const DeviceState& device,
                                                                               VkQueryPool pool,
                                                                               std::uint32_t index) const {
  std::uint64_t ticks = 0;
  const bool written =
      read_query(device, pool, index, std::as_writable_bytes(std::span(&ticks, 1)), VK_QUERY_RESULT_64_BIT);
  if (!written || ticks == 0) return std::nullopt;
  return ticks & mask_;
}

SCORIA_DETAIL_INLINE double QueryReader<Timestamp>::nanoseconds(std::uint64_t from, std::uint64_t to) const noexcept {
  return static_cast<double>((to - from) & mask_) * period_;
}

SCORIA_DETAIL_INLINE double QueryReader<Timestamp>::difference(std::uint64_t from, std::uint64_t to) const noexcept {
  return ((to - from) & mask_) <= mask_ / 2 ? nanoseconds(from, to) : -nanoseconds(to, from);
}

SCORIA_DETAIL_INLINE QueryReader<PipelineStatistics>::QueryReader(const DeviceState& device, PipelineStatistics kind)
    : flags_(kind.flags) {
  require_feature(device, Feature::pipeline_statistics, "A pool of pipeline statistics");
  if ((flags_ & compute) == 0) {
    fail(ErrorKind::invalid_argument, "A pool of pipeline statistics must count compute shader invocations. Add ",
         "VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT to its flags.");
  }
}

SCORIA_DETAIL_INLINE void QueryReader<PipelineStatistics>::check_family(const DeviceState& device,
                                                                        std::uint32_t family) const {
  if (flags_ != compute && (device.info().queue_families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
    fail(ErrorKind::invalid_argument, "The pool counts graphics statistics, but queue family ", family,
         " cannot draw. Use a pool with the default flags.");
  }
}

SCORIA_DETAIL_INLINE void QueryReader<PipelineStatistics>::describe(VkQueryPoolCreateInfo& info) const noexcept {
  info.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS;
  info.pipelineStatistics = flags_;
}

SCORIA_DETAIL_INLINE std::optional<PipelineStatistics::Result> QueryReader<PipelineStatistics>::read(
    const DeviceState& device, VkQueryPool pool, std::uint32_t index) const {
  std::uint64_t numbers[32]{};
  if (!read_query(device, pool, index, std::as_writable_bytes(std::span(numbers)), VK_QUERY_RESULT_64_BIT)) {
    return std::nullopt;
  }
  return PipelineStatistics::Result{numbers[std::popcount(flags_ & (compute - 1))]};
}

}  // namespace scoria::detail
