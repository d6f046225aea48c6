#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/device/state.hpp>
#include <scoria/sort/tuning.hpp>

namespace scoria {

namespace detail {

/// As many as shaders/rank.glsl spells out.
inline constexpr std::uint32_t sort_row_limit = 48;

/// The longest tile of a pass that fits in shared memory.
[[nodiscard]] inline std::uint32_t most_sort_rows(const DeviceInfo& info, std::uint32_t threads, std::uint32_t lanes,
                                                  std::uint32_t key_words, bool certain) {
  const std::uint32_t words =
      info.limits.maxComputeSharedMemorySize / 4 - sort_ranking_words(threads, lanes, 2, certain);
  return (std::min)(words / (threads * key_words), sort_row_limit);
}

/// Sized to the device's limits, not measured.
[[nodiscard]] inline SortTuning cautious_sort_tuning(const DeviceInfo& info, std::uint32_t key_words) {
  constexpr VkSubgroupFeatureFlags needed = VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  SortTuning tuning;
  if ((info.subgroup_operations & needed) == needed && info.subgroup_size >= 4) {
    tuning.path = SortPath::ballot_sweep;
    const bool offers_32 =
        info.can_require_subgroup_size && info.smallest_subgroup_size <= 32 && 32 <= info.largest_subgroup_size;
    tuning.lanes = offers_32 ? 32 : info.subgroup_size;
  }
  const std::uint32_t words = info.limits.maxComputeSharedMemorySize / 4;
  const std::uint32_t threads =
      std::bit_floor((std::min)({256U, (words >= 8192 ? 32 : 8) * tuning.lanes,
                                 info.limits.maxComputeWorkGroupInvocations, info.limits.maxComputeWorkGroupSize[0]}));
  const std::uint32_t most_rows = most_sort_rows(info, threads, tuning.lanes, key_words, false);
  // A tile of 12 KiB keeps the look-back's words under a tenth of the data.
  tuning.pass = tuning.short_pass = {threads, (std::min)(most_rows, 3072 / (threads * key_words))};
  tuning.local = tuning.large_local = {threads, (std::min)(std::bit_floor(most_rows - 1), 8U)};
  tuning.small_local = {(std::max)(tuning.lanes, 32U), (std::min)(tuning.local.rows, 4U)};
  tuning.histogram = {threads, 4};
  if (info.compute_units) tuning.pass_groups = tuning.histogram_groups = 4 * (std::max)(*info.compute_units, 1U);
  if (info.type == DeviceType::cpu) {
    // Its threads are preempted for far longer than counting a tile takes, and lavapipe ends all of a shader's loops
    // after 65,535 rounds.
    tuning.patience = 16;
    tuning.pass_groups = 32;
    tuning.most_tiles = 32;
  }
  return tuning;
}

/// Measured on an H100 80GB HBM3 with driver 580.
[[nodiscard]] inline SortTuning hopper_sort_tuning(const DeviceInfo& info, std::uint32_t key_words, bool has_values) {
  const bool wide = key_words == 2;
  const bool certain = has_certain_subgroups(info.driver_id, info.has(Feature::full_subgroups));
  return {.path = SortPath::atomic_sweep,
          .lanes = 32,
          .pass = {256, has_values && !wide ? 32 : most_sort_rows(info, 256, 32, key_words, certain)},
          .short_pass = {256, 16},
          .short_pass_below = has_values ? 1U << 20U : 1U << 21U,
          .pass_groups = info.compute_units.value_or(128),
          .look_ahead = 10,
          .patience = 4096,
          .tickets = false,
          .histogram = {1024, 8},
          .histogram_copies = 16 / key_words,
          .histogram_groups = info.compute_units.value_or(128),
          .small_local = {64, 8},
          .local = {256, 16},
          .large_local = {512, 16},
          .short_segment = 16,
          .merge_up_to = 1U << 17U,
          // The finish brings six more dispatches, which keys that it cannot take pay for in vain.
          .finish_from = wide         ? 1U << 20U
                         : has_values ? 1U << 23U
                                      : 1U << 25U};
}

SCORIA_DETAIL_INLINE void check_sort_tuning(const SortTuning& tuning) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) fail(ErrorKind::invalid_argument, "SortTuning: ", rule, ". Start from sort_tuning().");
  };
  require(std::has_single_bit(tuning.lanes) && tuning.lanes >= 2, "lanes must be a power of two from 2 up");
  for (const SortTile& tile :
       {tuning.pass, tuning.short_pass, tuning.histogram, tuning.small_local, tuning.local, tuning.large_local}) {
    require(std::has_single_bit(tile.threads) && tile.threads >= (std::max)(tuning.lanes, 16U) && tile.threads <= 1024,
            "a tile's threads must be a power of two from 16, or lanes, to 1024");
    require(tile.rows >= 1 && tile.rows <= sort_row_limit && tile.keys() <= 32768,
            "a tile must have 1 to 48 rows and at most 32768 keys");
  }
  for (const SortTile& tile : {tuning.small_local, tuning.local, tuning.large_local}) {
    require(std::has_single_bit(tile.rows) && tile.rows <= 32 && tile.keys() >= 32,
            "a local tile must have 32 keys or more, in a power of two of rows up to 32");
  }
  require(tuning.short_segment >= 1 && tuning.short_segment <= 32 && tuning.small_local.keys() <= tuning.local.keys() &&
              tuning.local.keys() <= tuning.large_local.keys(),
          "short_segment must be 1 to 32, and the local tiles must rise in size");
  require(std::has_single_bit(tuning.histogram_copies) && tuning.histogram_copies <= 32 &&
              tuning.histogram_copies <= tuning.histogram.threads && tuning.histogram_groups >= 1,
          "histogram_copies must be a power of two up to 32 and the threads, and histogram_groups not 0");
  require(tuning.look_ahead >= 1 && tuning.look_ahead <= 15 && tuning.pass_groups >= 1,
          "look_ahead must be 1 to 15, and pass_groups not 0");
}

}  // namespace detail

SCORIA_DETAIL_INLINE SortTuning sort_tuning(const DeviceInfo& info, std::size_t key_bytes, std::size_t value_bytes) {
  const std::uint32_t key_words = key_bytes > 4 ? 2 : 1;
  const SortTuning cautious = detail::cautious_sort_tuning(info, key_words);
  // Shared atomics are native from Maxwell on. The other generations borrow Hopper's row.
  const bool like_hopper =
      info.architecture >= Architecture::nvidia_maxwell && info.architecture <= Architecture::nvidia_blackwell &&
      cautious.path == SortPath::ballot_sweep && cautious.lanes == 32 &&
      info.limits.maxComputeSharedMemorySize >= 48 * 1024 && info.limits.maxComputeWorkGroupInvocations >= 1024;
  return like_hopper ? detail::hopper_sort_tuning(info, key_words, value_bytes != 0) : cautious;
}

SCORIA_DETAIL_INLINE SortTuning sort_tuning(const Device& device, std::size_t key_bytes, std::size_t value_bytes) {
  DeviceInfo enabled = device.info();
  enabled.features = device.state().features;
  enabled.can_require_subgroup_size &= device.has(Feature::subgroup_size_control);
  return sort_tuning(enabled, key_bytes, value_bytes);
}

}  // namespace scoria
