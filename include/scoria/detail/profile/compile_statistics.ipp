#pragma once

#include <cstdint>
#include <string_view>

#include <scoria/detail/core/vector.hpp>
#include <scoria/profile/compile_statistics.hpp>
#include <scoria/query/kinds.hpp>

namespace scoria {

namespace detail {

[[nodiscard]] inline double statistic_value(const VkPipelineExecutableStatisticKHR& statistic) noexcept {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return static_cast<double>(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      return static_cast<double>(statistic.value.u64);
    default:
      return statistic.value.f64;
  }
}

}  // namespace detail

SCORIA_DETAIL_INLINE CompileStatistics compile_statistics(const Kernel& kernel) {
  const Device& device = kernel.device();
  detail::require_feature(device.state(), Feature::pipeline_executable_info, "compile_statistics");
  const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, kernel.handle(),
                                               0};
  const auto get = device.functions().vkGetPipelineExecutableStatisticsKHR;
  std::uint32_t count = 0;
  detail::check(get(device.handle(), &executable, &count, nullptr), "vkGetPipelineExecutableStatisticsKHR");
  detail::Vector<VkPipelineExecutableStatisticKHR> told(count);
  for (auto& statistic : told) statistic.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  detail::check(get(device.handle(), &executable, &count, told.data()), "vkGetPipelineExecutableStatisticsKHR");

  CompileStatistics result;
  result.all.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::string_view name = told[i].name;
    // NVIDIA's driver sets bit 36 of its local memory size.
    const auto low_word = static_cast<std::uint32_t>(told[i].value.u64);
    if (name == "Register Count" || name == "VGPRs") result.registers = low_word;
    if (name == "Local Memory Size" || name == "Spilled VGPRs" || name == "Spill Count") result.spills = low_word;
    result.all[i] = {told[i].name, told[i].description, detail::statistic_value(told[i])};
  }
  return result;
}

}  // namespace scoria
