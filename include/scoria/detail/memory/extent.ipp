#pragma once

#include <cstdint>
#include <string>

#include <scoria/memory/extent.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE std::string describe(const Extent& extent) {
  return concat(extent.width, extent.rank > 1 ? concat(" x ", extent.height) : "",
                extent.rank > 2 ? concat(" x ", extent.depth) : "");
}

SCORIA_DETAIL_INLINE Extent level_extent(Extent extent, std::uint32_t level) noexcept {
  for (std::uint32_t* length : {&extent.width, &extent.height, &extent.depth}) {
    *length = *length >> level != 0 ? *length >> level : 1;
  }
  return extent;
}

}  // namespace scoria::detail
