#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/spirv_features.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/pipeline/spirv_rewrite.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria::detail {

/// "needs Feature::float64, which ...", for a feature that is not enabled.
[[nodiscard]] inline std::string missing_feature(const DeviceInfo& info, Feature feature) {
  return concat("needs Feature::", to_string(feature),
                info.has(feature) ? ", which is not enabled. Enable it when the device is made."
                                  : concat(", which \"", info.name, "\" lacks. Do without it, or use another device."));
}

/// Tells whether a device takes a shader's capabilities and extensions.
class Capabilities {
 public:
  explicit Capabilities(const DeviceState& device) noexcept : device_(device), info_(device.info()) {}

  /// What is wrong with the first that it does not take; empty if it takes all.
  [[nodiscard]] std::string fault(const Reflection& shader) const {
    bool has_newer_extension = false;
    for (const std::string& declared : shader.extensions) {
      const std::string_view name = spv::extension_for_driver(declared);
      if (name.empty()) continue;
      const Ways ways = find([&](const SpirvWay& way) { return way.capability == no_capability && way.name == name; });
      if (ways.empty() && !has_namesake(name)) {
        return concat(name,
                      " is no extension that Vulkan is known to take. If it is new, name Vulkan's extension of "
                      "that name in DeviceOptions::required_extensions.");
      }
      if (!ways.empty() && !has_any(ways)) return concat(name, " ", advice(ways));
      has_newer_extension |= ways.empty();
    }
    for (const std::uint32_t capability : shader.capabilities) {
      const Ways ways =
          find([&](const SpirvWay& way) { return way.capability == capability && capability != no_capability; });
      if (ways.empty() && !has_newer_extension) {
        return concat("the capability numbered ", capability,
                      " is none that Vulkan takes. Compile the shader for Vulkan.");
      }
      if (!ways.empty() && !has_any(ways)) return concat("the capability ", ways[0]->name, " ", advice(ways));
    }
    return {};
  }

 private:
  using Ways = Vector<const SpirvWay*>;

  template <class Matches>
  static Ways find(Matches matches) {
    Ways ways;
    for (const SpirvWay& way : spirv_ways) {
      if (matches(way)) ways.push_back(&way);
    }
    return ways;
  }

  /// For an extension that is newer than the table. SPV_KHR_fma, say, goes with VK_KHR_shader_fma.
  [[nodiscard]] bool has_namesake(std::string_view name) const {
    const std::size_t topic = name.find('_', 4);
    if (!name.starts_with("SPV_") || topic == std::string_view::npos) return false;
    const std::string vendor = concat("VK", name.substr(3, topic - 3));
    return contains(device_.extensions, concat(vendor, name.substr(topic))) ||
           contains(device_.extensions, concat(vendor, "_shader", name.substr(topic)));
  }

  [[nodiscard]] bool has_extension(const SpirvWay& way) const { return contains(device_.extensions, way.extension); }

  [[nodiscard]] bool is_offered(const SpirvWay& way) const {
    return VK_API_VERSION_MINOR(info_.api_version) >= way.core_since || has_extension(way);
  }

  [[nodiscard]] bool has_any(const Ways& ways) const {
    return std::any_of(ways.begin(), ways.end(),
                       [&](const SpirvWay* way) { return is_offered(*way) && passes(*way, ways); });
  }

  [[nodiscard]] bool passes(const SpirvWay& way, const Ways& all) const {
    if (way.test == SpirvTest::none) return true;
    if (way.test == SpirvTest::subgroup) return (info_.subgroup_operations & way.index) != 0;
    if (way.test == SpirvTest::float_control) return has_float_control(way);
    if (device_.spirv_features.empty()) return host_may_have(way, all);
    return device_.spirv_features[static_cast<std::size_t>(&way - spirv_ways)];
  }

  /// A host tells only its Features and extensions. What it cannot tell, or need not, it is trusted to have enabled.
  [[nodiscard]] bool host_may_have(const SpirvWay& way, const Ways& all) const {
    const std::optional<Feature> feature = feature_of(way);
    if (!feature) return has_extension(way) || !any_feature(all);
    return trusted_features.contains(*feature) ? info_.has(*feature) : device_.features.contains(*feature);
  }

  [[nodiscard]] static std::optional<Feature> any_feature(const Ways& ways) noexcept {
    for (const SpirvWay* way : ways) {
      if (const std::optional<Feature> feature = feature_of(*way)) return feature;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool has_float_control(const SpirvWay& way) const {
    VkPhysicalDeviceFloatControlsProperties controls{};
    controls.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &controls, {}};
    device_.physical.functions().vkGetPhysicalDeviceProperties2(device_.physical.handle(), &all);
    return is_set(way, &controls);
  }

  [[nodiscard]] std::string advice(const Ways& ways) const {
    if (const std::optional<Feature> feature = any_feature(ways)) return missing_feature(info_, *feature);
    const SpirvWay& way = *ways[0];
    if (!is_offered(way)) {
      const auto named =
          std::find_if(ways.begin(), ways.end(), [](const SpirvWay* w) { return *w->extension != '\0'; });
      if (named == ways.end()) return concat("needs Vulkan 1.", way.core_since, ". Do without it.");
      return concat("needs the extension ", (*named)->extension,
                    info_.has_extension((*named)->extension)
                        ? ". Name it in DeviceOptions::required_extensions, and its features in feature_chain."
                        : concat(", which \"", info_.name, "\" lacks. Do without it, or use another device."));
    }
    if (way.test == SpirvTest::feature) {
      return concat("needs Vulkan's feature ", way.tested,
                    ", which is not enabled. Set it in DeviceOptions::feature_chain.");
    }
    return concat("needs ", way.tested, ", which \"", info_.name, "\" lacks. Do without it, or use another device.");
  }

  const DeviceState& device_;
  const DeviceInfo& info_;
};

}  // namespace scoria::detail
