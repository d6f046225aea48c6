#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <scoria/detail/device/instance_state.hpp>
#include <scoria/device/info.hpp>

namespace scoria::detail {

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
  info.most_required_subgroups = sizes.maxComputeWorkgroupSubgroups;
  if ((v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
    info.subgroup_operations = v11.subgroupSupportedOperations;
  }
  info.largest_allocation = v11.maxMemoryAllocationSize;
}

/// One extension's property structure.
template <class Properties>
[[nodiscard]] Properties read_extension(const InstanceFunctions& vk, VkPhysicalDevice device, VkStructureType type) {
  Properties properties{};
  properties.sType = type;
  VkPhysicalDeviceProperties2 all{};
  all.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
  all.pNext = &properties;
  vk.vkGetPhysicalDeviceProperties2(device, &all);
  return properties;
}

[[nodiscard]] inline VkDeviceSize read_largest_buffer(const InstanceFunctions& vk, VkPhysicalDevice device,
                                                      const DeviceInfo& info) {
  VkDeviceSize bytes = info.largest_allocation;
  if (info.api_version >= VK_API_VERSION_1_3 || info.has_extension(VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES;
    bytes = read_extension<VkPhysicalDeviceMaintenance4Properties>(vk, device, type).maxBufferSize;
  }
  return bytes / 4 * 4;
}

[[nodiscard]] inline std::optional<std::uint32_t> read_compute_units(const InstanceFunctions& vk,
                                                                     VkPhysicalDevice device, const DeviceInfo& info) {
  std::uint32_t units = 0;
  if (info.has_extension(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV;
    units = read_extension<VkPhysicalDeviceShaderSMBuiltinsPropertiesNV>(vk, device, type).shaderSMCount;
  } else if (info.has_extension(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD;
    units = read_extension<VkPhysicalDeviceShaderCoreProperties2AMD>(vk, device, type).activeComputeUnitCount;
  } else if (info.has_extension(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD;
    const auto core = read_extension<VkPhysicalDeviceShaderCorePropertiesAMD>(vk, device, type);
    units = core.shaderEngineCount * core.shaderArraysPerEngineCount * core.computeUnitsPerShaderArray;
  } else if (info.has_extension(VK_ARM_SHADER_CORE_BUILTINS_EXTENSION_NAME)) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_PROPERTIES_ARM;
    units = read_extension<VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM>(vk, device, type).shaderCoreCount;
  }
  if (units == 0) return std::nullopt;
  return units;
}

/// VkPhysicalDeviceCudaKernelLaunchPropertiesNV, which Vulkan's headers have only among the beta extensions.
struct CudaLaunchProperties {
  static constexpr auto type = static_cast<VkStructureType>(1000307004);

  VkStructureType sType;
  void* pNext;
  std::uint32_t minor_version;
  std::uint32_t major_version;
};

/// The table comes first because validation layers from before that extension report its structure as an error.
[[nodiscard]] inline std::optional<ComputeCapability> read_compute_capability(const InstanceFunctions& vk,
                                                                              VkPhysicalDevice device,
                                                                              const DeviceInfo& info) {
  if (const auto known = find_chip(nvidia_chips, info.device_id)) return known;
  if (!info.has_extension("VK_NV_cuda_kernel_launch")) return std::nullopt;
  const auto told = read_extension<CudaLaunchProperties>(vk, device, CudaLaunchProperties::type);
  if (told.major_version == 0) return std::nullopt;
  return ComputeCapability{told.major_version, told.minor_version};
}

inline void read_chip(const InstanceFunctions& vk, VkPhysicalDevice device, DeviceInfo& info) {
  info.vendor = vendor_of(info.vendor_id);
  info.compute_units = read_compute_units(vk, device, info);
  if (info.vendor == Vendor::nvidia) info.compute_capability = read_compute_capability(vk, device, info);
  info.architecture = info.type == DeviceType::cpu ? Architecture::cpu
                      : info.compute_capability    ? architecture_of(*info.compute_capability)
                                                   : architecture_of(info.vendor, info.device_id);
}

inline void read_memory(const InstanceFunctions& vk, VkPhysicalDevice device, DeviceInfo& info) {
  const bool has_budget = info.has_extension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{};
  budget.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT;
  VkPhysicalDeviceMemoryProperties2 all{};
  all.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2;
  all.pNext = &budget;
  if (has_budget) vk.vkGetPhysicalDeviceMemoryProperties2(device, &all);
  vk.vkGetPhysicalDeviceMemoryProperties(device, &info.memory);
  for (std::uint32_t i = 0; i < info.memory.memoryHeapCount; ++i) {
    const VkMemoryHeap& heap = info.memory.memoryHeaps[i];
    info.heaps.push_back({heap.size, (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0, {}});
    if (has_budget) info.heaps.back().budget = budget.heapBudget[i];
  }
}

/// A device below Vulkan 1.2 gets no features, driver, UUID or subgroup sizes.
[[nodiscard]] inline DeviceInfo read_info(const InstanceState& instance, VkPhysicalDevice device) {
  const InstanceFunctions& vk = *instance.functions;
  VkPhysicalDeviceProperties basic{};
  vk.vkGetPhysicalDeviceProperties(device, &basic);
  DeviceInfo info;
  info.name = basic.deviceName;
  info.type = device_type(basic.deviceType);
  info.vendor_id = basic.vendorID;
  info.device_id = basic.deviceID;
  constexpr std::uint32_t patch = VK_MAKE_API_VERSION(0, 0, 0, 0xFFF);
  info.api_version = (std::min)(basic.apiVersion, (instance.api_version & ~patch) | (basic.apiVersion & patch));
  std::copy_n(basic.pipelineCacheUUID, VK_UUID_SIZE, info.pipeline_cache_uuid.begin());
  info.limits = basic.limits;

  std::uint32_t families = 0;
  vk.vkGetPhysicalDeviceQueueFamilyProperties(device, &families, nullptr);
  info.queue_families = std::vector<VkQueueFamilyProperties>(families);
  vk.vkGetPhysicalDeviceQueueFamilyProperties(device, &families, info.queue_families.data());

  for (const auto& extension : enumerate<VkExtensionProperties>(
           "vkEnumerateDeviceExtensionProperties", vk.vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    info.extensions.emplace_back(extension.extensionName);
  }
  if (info.api_version >= VK_API_VERSION_1_2) {
    info.features = read_features(vk, device, info);
    read_properties(vk, device, info);
    info.largest_buffer = read_largest_buffer(vk, device, info);
  }
  if (info.has(Feature::buffer_device_address)) info.address_bits = 8 * sizeof(VkDeviceAddress);
  read_chip(vk, device, info);
  read_memory(vk, device, info);
  return info;
}

}  // namespace scoria::detail
