#pragma once

#include <string>
#include <vector>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/instance.hpp>
#include <scoria/device/options.hpp>
#include <scoria/device/profiling.hpp>

namespace scoria {

/// What to enable on a device for Scoria: what it needs, and what it can use of what that device has.
struct Requirements {
  /// Turn these into structures with FeatureChain.
  FeatureSet features;
  std::vector<std::string> extensions;

  /// For `ppEnabledExtensionNames`; valid while `extensions` is unchanged.
  [[nodiscard]] std::vector<const char*> extension_names() const;
};

/// Of `options`, only the features and extensions count. A device that cannot meet them is `unsupported`.
[[nodiscard]] Requirements requirements(const PhysicalDevice& device, const DeviceOptions& options = {});

[[nodiscard]] Requirements requirements(const HostInstance& instance, VkPhysicalDevice device,
                                        const DeviceOptions& options = {},
                                        detail::Loader loader = SCORIA_DETAIL_LOADER);

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/requirements.ipp>
#endif
