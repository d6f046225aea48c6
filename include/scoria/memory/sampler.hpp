#pragma once

#include <memory>
#include <string>
#include <utility>

#include <scoria/device/device.hpp>

namespace scoria {

struct SamplerOptions {
  /// Between texels, and between mip levels.
  VkFilter filter = VK_FILTER_NEAREST;
  VkSamplerAddressMode address = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  VkBorderColor border = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  /// Coordinates count texels instead of running from 0 to 1. For one level and layer of a 1-D or 2-D image.
  bool unnormalized = false;
  std::string name = {};
};

namespace detail {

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

}  // namespace detail

/// How a shader reads between and beyond an image's texels. It may be destroyed while work that uses it is in flight.
class Sampler {
 public:
  explicit Sampler(const Device& device, const SamplerOptions& options = {})
      : Sampler(device, detail::create_sampler(device.state(), options), options) {}

  /// Uses the host's sampler, which must outlive all work recorded with it. `options` only feed the argument checks.
  [[nodiscard]] static Sampler wrap(const Device& device, VkSampler sampler, const SamplerOptions& options = {}) {
    return {device, detail::Handle<VkSampler>(sampler), options};
  }
  /// Takes the host's sampler over.
  [[nodiscard]] static Sampler adopt(const Device& device, VkSampler sampler, const SamplerOptions& options = {}) {
    return {device, device.state().own(sampler, device.functions().vkDestroySampler), options};
  }

  Sampler(Sampler&&) noexcept = default;
  Sampler& operator=(Sampler&& other) noexcept {
    record_ = std::move(other.record_);  // Before the device that it may be the last to need.
    device_ = other.device_;
    return *this;
  }

  [[nodiscard]] VkSampler handle() const noexcept { return record_ ? record_->sampler.get() : VK_NULL_HANDLE; }
  [[nodiscard]] const std::shared_ptr<detail::SamplerRecord>& record() const noexcept { return record_; }

 private:
  Sampler(const Device& device, detail::Handle<VkSampler> sampler, const SamplerOptions& options) : device_(device) {
    if (!sampler) detail::fail(ErrorKind::invalid_argument, "The host's VkSampler is null.");
    record_ =
        std::make_shared<detail::SamplerRecord>(detail::SamplerRecord{&device.state(), std::move(sampler), options});
  }

  Device device_;
  std::shared_ptr<detail::SamplerRecord> record_;
};

}  // namespace scoria
