#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <scoria/core/vulkan.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/core/vector.hpp>

namespace scoria {

enum class Feature {
  // The baseline.
  timeline_semaphore,
  buffer_device_address,
  // On wherever the device has them: they cost nothing until a shader uses them.
  float16,
  float64,
  int8,
  int16,
  int64,
  storage_8bit,
  storage_16bit,
  int64_atomics,
  scalar_block_layout,
  subgroup_extended_types,
  subgroup_size_control,
  full_subgroups,
  memory_model,
  memory_model_device_scope,
  storage_buffer_indexing,
  image_read_without_format,
  image_write_without_format,
  extended_image_formats,
  maintenance4,
  host_query_reset,
  uniform_8bit,
  uniform_16bit,
  push_constant_8bit,
  push_constant_16bit,
  variable_buffer_pointers,
  variable_pointers,
  uniform_buffer_indexing,
  sampled_image_indexing,
  storage_image_indexing,
  unsized_binding_arrays,
  storage_buffer_nonuniform_indexing,
  sampled_image_nonuniform_indexing,
  storage_image_nonuniform_indexing,
  // On when asked for.
  robust_buffer_access,
  pipeline_statistics,
  performance_counters,
  pipeline_executable_info,
  // On wherever the device has them, too.
  integer_dot_product,
  image_gather_extended,
  uniform_buffer_nonuniform_indexing,
};

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) noexcept {
    for (const Feature feature : features) insert(feature);
  }

  constexpr void insert(Feature feature) noexcept { bits_ |= bit(feature); }
  [[nodiscard]] constexpr bool contains(Feature feature) const noexcept { return (bits_ & bit(feature)) != 0; }
  friend constexpr bool operator==(FeatureSet, FeatureSet) = default;

 private:
  static constexpr std::uint64_t bit(Feature feature) noexcept {
    return std::uint64_t{1} << static_cast<unsigned>(feature);
  }

  std::uint64_t bits_ = 0;
};

namespace detail {

/// A VkBool32 in a feature structure.
struct FeatureField {
  VkStructureType type = VK_STRUCTURE_TYPE_MAX_ENUM;
  std::size_t struct_bytes = 0;
  std::size_t offset = 0;
};

struct FeatureRow {
  Feature feature;
  std::string_view name;
  bool automatic;
  FeatureField own;       ///< In the structure that introduced it.
  FeatureField gathered;  ///< In a Vulkan 1.x structure; a chain may hold one of the two, not both.
  const char* extension;  ///< Null if Vulkan 1.2 has it.
};

// clang-format off
#define SCORIA_DETAIL_FIELD(tag, Struct, member) \
  FeatureField{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag, sizeof(VkPhysicalDevice##Struct), offsetof(VkPhysicalDevice##Struct, member)}
#define SCORIA_DETAIL_1_0(name, automatic, member) \
  FeatureRow{Feature::name, #name, automatic, SCORIA_DETAIL_FIELD(FEATURES_2, Features2, features.member), {}, nullptr}
#define SCORIA_DETAIL_1_X(x, name, tag, Struct, member, extension) \
  FeatureRow{Feature::name, #name, true, SCORIA_DETAIL_FIELD(tag##_FEATURES, Struct##Features, member), \
             SCORIA_DETAIL_FIELD(VULKAN_1_##x##_FEATURES, Vulkan1##x##Features, member), extension}
#define SCORIA_DETAIL_KHR(name, tag, Struct, member, extension) \
  FeatureRow{Feature::name, #name, false, SCORIA_DETAIL_FIELD(tag##_FEATURES_KHR, Struct##FeaturesKHR, member), {}, extension}

/// One row for each Feature, in its order.
inline constexpr std::array feature_table{
    SCORIA_DETAIL_1_X(2, timeline_semaphore, TIMELINE_SEMAPHORE, TimelineSemaphore, timelineSemaphore, nullptr),
    SCORIA_DETAIL_1_X(2, buffer_device_address, BUFFER_DEVICE_ADDRESS, BufferDeviceAddress, bufferDeviceAddress, nullptr),
    SCORIA_DETAIL_1_X(2, float16, SHADER_FLOAT16_INT8, ShaderFloat16Int8, shaderFloat16, nullptr),
    SCORIA_DETAIL_1_0(float64, true, shaderFloat64),
    SCORIA_DETAIL_1_X(2, int8, SHADER_FLOAT16_INT8, ShaderFloat16Int8, shaderInt8, nullptr),
    SCORIA_DETAIL_1_0(int16, true, shaderInt16),
    SCORIA_DETAIL_1_0(int64, true, shaderInt64),
    SCORIA_DETAIL_1_X(2, storage_8bit, 8BIT_STORAGE, 8BitStorage, storageBuffer8BitAccess, nullptr),
    SCORIA_DETAIL_1_X(1, storage_16bit, 16BIT_STORAGE, 16BitStorage, storageBuffer16BitAccess, nullptr),
    SCORIA_DETAIL_1_X(2, int64_atomics, SHADER_ATOMIC_INT64, ShaderAtomicInt64, shaderBufferInt64Atomics, nullptr),
    SCORIA_DETAIL_1_X(2, scalar_block_layout, SCALAR_BLOCK_LAYOUT, ScalarBlockLayout, scalarBlockLayout, nullptr),
    SCORIA_DETAIL_1_X(2, subgroup_extended_types, SHADER_SUBGROUP_EXTENDED_TYPES, ShaderSubgroupExtendedTypes, shaderSubgroupExtendedTypes, nullptr),
    SCORIA_DETAIL_1_X(3, subgroup_size_control, SUBGROUP_SIZE_CONTROL, SubgroupSizeControl, subgroupSizeControl, "VK_EXT_subgroup_size_control"),
    SCORIA_DETAIL_1_X(3, full_subgroups, SUBGROUP_SIZE_CONTROL, SubgroupSizeControl, computeFullSubgroups, "VK_EXT_subgroup_size_control"),
    SCORIA_DETAIL_1_X(2, memory_model, VULKAN_MEMORY_MODEL, VulkanMemoryModel, vulkanMemoryModel, nullptr),
    SCORIA_DETAIL_1_X(2, memory_model_device_scope, VULKAN_MEMORY_MODEL, VulkanMemoryModel, vulkanMemoryModelDeviceScope, nullptr),
    SCORIA_DETAIL_1_0(storage_buffer_indexing, true, shaderStorageBufferArrayDynamicIndexing),
    SCORIA_DETAIL_1_0(image_read_without_format, true, shaderStorageImageReadWithoutFormat),
    SCORIA_DETAIL_1_0(image_write_without_format, true, shaderStorageImageWriteWithoutFormat),
    SCORIA_DETAIL_1_0(extended_image_formats, true, shaderStorageImageExtendedFormats),
    SCORIA_DETAIL_1_X(3, maintenance4, MAINTENANCE_4, Maintenance4, maintenance4, "VK_KHR_maintenance4"),
    SCORIA_DETAIL_1_X(2, host_query_reset, HOST_QUERY_RESET, HostQueryReset, hostQueryReset, nullptr),
    SCORIA_DETAIL_1_X(2, uniform_8bit, 8BIT_STORAGE, 8BitStorage, uniformAndStorageBuffer8BitAccess, nullptr),
    SCORIA_DETAIL_1_X(1, uniform_16bit, 16BIT_STORAGE, 16BitStorage, uniformAndStorageBuffer16BitAccess, nullptr),
    SCORIA_DETAIL_1_X(2, push_constant_8bit, 8BIT_STORAGE, 8BitStorage, storagePushConstant8, nullptr),
    SCORIA_DETAIL_1_X(1, push_constant_16bit, 16BIT_STORAGE, 16BitStorage, storagePushConstant16, nullptr),
    SCORIA_DETAIL_1_X(1, variable_buffer_pointers, VARIABLE_POINTERS, VariablePointers, variablePointersStorageBuffer, nullptr),
    SCORIA_DETAIL_1_X(1, variable_pointers, VARIABLE_POINTERS, VariablePointers, variablePointers, nullptr),
    SCORIA_DETAIL_1_0(uniform_buffer_indexing, true, shaderUniformBufferArrayDynamicIndexing),
    SCORIA_DETAIL_1_0(sampled_image_indexing, true, shaderSampledImageArrayDynamicIndexing),
    SCORIA_DETAIL_1_0(storage_image_indexing, true, shaderStorageImageArrayDynamicIndexing),
    SCORIA_DETAIL_1_X(2, unsized_binding_arrays, DESCRIPTOR_INDEXING, DescriptorIndexing, runtimeDescriptorArray, nullptr),
    SCORIA_DETAIL_1_X(2, storage_buffer_nonuniform_indexing, DESCRIPTOR_INDEXING, DescriptorIndexing, shaderStorageBufferArrayNonUniformIndexing, nullptr),
    SCORIA_DETAIL_1_X(2, sampled_image_nonuniform_indexing, DESCRIPTOR_INDEXING, DescriptorIndexing, shaderSampledImageArrayNonUniformIndexing, nullptr),
    SCORIA_DETAIL_1_X(2, storage_image_nonuniform_indexing, DESCRIPTOR_INDEXING, DescriptorIndexing, shaderStorageImageArrayNonUniformIndexing, nullptr),
    SCORIA_DETAIL_1_0(robust_buffer_access, false, robustBufferAccess),
    SCORIA_DETAIL_1_0(pipeline_statistics, false, pipelineStatisticsQuery),
    SCORIA_DETAIL_KHR(performance_counters, PERFORMANCE_QUERY, PerformanceQuery, performanceCounterQueryPools, "VK_KHR_performance_query"),
    SCORIA_DETAIL_KHR(pipeline_executable_info, PIPELINE_EXECUTABLE_PROPERTIES, PipelineExecutableProperties, pipelineExecutableInfo, "VK_KHR_pipeline_executable_properties"),
    SCORIA_DETAIL_1_X(3, integer_dot_product, SHADER_INTEGER_DOT_PRODUCT, ShaderIntegerDotProduct, shaderIntegerDotProduct, "VK_KHR_shader_integer_dot_product"),
    SCORIA_DETAIL_1_0(image_gather_extended, true, shaderImageGatherExtended),
    SCORIA_DETAIL_1_X(2, uniform_buffer_nonuniform_indexing, DESCRIPTOR_INDEXING, DescriptorIndexing, shaderUniformBufferArrayNonUniformIndexing, nullptr),
};
// clang-format on

#undef SCORIA_DETAIL_FIELD
#undef SCORIA_DETAIL_1_0
#undef SCORIA_DETAIL_1_X
#undef SCORIA_DETAIL_KHR

static_assert([] {
  for (std::size_t i = 0; i < feature_table.size(); ++i) {
    if (static_cast<std::size_t>(feature_table[i].feature) != i) return false;
  }
  return true;
}());

inline constexpr FeatureSet baseline_features{Feature::timeline_semaphore, Feature::buffer_device_address};

/// Only users' shaders need these, and a host that has enabled them need not say so.
inline constexpr FeatureSet trusted_features{Feature::integer_dot_product, Feature::image_gather_extended,
                                             Feature::uniform_buffer_nonuniform_indexing};

}  // namespace detail

/// The enumerator's name, such as "float64".
[[nodiscard]] constexpr std::string_view to_string(Feature feature) {
  return detail::feature_table.at(static_cast<std::size_t>(feature)).name;
}

/// The `pNext` chain for `VkDeviceCreateInfo` that enables `features` together with a caller's own chain.
///
/// Vulkan allows each structure once, so a feature whose structure is already in the caller's chain is switched on
/// there. The result may hold a `VkPhysicalDeviceFeatures2`: leave `pEnabledFeatures` null.
class FeatureChain {
 public:
  explicit FeatureChain(FeatureSet features, void* callers_chain = nullptr);
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  /// Valid while this object and the caller's chain live.
  [[nodiscard]] void* head() const noexcept { return head_; }

  /// The features that are on in the whole chain.
  [[nodiscard]] FeatureSet enabled() const;

 private:
  [[nodiscard]] VkBool32* find(const detail::FeatureRow& row) const noexcept;

  void prepend(const detail::FeatureField& field);

  VkBaseOutStructure* head_;
  detail::Vector<detail::Vector<std::byte>> blocks_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/features.ipp>
#endif
