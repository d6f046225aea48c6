#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <scoria/device/features.hpp>

// What a device needs for a SPIR-V capability or extension, from the Vulkan specification's appendix "Vulkan
// Environment for SPIR-V". What is not listed is left to the caller's own feature chain.
namespace scoria::detail {

struct CapabilityFeature {
  std::uint32_t capability;
  std::string_view name;
  Feature feature;
};

inline constexpr auto capability_features = std::to_array<CapabilityFeature>({
    {9, "Float16", Feature::float16},
    {10, "Float64", Feature::float64},
    {11, "Int64", Feature::int64},
    {12, "Int64Atomics", Feature::int64_atomics},
    {22, "Int16", Feature::int16},
    {28, "UniformBufferArrayDynamicIndexing", Feature::uniform_buffer_indexing},
    {29, "SampledImageArrayDynamicIndexing", Feature::sampled_image_indexing},
    {30, "StorageBufferArrayDynamicIndexing", Feature::storage_buffer_indexing},
    {31, "StorageImageArrayDynamicIndexing", Feature::storage_image_indexing},
    {39, "Int8", Feature::int8},
    {55, "StorageImageReadWithoutFormat", Feature::image_read_without_format},
    {56, "StorageImageWriteWithoutFormat", Feature::image_write_without_format},
    {4433, "StorageBuffer16BitAccess", Feature::storage_16bit},
    {4434, "UniformAndStorageBuffer16BitAccess", Feature::uniform_16bit},
    {4435, "StoragePushConstant16", Feature::push_constant_16bit},
    {4441, "VariablePointersStorageBuffer", Feature::variable_buffer_pointers},
    {4442, "VariablePointers", Feature::variable_pointers},
    {4448, "StorageBuffer8BitAccess", Feature::storage_8bit},
    {4449, "UniformAndStorageBuffer8BitAccess", Feature::uniform_8bit},
    {4450, "StoragePushConstant8", Feature::push_constant_8bit},
    {5302, "RuntimeDescriptorArray", Feature::unsized_binding_arrays},
    {5307, "SampledImageArrayNonUniformIndexing", Feature::sampled_image_nonuniform_indexing},
    {5308, "StorageBufferArrayNonUniformIndexing", Feature::storage_buffer_nonuniform_indexing},
    {5309, "StorageImageArrayNonUniformIndexing", Feature::storage_image_nonuniform_indexing},
    {5345, "VulkanMemoryModel", Feature::memory_model},
    {5346, "VulkanMemoryModelDeviceScope", Feature::memory_model_device_scope},
});

/// The capabilities from 61 on, which have the order of Vulkan's VkSubgroupFeatureFlagBits.
inline constexpr std::uint32_t first_subgroup_capability = 61;
inline constexpr auto subgroup_operation_names = std::to_array<std::string_view>(
    {"basic", "vote", "arithmetic", "ballot", "shuffle", "relative shuffle", "clustered", "quad"});

struct ShaderExtension {
  std::string_view spirv;
  std::string_view vulkan;
  std::uint32_t core_since = UINT32_MAX;  ///< The version of Vulkan from which it needs no extension.
};

/// Only those that Vulkan 1.2 has not taken in.
inline constexpr auto shader_extensions = std::to_array<ShaderExtension>({
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
    {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"},
    {"SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix"},
    {"SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info", VK_API_VERSION_1_3},
    {"SPV_KHR_shader_clock", "VK_KHR_shader_clock"},
    {"SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"},
    {"SPV_NV_cooperative_matrix", "VK_NV_cooperative_matrix"},
    {"SPV_NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned"},
});

}  // namespace scoria::detail
