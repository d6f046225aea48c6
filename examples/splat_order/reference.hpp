#pragma once

#include <vector>

#include "scene.hpp"

namespace splatting {

/// Whether the device's depths and a sample of its rows agree, up to rounding, with what the host paints without tiles.
bool matches_reference(const std::vector<Splat>& splats, const Camera& camera, const std::vector<float>& depths,
                       const std::vector<Pixel>& pixels);

}  // namespace splatting
