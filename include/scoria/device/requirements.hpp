#pragma once

#include <array>
#include <string>
#include <vector>

#include <scoria/device/instance.hpp>
#include <scoria/device/profiling.hpp>
#include <scoria/device/selection.hpp>

namespace scoria {

/// What to enable on a device for Scoria: what it needs, and what it can use of what that device has.
struct Requirements {
  /// Turn these into structures with FeatureChain.
  FeatureSet features;
  std::vector<std::string> extensions;

  /// For `ppEnabledExtensionNames`; valid while `extensions` is unchanged.
  [[nodiscard]] std::vector<const char*> extension_names() const { return detail::c_strings(extensions); }
};

namespace detail {

/// Used wherever the device has them.
inline constexpr std::array automatic_extensions{
    "VK_KHR_portability_subset", VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME,
    VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME, VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME};

}  // namespace detail

/// Of `options`, only the features and extensions count. A device that cannot meet them is `unsupported`.
[[nodiscard]] inline Requirements requirements(const PhysicalDevice& device, const DeviceOptions& options = {}) {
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

[[nodiscard]] inline Requirements requirements(const HostInstance& instance, VkPhysicalDevice device,
                                               const DeviceOptions& options = {},
                                               detail::Loader loader = SCORIA_DETAIL_LOADER) {
  return requirements(Instance::wrap(instance, loader).physical_device(device), options);
}

}  // namespace scoria
