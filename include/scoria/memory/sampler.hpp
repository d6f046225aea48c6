#pragma once

#include <memory>

#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>
#include <scoria/memory/options.hpp>

namespace scoria {

class Sampler;

namespace detail {

struct SamplerRecord;

/// Another owner of the same VkSampler.
[[nodiscard]] std::shared_ptr<const Sampler> share(const Sampler& sampler);

}  // namespace detail

/// How a shader reads between and beyond an image's texels. It may be destroyed while work that uses it is in flight.
class Sampler {
 public:
  explicit Sampler(const Device& device, const SamplerOptions& options = {});

  /// Uses the host's sampler, which must outlive all work recorded with it. `options` only feed the argument checks.
  [[nodiscard]] static Sampler wrap(const Device& device, VkSampler sampler, const SamplerOptions& options = {});
  /// Takes the host's sampler over.
  [[nodiscard]] static Sampler adopt(const Device& device, VkSampler sampler, const SamplerOptions& options = {});

  Sampler(Sampler&&) noexcept = default;
  Sampler& operator=(Sampler&& other) noexcept;

  [[nodiscard]] VkSampler handle() const noexcept;
  [[nodiscard]] const std::shared_ptr<detail::SamplerRecord>& record() const noexcept { return record_; }

 private:
  friend std::shared_ptr<const Sampler> detail::share(const Sampler& sampler);

  Sampler(const Sampler&) = default;
  Sampler(const Device& device, detail::Handle<VkSampler> sampler, const SamplerOptions& options);

  Device device_;
  std::shared_ptr<detail::SamplerRecord> record_;
  /// What `share` gives, so that a dispatch allocates nothing. It has no twin itself.
  std::shared_ptr<const Sampler> twin_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/sampler.ipp>
#endif
