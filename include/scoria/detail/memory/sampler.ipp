#pragma once

#include <memory>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/memory/sampler_record.hpp>
#include <scoria/memory/sampler.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Sampler::Sampler(const Device& device, const SamplerOptions& options)
    : Sampler(device, detail::create_sampler(device.state(), options), options) {}

SCORIA_DETAIL_INLINE Sampler Sampler::wrap(const Device& device, VkSampler sampler, const SamplerOptions& options) {
  return {device, detail::Handle<VkSampler>(sampler), options};
}

SCORIA_DETAIL_INLINE Sampler Sampler::adopt(const Device& device, VkSampler sampler, const SamplerOptions& options) {
  return {device, device.state().own(sampler, device.functions().vkDestroySampler), options};
}

SCORIA_DETAIL_INLINE Sampler& Sampler::operator=(Sampler&& other) noexcept {
  record_ = std::move(other.record_);  // Before the device that it may be the last to need.
  twin_ = std::move(other.twin_);
  device_ = other.device_;
  return *this;
}

SCORIA_DETAIL_INLINE VkSampler Sampler::handle() const noexcept {
  return record_ ? record_->sampler.get() : VK_NULL_HANDLE;
}

SCORIA_DETAIL_INLINE Sampler::Sampler(const Device& device, detail::Handle<VkSampler> sampler,
                                      const SamplerOptions& options)
    : device_(device) {
  if (!sampler) detail::fail(ErrorKind::invalid_argument, "The host's VkSampler is null.");
  record_ =
      detail::new_shared<detail::SamplerRecord>(detail::SamplerRecord{&device.state(), std::move(sampler), options});
  twin_ = detail::share(*this);
}

SCORIA_DETAIL_INLINE std::shared_ptr<const Sampler> detail::share(const Sampler& sampler) {
  return sampler.twin_ ? sampler.twin_ : detail::new_shared<const Sampler>(Sampler(sampler));
}

}  // namespace scoria
