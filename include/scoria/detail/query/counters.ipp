#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/selection.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/query/counters.hpp>

namespace scoria {

namespace detail {

[[nodiscard]] inline CounterValue counter_value(const Counter& counter, const VkPerformanceCounterResultKHR& raw) {
  CounterValue result{counter.name, counter.unit, 0, {}};
  const auto whole = [&](auto number) {
    result.value = static_cast<double>(number);
    if (result.value >= 0) result.count = static_cast<std::uint64_t>(number);
  };
  switch (counter.storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
      whole(raw.int32);
      break;
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
      whole(raw.int64);
      break;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
      whole(raw.uint32);
      break;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
      whole(raw.uint64);
      break;
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
      result.value = raw.float32;
      break;
    default:
      result.value = raw.float64;
  }
  return result;
}

SCORIA_DETAIL_INLINE QueryReader<PerformanceCounters>::QueryReader(const DeviceState& device,
                                                                   const PerformanceCounters& kind) {
  require_feature(device, Feature::performance_counters, "Reading hardware counters");
  if (kind.names.empty()) fail(ErrorKind::invalid_argument, "No counter was chosen. See scoria::list_counters.");
  const std::uint32_t family = kind.family.value_or(device.families.front());
  const std::vector<Counter> offered = list_counters(device.physical, family);
  for (const std::string& name : kind.names) {
    std::uint32_t index = 0;
    while (index < offered.size() && offered[index].name != name) ++index;
    if (index == offered.size()) {
      fail(ErrorKind::invalid_argument, "\"", device.info().name, "\" has no counter \"", name,
           "\". See scoria::list_counters.");
    }
    indices_.push_back(index);
    chosen_.push_back(offered[index]);
  }
  choice_ = {VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, nullptr, family,
             static_cast<std::uint32_t>(indices_.size()), indices_.data()};
  device.physical.functions().vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR(device.physical.handle(),
                                                                                      &choice_, &passes_);
}

SCORIA_DETAIL_INLINE void QueryReader<PerformanceCounters>::describe(VkQueryPoolCreateInfo& info) const noexcept {
  info.queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR;
  info.pNext = &choice_;
}

SCORIA_DETAIL_INLINE std::optional<PerformanceCounters::Result> QueryReader<PerformanceCounters>::read(
    const DeviceState& device, VkQueryPool pool, std::uint32_t index) const {
  detail::Vector<VkPerformanceCounterResultKHR> raw(chosen_.size());
  if (!read_query(device, pool, index, std::as_writable_bytes(std::span(raw)), 0)) return std::nullopt;
  PerformanceCounters::Result values(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) values[i] = counter_value(chosen_[i], raw[i]);
  return values;
}

}  // namespace detail

SCORIA_DETAIL_INLINE std::vector<Counter> list_counters(const PhysicalDevice& device,
                                                        std::optional<std::uint32_t> family) {
  const DeviceInfo& info = device.info();
  if (!info.has(Feature::performance_counters)) {
    detail::fail(ErrorKind::unsupported, "\"", info.name, "\" has no hardware counters: its driver lacks ",
                 "VK_KHR_performance_query. Use the vendor's own profiler.");
  }
  std::uint32_t index = family.value_or(0);
  while (!family && index < info.queue_families.size() && !detail::can_compute(info.queue_families[index])) ++index;
  if (index >= info.queue_families.size()) {
    detail::fail(ErrorKind::invalid_argument, "\"", info.name, "\" has no queue family ", index, ".");
  }
  const auto enumerate = device.functions().vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR;
  std::uint32_t count = 0;
  detail::check(enumerate(device.handle(), index, &count, nullptr, nullptr), "Listing counters");
  if (count == 0) {
    detail::fail(ErrorKind::unsupported, "Queue family ", index, " of \"", info.name, "\" has no hardware counters.");
  }
  detail::Vector<VkPerformanceCounterKHR> kinds(count);
  detail::Vector<VkPerformanceCounterDescriptionKHR> texts(count);
  for (auto& kind : kinds) kind.sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR;
  for (auto& text : texts) text.sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR;
  detail::check(enumerate(device.handle(), index, &count, kinds.data(), texts.data()), "Listing counters");
  std::vector<Counter> counters(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const bool known = kinds[i].unit <= VK_PERFORMANCE_COUNTER_UNIT_CYCLES_KHR;
    counters[i] = {texts[i].name, texts[i].category, texts[i].description,
                   known ? static_cast<CounterUnit>(kinds[i].unit) : CounterUnit::generic, kinds[i].storage};
  }
  return counters;
}

}  // namespace scoria
