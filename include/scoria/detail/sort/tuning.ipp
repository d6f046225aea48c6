#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/dispatch/tuning.hpp>
#include <scoria/detail/sort/row_fields.hpp>
#include <scoria/sort/tuning.hpp>

namespace scoria {

namespace detail {

/// As many as shaders/rank.glsl spells out.
inline constexpr std::uint32_t sort_row_limit = 48;

/// Sized to the device's limits, or on a CPU for a short wait for its compiler.
[[nodiscard]] inline SortTuning default_sort_tuning(const DeviceInfo& info) {
  constexpr VkSubgroupFeatureFlags needed = VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  SortTuning tuning;
  if ((info.subgroup_operations & needed) == needed && info.subgroup_size >= 4) {
    tuning.path = SortPath::ballot_sweep;
    const bool offers_32 =
        info.can_require_subgroup_size && info.smallest_subgroup_size <= 32 && 32 <= info.largest_subgroup_size;
    tuning.lanes = offers_32 ? 32 : info.subgroup_size;
  }
  const std::uint32_t keys = info.limits.maxComputeSharedMemorySize >= 32 * 1024 ? 4096 : 2048;
  const std::uint32_t threads = std::bit_floor(
      (std::min)({256U, info.limits.maxComputeWorkGroupInvocations, info.limits.maxComputeWorkGroupSize[0]}));
  // The counters of a pass take no more shared memory than its keys.
  const std::uint32_t pass_threads = (std::min)(threads, keys / 128 * tuning.lanes);
  tuning.pass = tuning.short_pass = tuning.partition = {pass_threads, keys / pass_threads};
  tuning.local = tuning.large_local = {threads, keys / threads};
  tuning.small_local = {(std::max)(tuning.lanes, 128U), 8};
  tuning.histogram = {threads, 8};
  tuning.histogram_copies = keys / 512;
  tuning.pass_groups = tuning.histogram_groups = 1024;
  tuning.patience = 1024;
  tuning.merge_pieces_below = 1U << 21U;
  if (info.type == DeviceType::cpu) {
    // Lavapipe takes minutes to compile longer rows. Passes over such small tiles need much scratch, and merges none.
    tuning.merge_up_to = UINT32_MAX;
    tuning.pass = tuning.short_pass = tuning.partition = tuning.histogram = {tuning.small_local.threads, 4};
    tuning.small_local = tuning.local = tuning.large_local = tuning.pass;
    tuning.pass_groups = 8;
    tuning.look_ahead = 2;
    tuning.merge_pieces_below = 1U << 16U;
  }
  return tuning;
}

/// Measured on an H100 80GB HBM3 with driver 580.
[[nodiscard]] inline SortTuning hopper_sort_tuning(const DeviceInfo& info, std::size_t key_bytes, bool has_values) {
  const std::uint32_t units = info.compute_units.value_or(128);
  return {.path = SortPath::atomic_sweep,
          .lanes = 32,
          .pass = {256, has_values ? 33U : 43U},
          .short_pass = {256, has_values ? 9U : 17U},
          .short_pass_below = units * 256 * (has_values ? 2 * 9 : 4 * 17),
          .pass_groups = units,
          .look_ahead = 10,
          .patience = 4096,
          .tickets = false,
          .histogram = {1024, 8},
          .histogram_copies = 16,
          .histogram_groups = units,
          .small_local = {128, 8},
          .local = {256, 16},
          .large_local = {512, 16},
          .merge_up_to = key_bytes > 2 ? 1U << 16U : 1U << 15U,
          .finish_from = 3U << 22U,
          .sweep_up_to = has_values ? 3U << 22U : UINT32_MAX,
          .partition = {256, key_bytes > 4 && has_values ? 12U : 16U},
          .partition_groups = 8 * units,
          .partition_batch = 13,
          .sweep_above = (1U << 30U) - 1,
          .merge_pieces_below = 1U << 21U};
}

SCORIA_DETAIL_INLINE void check_sort_tuning(const SortTuning& tuning) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) fail(ErrorKind::invalid_argument, "SortTuning: ", rule, ". Start from sort_tuning().");
  };
  require(std::has_single_bit(tuning.lanes) && tuning.lanes >= 2, "lanes must be a power of two from 2 up");
  for (const SortTile& tile : {tuning.pass, tuning.short_pass, tuning.partition, tuning.histogram, tuning.small_local,
                               tuning.local, tuning.large_local}) {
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
  require(tuning.partition_batch >= 1 && tuning.partition_batch <= 13 && tuning.partition_groups >= 1,
          "partition_batch must be 1 to 13, and partition_groups not 0");
}

}  // namespace detail

SCORIA_DETAIL_INLINE SortTuning sort_tuning(const DeviceInfo& info, std::size_t key_bytes, std::size_t value_bytes) {
  SortTuning cautious = detail::default_sort_tuning(info);
  // Full tiles of such pairs take about 150 registers there.
  if (detail::amd_gpus.suits(info) && key_bytes > 4 && value_bytes != 0) {
    for (SortTile* tile : {&cautious.partition, &cautious.local, &cautious.large_local}) tile->rows /= 2;
  }
  const bool like_hopper =
      detail::nvidia_gpus.suits(info) && cautious.path == SortPath::ballot_sweep && cautious.lanes == 32;
  return like_hopper ? detail::hopper_sort_tuning(info, key_bytes, value_bytes != 0) : cautious;
}

SCORIA_DETAIL_INLINE SortTuning detail::table_sort_tuning(const Device& device, std::size_t key_bytes,
                                                          std::size_t value_bytes) {
  DeviceInfo enabled = device.info();
  enabled.features = device.state().features;
  enabled.can_require_subgroup_size &= device.has(Feature::subgroup_size_control);
  return sort_tuning(enabled, key_bytes, value_bytes);
}

SCORIA_DETAIL_INLINE SortTuning sort_tuning(const Device& device, std::size_t key_bytes, std::size_t value_bytes) {
  const SortTuning table = detail::table_sort_tuning(device, key_bytes, value_bytes);
  const std::string row = detail::sort_row(key_bytes, value_bytes);
  return row.empty() ? table : detail::measured_row(device, row, table);
}

}  // namespace scoria
