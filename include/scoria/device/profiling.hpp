#pragma once

#include <span>

#include <scoria/device/features.hpp>

namespace scoria {

/// What a tool asks of a host's instance and device. Enable the optional ones where they are offered.
struct ExtensionLists {
  std::span<const char* const> required_instance = {};
  std::span<const char* const> optional_instance = {};
  std::span<const char* const> required_device = {};
  std::span<const char* const> optional_device = {};
};

namespace detail {

inline constexpr const char* profiling_instance_extensions[]{VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
inline constexpr const char* profiling_device_extensions[]{VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME,
                                                           VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                                                           VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};

}  // namespace detail

/// For debug labels, an exact common clock, hardware counters and compile statistics. None is required.
inline constexpr ExtensionLists profiling_extensions{.optional_instance = detail::profiling_instance_extensions,
                                                     .optional_device = detail::profiling_device_extensions};

inline constexpr FeatureSet profiling_features{Feature::host_query_reset, Feature::pipeline_statistics,
                                               Feature::performance_counters, Feature::pipeline_executable_info};

}  // namespace scoria
