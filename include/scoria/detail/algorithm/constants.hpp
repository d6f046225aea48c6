#pragma once

#include <cstdint>

namespace scoria::detail::algorithm_constants {

using uint = std::uint32_t;

// Those that scoria/shaders/ and shaders/value.glsl number.
inline constexpr uint id_threads = 0;
inline constexpr uint id_kind = 1;
inline constexpr uint id_window = 3;
inline constexpr uint id_patience = 4;
inline constexpr uint id_tickets = 5;

#include <scoria/detail/algorithm/shaders/constants.glsl>

}  // namespace scoria::detail::algorithm_constants
