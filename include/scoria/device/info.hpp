#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <scoria/device/features.hpp>
#include <scoria/device/instance_state.hpp>

namespace scoria {

enum class DeviceType { other, cpu, virtual_gpu, integrated_gpu, discrete_gpu };

/// What a physical device is and can do, read before any Device is made.
struct DeviceInfo {
  std::string name;
  DeviceType type = DeviceType::other;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::uint32_t api_version = 0;  ///< The lower of the device's and the instance's.
  VkDriverId driver_id{};
  std::string driver;
  std::string driver_version;
  std::array<std::uint8_t, VK_UUID_SIZE> uuid{};
  std::array<std::uint8_t, VK_UUID_SIZE> pipeline_cache_uuid{};

  std::uint32_t subgroup_size = 0;
  std::uint32_t smallest_subgroup_size = 0;
  std::uint32_t largest_subgroup_size = 0;
  bool can_require_subgroup_size = false;          ///< In compute shaders.
  VkSubgroupFeatureFlags subgroup_operations = 0;  ///< In compute shaders.

  VkPhysicalDeviceLimits limits{};
  VkDeviceSize largest_allocation = 0;
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<VkQueueFamilyProperties> queue_families;
  std::vector<std::string> extensions;
  FeatureSet features;

  [[nodiscard]] bool has(Feature feature) const noexcept { return features.contains(feature); }
  [[nodiscard]] bool has_extension(std::string_view extension) const { return detail::contains(extensions, extension); }
};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const DeviceInfo& info) {
  return out << info.name << " (" << info.driver << ' ' << info.driver_version << ")\n";
}

namespace detail {

[[nodiscard]] inline DeviceType device_type(VkPhysicalDeviceType type) noexcept {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return DeviceType::discrete_gpu;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return DeviceType::integrated_gpu;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return DeviceType::virtual_gpu;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return DeviceType::cpu;
    default:
      return DeviceType::other;
  }
}

[[nodiscard]] inline FeatureSet read_features(const InstanceFunctions& vk, VkPhysicalDevice device,
                                              const DeviceInfo& info) {
  FeatureSet askable;
  for (const FeatureRow& row : feature_table) {
    if (row.extension == nullptr || info.has_extension(row.extension)) askable.insert(row.feature);
  }
  VkPhysicalDeviceFeatures2 core{};
  core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  const FeatureChain chain(askable, &core);
  // The query wants VkPhysicalDeviceFeatures2 first, and the chain has it last.
  VkPhysicalDeviceFeatures2 first = core;
  first.pNext = chain.head();
  auto* link = static_cast<VkBaseOutStructure*>(chain.head());
  while (link->pNext != static_cast<void*>(&core)) link = link->pNext;
  link->pNext = nullptr;
  vk.vkGetPhysicalDeviceFeatures2(device, &first);
  return FeatureChain({}, &first).enabled();
}

inline void read_properties(const InstanceFunctions& vk, VkPhysicalDevice device, DeviceInfo& info) {
  VkPhysicalDeviceSubgroupSizeControlProperties sizes{};
  sizes.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
  const bool has_sizes = info.has(Feature::subgroup_size_control);
  VkPhysicalDeviceVulkan12Properties v12{};
  v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  v12.pNext = has_sizes ? &sizes : nullptr;
  VkPhysicalDeviceVulkan11Properties v11{};
  v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  v11.pNext = &v12;
  VkPhysicalDeviceProperties2 all{};
  all.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
  all.pNext = &v11;
  vk.vkGetPhysicalDeviceProperties2(device, &all);

  info.driver_id = v12.driverID;
  info.driver = v12.driverName;
  info.driver_version = v12.driverInfo;
  std::copy_n(v11.deviceUUID, VK_UUID_SIZE, info.uuid.begin());
  info.subgroup_size = v11.subgroupSize;
  info.smallest_subgroup_size = has_sizes ? sizes.minSubgroupSize : v11.subgroupSize;
  info.largest_subgroup_size = has_sizes ? sizes.maxSubgroupSize : v11.subgroupSize;
  info.can_require_subgroup_size = (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  if ((v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
    info.subgroup_operations = v11.subgroupSupportedOperations;
  }
  info.largest_allocation = v11.maxMemoryAllocationSize;
}

/// A device below Vulkan 1.2 gets only what Vulkan 1.0 tells.
[[nodiscard]] inline DeviceInfo read_info(const InstanceState& instance, VkPhysicalDevice device) {
  const InstanceFunctions& vk = *instance.functions;
  VkPhysicalDeviceProperties basic{};
  vk.vkGetPhysicalDeviceProperties(device, &basic);
  DeviceInfo info;
  info.name = basic.deviceName;
  info.type = device_type(basic.deviceType);
  info.vendor_id = basic.vendorID;
  info.device_id = basic.deviceID;
  info.api_version = (std::min)(basic.apiVersion, instance.api_version | 0xFFFU);
  std::copy_n(basic.pipelineCacheUUID, VK_UUID_SIZE, info.pipeline_cache_uuid.begin());
  info.limits = basic.limits;
  vk.vkGetPhysicalDeviceMemoryProperties(device, &info.memory);

  std::uint32_t families = 0;
  vk.vkGetPhysicalDeviceQueueFamilyProperties(device, &families, nullptr);
  info.queue_families.resize(families);
  vk.vkGetPhysicalDeviceQueueFamilyProperties(device, &families, info.queue_families.data());

  for (const auto& extension : enumerate<VkExtensionProperties>(
           "vkEnumerateDeviceExtensionProperties", vk.vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    info.extensions.emplace_back(extension.extensionName);
  }
  if (info.api_version >= VK_API_VERSION_1_2) {
    info.features = read_features(vk, device, info);
    read_properties(vk, device, info);
  }
  return info;
}

}  // namespace detail
}  // namespace scoria
