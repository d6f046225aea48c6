// The host's side of the kernels that have a TileTuning, and of shaders/element.glsl.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/algorithm/constants.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/dispatch/tuning.hpp>

namespace scoria::detail {

inline void check_tile(const TileTuning& tile) {
  check_tuning(std::has_single_bit(tile.threads) && tile.threads >= 16, "threads", tile.threads,
               "a power of two from 16");
  check_tuning(tile.items >= 1 && tile.items <= 32, "items", tile.items, "from 1 to 32");
}

[[nodiscard]] inline KernelOptions tile_kernel(std::string name, const TileTuning& tile, NumberType type = {},
                                               std::uint32_t own = 0) {
  using namespace algorithm_constants;
  check_tile(tile);
  return {.name = std::move(name),
          .constants = {{id_threads, tile.threads},
                        {id_kind, type.kind_constant()},
                        {id_items, tile.items},
                        {id_element_bytes, type.bytes},
                        {id_own, own}}};
}

/// What a key takes in a table of ordered keys.
[[nodiscard]] constexpr std::uint32_t table_bytes(NumberType type) noexcept { return type.is_wide() ? 8 : 4; }

}  // namespace scoria::detail
