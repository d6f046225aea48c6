#include "harness/disguise.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <vector>

#include <scoria/detail/device/instance_state.hpp>

namespace bench {
namespace {

const scoria::detail::InstanceFunctions* undisguised = nullptr;

template <std::size_t N>
void hide_text(char (&text)[N]) {
  std::snprintf(text, N, "unknown");
}

void hide_chip(VkPhysicalDeviceProperties& properties) {
  properties.vendorID = 0;
  properties.deviceID = 0;
  properties.driverVersion = 0;
  hide_text(properties.deviceName);
}

template <class Properties>
void hide_driver(Properties* properties) {
  properties->driverID = VkDriverId{};
  hide_text(properties->driverName);
  hide_text(properties->driverInfo);
}

VKAPI_ATTR void VKAPI_CALL disguised_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  undisguised->vkGetPhysicalDeviceProperties(device, properties);
  hide_chip(*properties);
}

VKAPI_ATTR void VKAPI_CALL disguised_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  constexpr VkSubgroupFeatureFlags not_nvidias = ~VkSubgroupFeatureFlags{VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV};
  undisguised->vkGetPhysicalDeviceProperties2(device, properties);
  hide_chip(properties->properties);
  for (void* link = properties->pNext; link != nullptr;) {
    VkBaseOutStructure header{};
    std::memcpy(&header, link, sizeof header);
    if (header.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES) {
      hide_driver(static_cast<VkPhysicalDeviceVulkan12Properties*>(link));
    } else if (header.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
      hide_driver(static_cast<VkPhysicalDeviceDriverProperties*>(link));
    } else if (header.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
      static_cast<VkPhysicalDeviceVulkan11Properties*>(link)->subgroupSupportedOperations &= not_nvidias;
    } else if (header.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
      static_cast<VkPhysicalDeviceSubgroupProperties*>(link)->supportedOperations &= not_nvidias;
    }
    link = header.pNext;
  }
}

bool is_hidden(const VkExtensionProperties& extension) {
  const std::string_view name = extension.extensionName;
  const bool counts_units =
      name == VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME || name == VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME ||
      name == VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME || name == VK_ARM_SHADER_CORE_BUILTINS_EXTENSION_NAME;
  return !counts_units && !name.starts_with("VK_KHR_") && !name.starts_with("VK_EXT_");
}

VKAPI_ATTR VkResult VKAPI_CALL disguised_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                                                    VkExtensionProperties* properties) {
  const auto enumerate = undisguised->vkEnumerateDeviceExtensionProperties;
  std::uint32_t total = 0;
  if (const VkResult result = enumerate(device, layer, &total, nullptr); result != VK_SUCCESS) return result;
  std::vector<VkExtensionProperties> shown(total);
  if (const VkResult result = enumerate(device, layer, &total, shown.data()); result != VK_SUCCESS) return result;
  std::erase_if(shown, is_hidden);

  total = static_cast<std::uint32_t>(shown.size());
  *count = properties == nullptr ? total : std::min(*count, total);
  if (properties != nullptr) std::copy_n(shown.begin(), *count, properties);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL disguised_address(VkInstance instance, const char* function) {
  const std::string_view name = function;
  if (name == "vkGetPhysicalDeviceProperties") return reinterpret_cast<PFN_vkVoidFunction>(disguised_properties);
  if (name == "vkGetPhysicalDeviceProperties2") return reinterpret_cast<PFN_vkVoidFunction>(disguised_properties2);
  if (name == "vkEnumerateDeviceExtensionProperties") return reinterpret_cast<PFN_vkVoidFunction>(disguised_extensions);
  return vkGetInstanceProcAddr(instance, function);
}

}  // namespace

scoria::Instance disguised_instance(const scoria::PhysicalDevice& physical) {
  undisguised = &physical.functions();
  return scoria::Instance::wrap({.instance = physical.instance_handle(),
                                 .api_version = physical.instance_state().api_version,
                                 .extensions = physical.instance_state().extensions,
                                 .get_instance_proc_addr = disguised_address});
}

}  // namespace bench
