#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include <scoria/device/state.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria {

struct KernelOptions {
  /// For messages, profiles and debuggers.
  std::string name = "kernel";
  /// Empty: the only compute entry point.
  std::string entry_point = {};
  std::vector<SpecializationConstant> constants = {};
  /// Not 0: the subgroup size that the shader must run with.
  std::uint32_t subgroup_size = 0;
  /// Every subgroup has all its lanes. The local size in x must be a multiple of the subgroup size.
  bool full_subgroups = false;
};

namespace detail {

/// A compute pipeline with its layout. Work in flight holds these, not the Kernel.
class Pipeline {
 public:
  struct Set {
    Handle<VkDescriptorSetLayout> layout;
    std::vector<VkDescriptorPoolSize> sizes;
  };

  Pipeline(const DeviceState& device, std::span<const std::uint32_t> words, const KernelOptions& options)
      : name(options.name), reflection(reflect(words, options.entry_point, options.constants)) {
    check_limits(device, options);
    create_layout(device);
    create_pipeline(device, words, options);
  }

  template <class... Parts>
  [[noreturn]] void refuse(ErrorKind kind, const Parts&... parts) const {
    fail(kind, "Kernel \"", name, "\": ", parts...);
  }

  std::string name;
  Reflection reflection;
  std::vector<Set> sets;
  Handle<VkPipelineLayout> layout;
  Handle<VkPipeline> pipeline;

 private:
  void check_limits(const DeviceState& device, const KernelOptions& options) const {
    const DeviceInfo& info = device.info();
    const auto at_most = [&](std::string_view what, std::uint64_t value, std::uint64_t limit) {
      if (value > limit) refuse(ErrorKind::unsupported, what, " is ", value, ", but the device allows ", limit, ".");
    };
    std::uint64_t threads = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      at_most("a side of the workgroup", reflection.local_size[axis], info.limits.maxComputeWorkGroupSize[axis]);
      threads *= reflection.local_size[axis];
    }
    at_most("the number of threads in a workgroup", threads, info.limits.maxComputeWorkGroupInvocations);
    at_most("the size of shared memory", reflection.shared_bytes, info.limits.maxComputeSharedMemorySize);
    at_most("the size of the push constants", reflection.push_constant_bytes, info.limits.maxPushConstantsSize);
    if (!reflection.bindings.empty()) {
      at_most("the number of sets", reflection.bindings.back().set + 1ULL, info.limits.maxBoundDescriptorSets);
    }
    const std::uint32_t lanes = options.subgroup_size;
    if (lanes != 0 &&
        !(device.features.contains(Feature::subgroup_size_control) && info.can_require_subgroup_size &&
          std::has_single_bit(lanes) && lanes >= info.smallest_subgroup_size && lanes <= info.largest_subgroup_size)) {
      refuse(ErrorKind::unsupported, "the device cannot be made to run subgroups of ", lanes, ".");
    }
    if (options.full_subgroups && !device.features.contains(Feature::full_subgroups)) {
      refuse(ErrorKind::unsupported, "needs Feature::full_subgroups.");
    }
  }

  void create_layout(const DeviceState& device) {
    sets.resize(reflection.bindings.empty() ? 0 : reflection.bindings.back().set + 1);
    std::vector<VkDescriptorSetLayout> layouts;
    for (Set& set : sets) {
      std::vector<VkDescriptorSetLayoutBinding> bindings;
      for (const ShaderBinding& binding : reflection.bindings) {
        if (binding.set != layouts.size()) continue;
        bindings.push_back({binding.binding, binding.type, binding.count, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
        set.sizes.push_back({binding.type, binding.count});
      }
      const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                 static_cast<std::uint32_t>(bindings.size()), bindings.data()};
      set.layout = device.create(device.vk.vkCreateDescriptorSetLayout, device.vk.vkDestroyDescriptorSetLayout, info,
                                 "vkCreateDescriptorSetLayout");
      layouts.push_back(set.layout.get());
    }
    const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, reflection.push_constant_bytes};
    VkPipelineLayoutCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO;
    info.setLayoutCount = static_cast<std::uint32_t>(layouts.size());
    info.pSetLayouts = layouts.data();
    info.pushConstantRangeCount = push.size != 0 ? 1 : 0;
    info.pPushConstantRanges = &push;
    layout = device.create(device.vk.vkCreatePipelineLayout, device.vk.vkDestroyPipelineLayout, info,
                           "vkCreatePipelineLayout");
  }

  void create_pipeline(const DeviceState& device, std::span<const std::uint32_t> words, const KernelOptions& options) {
    const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(),
                                        words.data()};
    const Handle<VkShaderModule> shader =
        device.create(device.vk.vkCreateShaderModule, device.vk.vkDestroyShaderModule, code, "vkCreateShaderModule");

    std::vector<VkSpecializationMapEntry> entries;
    std::vector<std::uint64_t> values;
    for (const SpecializationConstant& constant : options.constants) {
      entries.push_back(
          {constant.id, static_cast<std::uint32_t>(values.size() * sizeof(std::uint64_t)), constant.bytes});
      values.push_back(constant.bits);
    }
    const VkSpecializationInfo constants{static_cast<std::uint32_t>(entries.size()), entries.data(),
                                         values.size() * sizeof(std::uint64_t), values.data()};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo lanes{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, options.subgroup_size};

    VkComputePipelineCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
    info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    info.stage.pNext = options.subgroup_size != 0 ? &lanes : nullptr;
    if (options.full_subgroups) info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.module = shader.get();
    info.stage.pName = reflection.entry_point.c_str();
    info.stage.pSpecializationInfo = entries.empty() ? nullptr : &constants;
    info.layout = layout.get();
    if (device.features.contains(Feature::pipeline_executable_info))
      info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    VkPipeline made = VK_NULL_HANDLE;
    check(device.vk.vkCreateComputePipelines(device.handle.get(), device.pipeline_cache, 1, &info, device.callbacks,
                                             &made),
          concat("Compiling kernel \"", name, "\""));
    pipeline = device.own(made, device.vk.vkDestroyPipeline);
    device.set_name(VK_OBJECT_TYPE_PIPELINE, made, name);
  }
};

}  // namespace detail
}  // namespace scoria
