#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

/// How a pass ranks the keys of a tile. Every path is right on every device that can compile it.
enum class SortPath {
  atomic_sweep,  ///< By shared atomics, and each tile is verified.
  ballot_sweep,  ///< By ballots.
  portable,      ///< Without subgroup operations, and without sweeps: no workgroup waits for another.
};

[[nodiscard]] constexpr std::string_view to_string(SortPath path) noexcept {
  return path == SortPath::atomic_sweep ? "atomic sweep" : path == SortPath::ballot_sweep ? "ballot sweep" : "portable";
}

/// The keys that a workgroup holds at once: `rows` for each thread.
struct SortTile {
  std::uint32_t threads = 128;  ///< A power of two.
  std::uint32_t rows = 8;

  [[nodiscard]] constexpr std::uint32_t keys() const noexcept { return threads * rows; }
  friend constexpr bool operator==(const SortTile&, const SortTile&) = default;
};

/// What decides the speed of a sort, never its result. Start from `sort_tuning`.
struct SortTuning {
  SortPath path = SortPath::portable;
  /// The subgroup size; on the portable path, the threads that rank together.
  std::uint32_t lanes = 16;

  /// Of a sweep, and of one over fewer than `short_pass_below` keys.
  SortTile pass = {};
  SortTile short_pass = {};
  std::uint32_t short_pass_below = 0;
  /// How many workgroups share the tiles of a sweep: at least as many as run at once.
  std::uint32_t pass_groups = 256;
  /// Not 0: more of them start if each would take more tiles than this, for drivers that cut long shaders short.
  std::uint32_t most_tiles = 0;
  /// How many bands of 16 earlier tiles are read at a time, and how often in vain before tiles are counted afresh.
  std::uint32_t look_ahead = 8;
  std::uint32_t patience = 256;
  /// False where workgroups start in the order of their indices, and `pass_groups` of them at once.
  bool tickets = true;

  SortTile histogram = {};
  std::uint32_t histogram_copies = 2;
  std::uint32_t histogram_groups = 256;

  /// Of the sorts within a workgroup, by rising size; rows are powers of two.
  SortTile small_local = {};
  SortTile local = {};
  SortTile large_local = {};
  /// Has no effect: short segments share a workgroup.
  std::uint32_t short_segment = 8;

  /// Up to this many keys are sorted in runs and merged.
  std::uint32_t merge_up_to = 1U << 16U;
  /// From this many keys up, sweeps of the two top digits may be finished within workgroups.
  std::uint32_t finish_from = 1U << 22U;

  /// Keys of 17 to 32 bits are swept up to this many. Shorter ones always are.
  std::uint32_t sweep_up_to = 0;
  /// Of the passes that partition all other keys.
  SortTile partition = {};
  /// Once they and the finish have this many workgroups, each takes several tiles, up to `partition_batch`.
  std::uint32_t partition_groups = 1024;
  std::uint32_t partition_batch = 8;
  /// Above this many, keys of 17 to 32 bits are swept again, since passes that partition slow down at such sizes.
  std::uint32_t sweep_above = UINT32_MAX;

  /// Segments are sorted in pieces of a local tile, and those merged, if that takes fewer searches than this: one for
  /// each key and each other piece of its segment. Offsets count for a sixth of what one segment of all keys would
  /// take.
  std::uint32_t merge_pieces_below = 0;

  friend constexpr bool operator==(const SortTuning&, const SortTuning&) = default;
};

namespace detail {

/// The shared words through which a kernel passes its tile (shaders/tile.glsl). One that ranks with `lanes`, not 0,
/// also keeps its counters there, of which two warps may share a row.
[[nodiscard]] constexpr std::uint32_t sort_staged_words(SortTile tile, std::uint32_t lanes) noexcept {
  const std::uint32_t keys = (tile.keys() + 16) / 32 * 33 + 34;
  const std::uint32_t counters = lanes != 0 ? (tile.threads / lanes + 1) / 2 * 256 : 0;
  return keys > counters ? keys : counters;
}

void check_sort_tuning(const SortTuning& tuning);

[[nodiscard]] SortTuning table_sort_tuning(const Device& device, std::size_t key_bytes, std::size_t value_bytes);

}  // namespace detail

/// The row of the tuning table for this device and these sizes of key and value.
[[nodiscard]] SortTuning sort_tuning(const DeviceInfo& info, std::size_t key_bytes = 4, std::size_t value_bytes = 0);

/// What a sort takes unless it is given its own: the row that `tune` has measured, or else the table's for the features
/// that are enabled, of which a host's device may have fewer.
[[nodiscard]] SortTuning sort_tuning(const Device& device, std::size_t key_bytes = 4, std::size_t value_bytes = 0);

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/sort/tuning.ipp>
#endif
