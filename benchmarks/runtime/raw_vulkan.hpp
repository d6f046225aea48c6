// The peer for the library's overheads: the same work in Vulkan calls alone.
#pragma once

#include <array>
#include <cstdint>

#include <scoria/detail/device/state.hpp>
#include <scoria/detail/memory/block_allocator.hpp>
#include <scoria/kernel/kernel.hpp>

#include "harness/case.hpp"

namespace bench {

/// One command buffer and a fence. It borrows the kernel's pipeline, binds it once, and pushes descriptors.
class RawList {
 public:
  RawList(const scoria::Queue& queue, const scoria::Kernel& kernel)
      : queue_(queue), kernel_(kernel), vk_(queue.device().functions()), device_(queue.device().handle()) {
    if (!queue.device().has_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) throw Skipped("no push descriptors");
    const scoria::detail::DeviceState& state = queue.device().state();
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, queue.family()};
    pool_ = state.create(vk_.vkCreateCommandPool, vk_.vkDestroyCommandPool, pool, "vkCreateCommandPool");
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                          VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(vk_.vkAllocateCommandBuffers(device_, &one, &buffer_));
    const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0};
    fence_ = state.create(vk_.vkCreateFence, vk_.vkDestroyFence, fence, "vkCreateFence");
  }

  void begin(VkCommandBufferUsageFlags usage) const {
    check(vk_.vkResetCommandPool(device_, pool_.get(), 0));
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, nullptr};
    check(vk_.vkBeginCommandBuffer(buffer_, &info));
    vk_.vkCmdBindPipeline(buffer_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel_.handle());
  }

  /// One workgroup, after a barrier to the dispatch before.
  void dispatch(VkBuffer from, VkBuffer to) const {
    constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vk_.vkCmdPipelineBarrier(buffer_, compute, compute, 0, 1, &barrier, 0, nullptr, 0, nullptr);
    const std::array<VkDescriptorBufferInfo, 2> ranges{{{from, 0, VK_WHOLE_SIZE}, {to, 0, VK_WHOLE_SIZE}}};
    std::array<VkWriteDescriptorSet, 2> writes{};
    for (std::uint32_t i = 0; i < 2; ++i) {
      writes[i] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, i,      0, 1,
                   VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &ranges[i],     nullptr};
    }
    vk_.vkCmdPushDescriptorSetKHR(buffer_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel_.layout(), 0, 2, writes.data());
    vk_.vkCmdDispatch(buffer_, 1, 1, 1);
  }

  void end() const { check(vk_.vkEndCommandBuffer(buffer_)); }

  void submit_and_wait() const {
    VkSubmitInfo info{};
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    info.commandBufferCount = 1;
    info.pCommandBuffers = &buffer_;
    VkFence fence = fence_.get();
    check(vk_.vkQueueSubmit(queue_.handle(), 1, &info, fence));
    check(vk_.vkWaitForFences(device_, 1, &fence, VK_TRUE, UINT64_MAX));
    check(vk_.vkResetFences(device_, 1, &fence));
  }

 private:
  static void check(VkResult result) { scoria::detail::check(result, "A raw Vulkan call"); }

  scoria::Queue queue_;
  const scoria::Kernel& kernel_;
  const scoria::detail::DeviceFunctions& vk_;
  VkDevice device_;
  scoria::detail::Handle<VkCommandPool> pool_;
  scoria::detail::Handle<VkFence> fence_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
};

/// Creates a storage buffer with an allocation of its own, and frees both.
inline void create_and_free_raw_buffer(const scoria::Device& device, VkDeviceSize bytes) {
  const scoria::detail::DeviceState& state = device.state();
  const scoria::detail::DeviceFunctions& vk = device.functions();
  VkBufferCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  info.size = bytes;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  const auto buffer = state.create(vk.vkCreateBuffer, vk.vkDestroyBuffer, info, "vkCreateBuffer");
  VkMemoryRequirements needs{};
  vk.vkGetBufferMemoryRequirements(device.handle(), buffer.get(), &needs);
  const VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                     scoria::detail::rank_memory_types(device.info(), {needs})[0]};
  const auto memory = state.create(vk.vkAllocateMemory, vk.vkFreeMemory, request, "vkAllocateMemory");
  scoria::detail::check(vk.vkBindBufferMemory(device.handle(), buffer.get(), memory.get(), 0), "vkBindBufferMemory");
}

}  // namespace bench
