#pragma once

#include <string>
#include <vector>

#include "scene.hpp"

namespace splatting {

/// Writes `width` by `height` pixels.
void write_png(const std::string& path, const std::vector<Pixel>& pixels);

}  // namespace splatting
