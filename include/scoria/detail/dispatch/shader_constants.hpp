#pragma once

#include <cstdint>

namespace scoria::detail::shader_constants {

using uint = std::uint32_t;

#include <scoria/shaders/constants.glsl>

}  // namespace scoria::detail::shader_constants
