#pragma once

// What AMD's GPUPerfAPI needs of Vulkan. This header includes nothing of that library.

#include <scoria/detail/core/names.hpp>
#include <scoria/detail/device/instance_state.hpp>
#include <scoria/device/device.hpp>
#include <scoria/device/profiling.hpp>

namespace scoria {
namespace detail {

inline constexpr const char* gpa_instance_extensions[]{VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME};
inline constexpr const char* gpa_device_extensions[]{"VK_AMD_gpa_interface"};
inline constexpr const char* gpa_optional_extensions[]{VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME,
                                                       VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME};

}  // namespace detail

inline constexpr ExtensionLists gpa_extensions{.required_instance = detail::gpa_instance_extensions,
                                               .required_device = detail::gpa_device_extensions,
                                               .optional_device = detail::gpa_optional_extensions};

/// `options` with GPUPerfAPI's extensions added.
[[nodiscard]] inline InstanceOptions gpa_instance_options(InstanceOptions options = {}) {
  for (const char* name : gpa_extensions.required_instance) detail::add_once(options.extensions, name);
  return options;
}

[[nodiscard]] inline DeviceOptions gpa_device_options(DeviceOptions options = {}) {
  for (const char* name : gpa_extensions.required_device) detail::add_once(options.required_extensions, name);
  for (const char* name : gpa_extensions.optional_device) detail::add_once(options.optional_extensions, name);
  return options;
}

/// Fills in GPUPerfAPI's GpaVkContextOpenInfo, for `GpaOpenContext`. A device without the required extensions is
/// `unsupported`.
template <class OpenInfo>
[[nodiscard]] OpenInfo gpa_context(const Device& device) {
  const PhysicalDevice& physical = device.physical_device();
  for (const char* name : gpa_extensions.required_device) {
    if (!device.has_extension(name)) {
      detail::fail(ErrorKind::unsupported, "GPUPerfAPI needs ", name,
                   physical.info().has_extension(name) ? ". Create the device with gpa_device_options()."
                                                       : ", which this driver lacks. Use AMD's own driver.");
    }
  }
  for (const char* name : gpa_extensions.required_instance) {
    if (!detail::contains(physical.instance_state().extensions, name)) {
      detail::fail(ErrorKind::unsupported, "GPUPerfAPI needs ", name,
                   ". Create the instance with gpa_instance_options().");
    }
  }
  OpenInfo info{};
  info.instance = physical.instance_handle();
  info.physical_device = physical.handle();
  info.device = device.handle();
  return info;
}

}  // namespace scoria
