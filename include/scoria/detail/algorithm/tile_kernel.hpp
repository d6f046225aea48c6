// The host's side of the kernels that have a TileTuning, and of shaders/element.glsl.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/dispatch/tuning.hpp>
#include <scoria/detail/dispatch/whole_words.hpp>

namespace scoria::detail {

/// The ids of the specialisation constants. A kernel may have one of its own.
enum TileConstant : std::uint32_t { tile_threads, tile_kind, tile_items, tile_element_bytes, tile_own };

inline void check_tile(const TileTuning& tile) {
  check_tuning(std::has_single_bit(tile.threads) && tile.threads >= 16, "threads", tile.threads,
               "a power of two from 16");
  check_tuning(tile.items >= 1 && tile.items <= 32, "items", tile.items, "from 1 to 32");
}

[[nodiscard]] inline KernelOptions tile_kernel(std::string name, const TileTuning& tile, NumberType type = {},
                                               std::uint32_t own = 0) {
  check_tile(tile);
  return {.name = std::move(name),
          .constants = {{tile_threads, tile.threads},
                        {tile_kind, type.kind_constant()},
                        {tile_items, tile.items},
                        {tile_element_bytes, type.bytes},
                        {tile_own, own}}};
}

/// For a row that any device takes if its workgroups may have this many threads.
[[nodiscard]] constexpr TunedFor any_device_with(std::uint32_t threads) noexcept {
  return {Architecture{0}, Architecture{INT32_MAX}, threads};
}

/// What a key takes in a table of ordered keys.
[[nodiscard]] constexpr std::uint32_t table_bytes(NumberType type) noexcept { return type.is_wide() ? 8 : 4; }

}  // namespace scoria::detail
