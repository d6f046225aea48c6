#pragma once

#include <memory>
#include <utility>

#include <scoria/memory/image_view.hpp>
#include <scoria/memory/sampler.hpp>

namespace scoria {

/// The argument for a combined image and sampler, such as a `sampler2D`.
struct Sampled {
  ImageView image;
  const Sampler* sampler = nullptr;
  /// If set, it owns `sampler`.
  std::shared_ptr<const Sampler> kept = {};
};

/// The result keeps the image and the sampler alive.
[[nodiscard]] inline Sampled sampled(const ImageView& image, const Sampler& sampler) {
  std::shared_ptr<const Sampler> kept = detail::share(sampler);
  return {image, kept.get(), std::move(kept)};
}

}  // namespace scoria
