#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/pipeline/pipeline_cache.hpp>
#include <scoria/detail/pipeline/push_layout.hpp>
#include <scoria/detail/pipeline/shader_checks.hpp>
#include <scoria/detail/pipeline/spirv_rewrite.hpp>
#include <scoria/detail/pipeline/spirv_wide_multiply.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria::detail {

/// A compute pipeline with its layout. Work in flight holds these, not the Kernel.
class Pipeline {
 public:
  struct Set {
    Handle<VkDescriptorSetLayout> layout;
    Vector<VkDescriptorPoolSize> sizes;
  };

  /// The place of one argument.
  struct Slot {
    std::uint32_t binding;  ///< An index into the reflection's.
    std::uint32_t element;
  };

  Pipeline(const DeviceState& device, std::span<const std::uint32_t> words, const KernelOptions& options)
      : name(options.name), reflection(checked_interface(device, words, options)), push_layout(reflection) {
    list_slots();
    create_layout(device);
    create_pipeline(device, module_for(device, words), options);
  }

  template <class... Parts>
  [[noreturn]] void refuse(ErrorKind kind, const Parts&... parts) const {
    fail_with(kind, {"Kernel \"", name, "\": ", parts...});
  }

  void bind(const DeviceFunctions& vk, VkCommandBuffer buffer) const noexcept {
    vk.vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
  }

  void push(const DeviceFunctions& vk, VkCommandBuffer buffer, const void* push_constants) const noexcept {
    if (const std::uint32_t bytes = reflection.push_constant_bytes; bytes != 0) {
      vk.vkCmdPushConstants(buffer, layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes, push_constants);
    }
  }

  std::string name;
  Reflection reflection;
  PushLayout push_layout;
  Vector<Set> sets;
  Vector<Slot> descriptor_slots;
  /// How many of them a call may leave out.
  std::size_t optional_slots = 0;
  bool pushes_descriptors = false;
  Handle<VkPipelineLayout> layout;
  Handle<VkPipeline> pipeline;

 private:
  /// What every device with push descriptors allows.
  static constexpr std::size_t most_pushed = 32;

  static Reflection checked_interface(const DeviceState& device, std::span<const std::uint32_t> words,
                                      const KernelOptions& options) {
    Reflection shader = reflect(words, options.entry_point, options.constants);
    for (ShaderBinding& binding : shader.bindings) {
      if (binding.count == 0) binding.count = options.array_length;
    }
    ShaderChecks(device, shader, options).run();
    return shader;
  }

  static std::vector<std::uint32_t> module_for(const DeviceState& device, std::span<const std::uint32_t> words) {
    std::vector<std::uint32_t> plain = spv::module_for_driver(words);
    const bool widens = device.is_moltenvk() && device.features.contains(Feature::int64);
    if (widens) return spv::WideMultiplier::rewrite(plain);
    return plain;
  }

  void list_slots() {
    for (std::uint32_t binding = 0; binding < reflection.bindings.size(); ++binding) {
      for (std::uint32_t element = 0; element < reflection.bindings[binding].count; ++element)
        descriptor_slots.push_back({binding, element});
      optional_slots += reflection.bindings[binding].optional ? reflection.bindings[binding].count : 0;
    }
    // Another storage buffer of the call stands in for them.
    const auto can_stand_in = [](const ShaderBinding& b) {
      return b.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && !b.optional;
    };
    if (std::none_of(reflection.bindings.begin(), reflection.bindings.end(), can_stand_in)) optional_slots = 0;
  }

  void create_layout(const DeviceState& device) {
    sets.resize(reflection.bindings.empty() ? 0 : reflection.bindings.back().set + 1);
    // MoltenVK gives the array in a pushed buffer a length of 0.
    pushes_descriptors = sets.size() == 1 && descriptor_slots.size() <= most_pushed && !device.is_moltenvk() &&
                         contains(device.extensions, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    const VkDescriptorSetLayoutCreateFlags flags =
        pushes_descriptors ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0;
    Vector<VkDescriptorSetLayout> layouts;
    for (Set& set : sets) {
      Vector<VkDescriptorSetLayoutBinding> bindings;
      for (const ShaderBinding& binding : reflection.bindings) {
        if (binding.set != layouts.size()) continue;
        bindings.push_back({binding.binding, binding.type, binding.count, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
        set.sizes.push_back({binding.type, binding.count});
      }
      const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, flags,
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

    Vector<VkSpecializationMapEntry> entries;
    Vector<std::uint64_t> values;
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
    const PipelineCache cache(device, words, options);
    VkPipeline made = VK_NULL_HANDLE;
    check(device.vk.vkCreateComputePipelines(device.handle.get(), cache.handle(), 1, &info, device.callbacks, &made),
          concat("Compiling kernel \"", name, "\""));
    pipeline = device.own(made, device.vk.vkDestroyPipeline);
    device.set_name(VK_OBJECT_TYPE_PIPELINE, made, name);
    cache.save();
  }
};

}  // namespace scoria::detail
