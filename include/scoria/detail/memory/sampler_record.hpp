#pragma once

#include <scoria/detail/device/state.hpp>
#include <scoria/memory/options.hpp>

namespace scoria::detail {

struct SamplerRecord {
  DeviceState* device = nullptr;
  Handle<VkSampler> sampler;
  SamplerOptions options;
};

inline void check_sampler(const SamplerOptions& options) {
  if (options.filter > VK_FILTER_LINEAR || options.address > VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER ||
      options.border > VK_BORDER_COLOR_INT_OPAQUE_WHITE) {
    fail(
        ErrorKind::unsupported,
        "The sampler's filter, address mode or border colour is not one of Vulkan 1.0. Make the VkSampler yourself and "
        "pass it to Sampler::adopt.");
  }
  if (options.unnormalized && options.address < VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE) {
    fail(ErrorKind::invalid_argument,
         "A sampler with unnormalized coordinates cannot repeat. Clamp to the edge or to the border.");
  }
}

[[nodiscard]] inline Handle<VkSampler> create_sampler(const DeviceState& device, const SamplerOptions& options) {
  check_sampler(options);
  VkSamplerCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
  info.magFilter = info.minFilter = options.filter;
  const bool blends_levels = options.filter == VK_FILTER_LINEAR && !options.unnormalized;
  info.mipmapMode = blends_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST;
  info.addressModeU = info.addressModeV = info.addressModeW = options.address;
  info.maxLod = options.unnormalized ? 0.0F : VK_LOD_CLAMP_NONE;
  info.borderColor = options.border;
  info.unnormalizedCoordinates = options.unnormalized ? VK_TRUE : VK_FALSE;
  Handle<VkSampler> sampler =
      device.create(device.vk.vkCreateSampler, device.vk.vkDestroySampler, info, "vkCreateSampler");
  device.set_name(VK_OBJECT_TYPE_SAMPLER, sampler.get(), options.name);
  return sampler;
}

}  // namespace scoria::detail
