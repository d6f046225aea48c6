#pragma once

#include <bit>
#include <cstdint>

#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/algorithm/row_fields.hpp>
#include <scoria/detail/dispatch/tuning.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE AlgorithmTuning algorithm_tuning(const DeviceInfo& info) {
  // Measured on an H100, driver 580, but for the wide scan, which is the largest like shape that fits.
  constexpr AlgorithmTuning hopper{.scan = {.threads = 512, .items = 17, .tickets = false, .fewest_tiles = 64},
                                   .wide_scan = {.threads = 512, .items = 9, .tickets = false, .fewest_tiles = 64},
                                   .select = {.threads = 512, .items = 8, .tickets = false, .fewest_tiles = 128},
                                   .reduce = {.threads = 512, .items = 16, .fewest_tiles = 64},
                                   .segmented_scan = {.threads = 512, .items = 7, .tickets = false, .fewest_tiles = 64},
                                   .reduce_by_key = {.threads = 512, .items = 5, .tickets = false, .fewest_tiles = 64}};
  // Chosen on lavapipe, where short kernels compile much sooner.
  constexpr AlgorithmTuning cpu{.scan = {64, 5, 16},
                                .wide_scan = {64, 5, 16},
                                .select = {64, 8, 16},
                                .reduce = {64, 4},
                                .segmented_scan = {64, 3, 16},
                                .reduce_by_key = {64, 3, 16}};
  // Each tile waits for the slowest before it, so few large ones are faster. These leave room for a second workgroup.
  constexpr AlgorithmTuning roomy{.scan = {.threads = 256, .items = 13, .fewest_tiles = 64},
                                  .wide_scan = {.threads = 256, .items = 7, .fewest_tiles = 64},
                                  .select = {.threads = 256, .items = 16, .fewest_tiles = 128},
                                  .reduce = {.threads = 256, .items = 16, .fewest_tiles = 64},
                                  .segmented_scan = {.threads = 256, .items = 7, .fewest_tiles = 64},
                                  .reduce_by_key = {.threads = 256, .items = 7, .fewest_tiles = 64}};
  constexpr AlgorithmTuning amd{.scan = {.threads = 256, .items = 9, .fewest_tiles = 64},
                                .wide_scan = {.fewest_tiles = 64},
                                .select = roomy.select,
                                .reduce = roomy.reduce,
                                .segmented_scan = {.items = 7, .fewest_tiles = 64},
                                .reduce_by_key = {.items = 7, .fewest_tiles = 64}};
  return detail::tuning_row<AlgorithmTuning>(info, {{detail::nvidia_gpus, hopper},
                                                    {{Architecture::cpu}, cpu},
                                                    {detail::amd_gpus, amd},
                                                    {detail::any_device_with(256, 32 * 1024), roomy}});
}

namespace detail {

SCORIA_DETAIL_INLINE AlgorithmTuning measured_algorithm_tuning(const Device& device) {
  AlgorithmTuning row = algorithm_tuning(device.info());
  row.scan = measured_row(device, scan_row, row.scan);
  row.wide_scan = measured_row(device, wide_scan_row, row.wide_scan);
  row.segmented_scan = measured_row(device, segmented_scan_row, row.segmented_scan);
  row.select = measured_row(device, select_row, row.select);
  row.reduce = measured_row(device, reduce_row, row.reduce);
  return row;
}

inline void check_shape(std::uint32_t threads, std::uint32_t items = 1) {
  check_tuning(std::has_single_bit(threads) && threads >= 16, "threads", threads, "a power of two from 16");
  check_tuning(items >= 1 && items <= 32, "items", items, "from 1 to 32");
}

SCORIA_DETAIL_INLINE const ScanTuning& checked(const ScanTuning& tuning) {
  check_shape(tuning.threads, tuning.items);
  check_tuning(tuning.window % 8 == 0 && tuning.window != 0 && tuning.window <= tuning.threads, "window", tuning.window,
               "a multiple of 8 from 8 to threads");
  check_tuning(tuning.patience <= 1024, "patience", tuning.patience, "at most 1024");
  return tuning;
}

SCORIA_DETAIL_INLINE const ReduceTuning& checked(const ReduceTuning& tuning) {
  check_shape(tuning.threads, tuning.items);
  return tuning;
}

SCORIA_DETAIL_INLINE const SearchTuning& checked(const SearchTuning& tuning) {
  check_shape(tuning.threads);
  return tuning;
}

}  // namespace detail

}  // namespace scoria
