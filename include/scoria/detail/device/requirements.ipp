#pragma once

#include <array>
#include <string>
#include <vector>

#include <scoria/detail/core/names.hpp>
#include <scoria/detail/device/selection.hpp>
#include <scoria/device/requirements.hpp>

namespace scoria {

namespace detail {

/// Used wherever the device has them.
inline constexpr std::array automatic_extensions{
    "VK_KHR_portability_subset", VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME,
    VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME, VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME};

}  // namespace detail

SCORIA_DETAIL_INLINE std::vector<const char*> Requirements::extension_names() const {
  return detail::c_strings(extensions);
}

SCORIA_DETAIL_INLINE Requirements requirements(const PhysicalDevice& device, const DeviceOptions& options) {
  const DeviceInfo& info = device.info();
  if (const std::string reason = detail::shortcomings(info, options); !reason.empty()) {
    detail::fail(ErrorKind::unsupported, "The device \"", info.name, "\" does not fit: ", reason,
                 ". Choose another or drop the requirement.");
  }
  Requirements needs;
  for (const detail::FeatureRow& row : detail::feature_table) {
    const bool wanted = row.automatic || options.required.contains(row.feature) ||
                        options.optional.contains(row.feature) ||
                        (options.profiling && profiling_features.contains(row.feature));
    if (!wanted || !info.has(row.feature)) continue;
    needs.features.insert(row.feature);
    if (row.extension != nullptr) detail::add_once(needs.extensions, row.extension);
  }
  const auto add_offered = [&](const auto& names) {
    for (const auto& name : names) {
      if (info.has_extension(name)) detail::add_once(needs.extensions, name);
    }
  };
  add_offered(detail::automatic_extensions);
  add_offered(options.required_extensions);
  add_offered(options.optional_extensions);
  return needs;
}

SCORIA_DETAIL_INLINE Requirements requirements(const HostInstance& instance, VkPhysicalDevice device,
                                               const DeviceOptions& options, detail::Loader loader) {
  return requirements(Instance::wrap(instance, loader).physical_device(device), options);
}

}  // namespace scoria
