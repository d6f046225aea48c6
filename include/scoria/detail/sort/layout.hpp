// The constant ids, sizes and records that the sort's kernels share with the host.
#pragma once

#include <cstdint>

namespace scoria::detail::sort_layout {

using uint = std::uint32_t;

#define SCORIA_DETAIL_CONSTANT inline constexpr
#define SCORIA_DETAIL_FUNCTION constexpr
#include <scoria/detail/sort/shaders/layout.glsl>
#undef SCORIA_DETAIL_CONSTANT
#undef SCORIA_DETAIL_FUNCTION

static_assert(sizeof(Job) == job_bytes);

}  // namespace scoria::detail::sort_layout
