#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <scoria/core/linkage.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

/// How a pass ranks the keys of a tile and learns of the tiles before it. Every path is right on every device that
/// can compile it.
enum class SortPath {
  atomic_sweep,  ///< One sweep a digit; ranks by shared atomics, and verifies each tile.
  ballot_sweep,  ///< One sweep a digit; ranks by ballots.
  portable,      ///< Count, scan and scatter for each digit, without subgroup operations.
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

  /// Of a radix pass, and of one over fewer than `short_pass_below` keys.
  SortTile pass = {};
  SortTile short_pass = {};
  std::uint32_t short_pass_below = 0;
  /// How many workgroups share the tiles of a sweep: as many as run at once.
  std::uint32_t pass_groups = 256;
  /// Not 0: more of them start if each would take more tiles than this, for drivers that cut long shaders short.
  std::uint32_t most_tiles = 0;
  /// How many bands of 16 earlier tiles are read at a time, and how often in vain before tiles are counted afresh.
  std::uint32_t look_ahead = 8;
  std::uint32_t patience = 256;
  /// Whether tiles are handed out in the order in which workgroups start, rather than by workgroup index.
  bool tickets = true;

  SortTile histogram = {};
  std::uint32_t histogram_copies = 2;
  std::uint32_t histogram_groups = 256;

  /// Of the sorts within a workgroup, by rising size; rows are powers of two.
  SortTile small_local = {};
  SortTile local = {};
  SortTile large_local = {};
  /// The longest segment that one thread sorts.
  std::uint32_t short_segment = 8;

  /// Up to this many keys are sorted in runs and merged.
  std::uint32_t merge_up_to = 1U << 16U;
  /// From this many keys up, passes over the top digits may be finished within workgroups.
  std::uint32_t finish_from = 1U << 22U;

  friend constexpr bool operator==(const SortTuning&, const SortTuning&) = default;
};

namespace detail {

/// NVIDIA's subgroups have had 32 lanes in every shader of every generation.
[[nodiscard]] constexpr bool has_certain_subgroups(VkDriverId driver, bool full_subgroups) noexcept {
  return driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY && full_subgroups;
}

/// The shared words that a kernel which ranks needs beside its keys (shaders/rank.glsl). `sharers` warps share each
/// counter; subgroups that are not `certain` are checked, and their fallback takes a word for each thread.
[[nodiscard]] constexpr std::uint32_t sort_ranking_words(std::uint32_t threads, std::uint32_t lanes,
                                                         std::uint32_t sharers, bool certain) noexcept {
  constexpr std::uint32_t digits = 256;
  constexpr std::uint32_t scalars = 32;
  const std::uint32_t warps = threads / lanes;
  const std::uint32_t counters = (warps + sharers - 1) / sharers * digits + lanes;
  return counters + digits + warps + (certain ? 0 : threads) + scalars;
}

void check_sort_tuning(const SortTuning& tuning);

}  // namespace detail

/// The row of the tuning table for this device and these sizes of key and value.
[[nodiscard]] SortTuning sort_tuning(const DeviceInfo& info, std::size_t key_bytes = 4, std::size_t value_bytes = 0);

/// The same for the features that are enabled, of which a host's device may have fewer.
[[nodiscard]] SortTuning sort_tuning(const Device& device, std::size_t key_bytes = 4, std::size_t value_bytes = 0);

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/sort/tuning.ipp>
#endif
