#pragma once

#include <algorithm>
#include <array>
#include <span>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>

namespace scoria::detail {

/// Descriptor sets that all die together, with the list they were recorded into.
class DescriptorArena {
 public:
  /// `sizes` counts the layout's descriptors by type.
  [[nodiscard]] VkDescriptorSet allocate(const DeviceState& device, VkDescriptorSetLayout layout,
                                         std::span<const VkDescriptorPoolSize> sizes) {
    std::uint32_t needed = 1;
    for (const VkDescriptorPoolSize& size : sizes) needed += size.descriptorCount;
    if (needed > room_) add_pool(device, needed);
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pools_.back().get(),
                                           1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device.vk.vkAllocateDescriptorSets(device.handle.get(), &info, &set), "vkAllocateDescriptorSets");
    room_ -= needed;
    return set;
  }

 private:
  /// A pool holds `room_` sets and as many descriptors of every type, so one counter tells when it is full.
  void add_pool(const DeviceState& device, std::uint32_t needed) {
    const std::uint32_t room = (std::max)(needed, 64U << std::min<std::size_t>(pools_.size(), 6));
    Vector<VkDescriptorPoolSize> sizes;
    for (int type = VK_DESCRIPTOR_TYPE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER; ++type) {
      sizes.push_back({static_cast<VkDescriptorType>(type), room});
    }
    const VkDescriptorPoolCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,     0, room,
                                          static_cast<std::uint32_t>(sizes.size()),      sizes.data()};
    pools_.push_back(device.create(device.vk.vkCreateDescriptorPool, device.vk.vkDestroyDescriptorPool, info,
                                   "vkCreateDescriptorPool"));
    room_ = room;
  }

  Vector<Handle<VkDescriptorPool>> pools_;
  std::uint32_t room_ = 0;
};

}  // namespace scoria::detail
