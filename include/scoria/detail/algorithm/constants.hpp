#pragma once

#include <scoria/detail/dispatch/shader_constants.hpp>

namespace scoria::detail::algorithm_constants {

using namespace shader_constants;
using shader_constants::uint;

#define SCORIA_DETAIL_FUNCTION constexpr
#include <scoria/detail/algorithm/shaders/constants.glsl>
#undef SCORIA_DETAIL_FUNCTION

}  // namespace scoria::detail::algorithm_constants
