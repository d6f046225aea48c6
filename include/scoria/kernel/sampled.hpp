#pragma once

#include <scoria/memory/image_view.hpp>
#include <scoria/memory/sampler.hpp>

namespace scoria {

/// The argument for a combined image and sampler, such as a `sampler2D`. The sampler must outlive it.
struct Sampled {
  ImageView image;
  const Sampler* sampler = nullptr;
};

[[nodiscard]] inline Sampled sampled(const ImageView& image, const Sampler& sampler) { return {image, &sampler}; }

}  // namespace scoria
