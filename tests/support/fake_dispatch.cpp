// What the fake driver logs of shaders, descriptors and dispatches.

#include <span>

#include "support/fake_state.hpp"

namespace scoria::test {
namespace fake {
namespace {

void check_binding(VkDevice device, const VkDescriptorBufferInfo& info, const MemoryRange& range, bool uniform) {
  const VkPhysicalDeviceLimits& limits = physical_of(device).limits;
  check_limit("the largest binding", range.end - range.begin,
              uniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange);
  if (info.offset % (uniform ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment) != 0) {
    report("Binding offset " + std::to_string(info.offset) + " is not aligned");
  }
}

void write_descriptors(VkDevice device, DescriptorSet& set, const VkWriteDescriptorSet& write) {
  const VkDescriptorType type = write.descriptorType;
  const bool uniform = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  const bool image = type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
                     type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  for (std::uint32_t i = 0; i < write.descriptorCount; ++i) {
    const std::pair slot{write.dstBinding, write.dstArrayElement + i};
    if (uniform || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
      const VkDescriptorBufferInfo& info = write.pBufferInfo[i];
      set[slot] = {buffer_access(info.buffer, info.offset, info.range, uniform ? Use::uniform_read : Use::shader_read),
                   type};
      check_binding(device, info, set[slot].access.range, uniform);
    } else if (image) {
      set[slot] = {image_access(write.pImageInfo[i].imageView, Use::shader_read), type};
    }
  }
}

void log_dispatch(VkCommandBuffer commands, std::vector<LoggedAccess> accesses) {
  Recording& recording = state().recordings.at(commands);
  if ((physical_of(recording.device).families[recording.family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    report("A dispatch is recorded for a family without compute");
  }
  accesses.insert(accesses.end(), recording.declared.accesses.begin(), recording.declared.accesses.end());
  for (const ShaderBinding& binding : state().shaders.at(recording.pipeline)) {
    for (const auto& [slot, descriptor] : recording.sets[binding.set]) {
      if (slot.first != binding.binding) continue;
      const bool storage =
          descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
      if (binding.reads) accesses.push_back(descriptor.access);
      if (binding.writes && storage) {
        accesses.push_back({descriptor.access.resource, descriptor.access.range, Use::shader_write});
      }
    }
  }
  log(commands, "dispatch", std::move(accesses));
}

const VkPhysicalDeviceLimits& limits_of(VkCommandBuffer commands) {
  return physical_of(state().recordings.at(commands).device).limits;
}

void log_groups(VkCommandBuffer commands, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  check_limit("maxComputeWorkGroupCount[0]", x, limits_of(commands).maxComputeWorkGroupCount[0]);
  check_limit("maxComputeWorkGroupCount[1]", y, limits_of(commands).maxComputeWorkGroupCount[1]);
  check_limit("maxComputeWorkGroupCount[2]", z, limits_of(commands).maxComputeWorkGroupCount[2]);
  log_dispatch(commands, {});
}

void hook_pipelines(Functions& hooks) {
  hooks.vkCreateShaderModule = [](VkDevice device, const VkShaderModuleCreateInfo* info, auto callbacks, auto out) {
    const VkResult result = real().vkCreateShaderModule(device, info, callbacks, out);
    if (result == VK_SUCCESS) state().shaders[*out] = shader_bindings({info->pCode, info->codeSize / 4});
    return result;
  };
  hooks.vkCreateComputePipelines = [](auto device, auto cache, auto count, auto infos, auto callbacks, auto out) {
    const VkResult result = real().vkCreateComputePipelines(device, cache, count, infos, callbacks, out);
    if (result != VK_SUCCESS) return result;
    for (std::uint32_t i = 0; i < count; ++i) state().shaders[out[i]] = state().shaders.at(infos[i].stage.module);
    state().live["Pipeline"] += count - 1;
    return result;
  };
  hooks.vkCmdBindPipeline = [](VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) state().recordings.at(commands).pipeline = pipeline;
    real().vkCmdBindPipeline(commands, point, pipeline);
  };
}

void hook_descriptors(Functions& hooks) {
  hooks.vkAllocateDescriptorSets = [](VkDevice device, const VkDescriptorSetAllocateInfo* info, auto out) {
    const VkResult result = real().vkAllocateDescriptorSets(device, info, out);
    for (std::uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; ++i) state().sets.erase(out[i]);
    return result;
  };
  hooks.vkUpdateDescriptorSets = [](VkDevice device, std::uint32_t count, auto writes, auto... copies) {
    for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
      write_descriptors(device, state().sets[write.dstSet], write);
    }
    real().vkUpdateDescriptorSets(device, count, writes, copies...);
  };
  hooks.vkCmdBindDescriptorSets = [](auto commands, auto point, auto layout, auto first, auto count, auto sets,
                                     auto... offsets) {
    for (std::uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_COMPUTE && i < count; ++i) {
      state().recordings.at(commands).sets[first + i] = state().sets[sets[i]];
    }
    real().vkCmdBindDescriptorSets(commands, point, layout, first, count, sets, offsets...);
  };
  hooks.vkCmdPushDescriptorSetKHR = [](auto commands, auto point, auto layout, auto set, auto count, auto writes) {
    Recording& recording = state().recordings.at(commands);
    for (std::uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_COMPUTE && i < count; ++i) {
      write_descriptors(recording.device, recording.sets[set], writes[i]);
    }
    real().vkCmdPushDescriptorSetKHR(commands, point, layout, set, count, writes);
  };
}

}  // namespace

void hook_dispatches(Functions& hooks) {
  hooks.vkCmdPushConstants = [](auto commands, auto layout, auto stages, auto offset, auto size, auto values) {
    check_limit("maxPushConstantsSize", offset + size, limits_of(commands).maxPushConstantsSize);
    real().vkCmdPushConstants(commands, layout, stages, offset, size, values);
  };
  hooks.vkCmdDispatch = [](auto commands, auto x, auto y, auto z) {
    log_groups(commands, x, y, z);
    real().vkCmdDispatch(commands, x, y, z);
  };
  hooks.vkCmdDispatchBase = [](auto commands, auto x0, auto y0, auto z0, auto x, auto y, auto z) {
    log_groups(commands, std::uint64_t{x0} + x, std::uint64_t{y0} + y, std::uint64_t{z0} + z);
    real().vkCmdDispatchBase(commands, x0, y0, z0, x, y, z);
  };
  hooks.vkCmdDispatchIndirect = [](auto commands, VkBuffer buffer, VkDeviceSize offset) {
    log_dispatch(commands, {buffer_access(buffer, offset, sizeof(VkDispatchIndirectCommand), Use::indirect_read)});
    real().vkCmdDispatchIndirect(commands, buffer, offset);
  };
  hook_pipelines(hooks);
  hook_descriptors(hooks);
}

}  // namespace fake

void FakeDriver::declare(VkCommandBuffer commands, std::string name, const std::vector<AddressAccess>& accesses) {
  const std::lock_guard lock(state_->mutex);
  LoggedCommand& declared = state_->recordings.at(commands).declared = {.name = std::move(name)};
  for (const AddressAccess& a : accesses) {
    if (a.reads) declared.accesses.push_back(fake::buffer_access(a.buffer, a.offset, a.size, Use::shader_read));
    if (a.writes) declared.accesses.push_back(fake::buffer_access(a.buffer, a.offset, a.size, Use::shader_write));
  }
}

}  // namespace scoria::test
