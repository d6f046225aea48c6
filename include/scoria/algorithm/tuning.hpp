#pragma once

#include <concepts>
#include <cstdint>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>
#include <scoria/dispatch/device_row.hpp>

namespace scoria {

/// The shape of the kernels of Scan, Select and ReduceByKey. The defaults fit the smallest limits that Vulkan allows.
/// Tuning changes speed and the rounding of float sums, nothing else.
struct ScanTuning {
  /// Of a workgroup: a power of two, at least 16.
  std::uint32_t threads = 128;
  /// 16-byte loads a thread, 1 to 32. A scan is fastest with an odd number.
  std::uint32_t items = 9;
  /// Earlier tiles polled at once: a multiple of 8, at most `threads`.
  std::uint32_t window = 128;
  /// Polls of an earlier tile, at most 1024, before its elements are added up again instead.
  std::uint32_t patience = 256;
  /// Hands out tiles by an atomic counter. Off is very slow unless workgroups start in the order of their indices.
  bool tickets = true;
  /// A span that would have fewer tiles halves the items, down to 1, to keep the device busy. 0: never.
  std::uint32_t fewest_tiles = 0;
};

/// The shape of the kernel that reduces a whole span.
struct ReduceTuning {
  /// Of a workgroup: a power of two, at least 16.
  std::uint32_t threads = 128;
  /// 16-byte loads a thread, 1 to 32.
  std::uint32_t items = 16;
  /// As in ScanTuning.
  std::uint32_t fewest_tiles = 0;
};

/// The shape of the kernel of Search.
struct SearchTuning {
  /// Of a workgroup: a power of two, at least 16.
  std::uint32_t threads = 128;
  /// A search builds an index if it has this many values and sorted elements, and a value for every 32 of those.
  std::uint32_t indexed_from = 1U << 18U;
};

struct AlgorithmTuning {
  ScanTuning scan = {};
  /// For 64-bit elements, which need twice the shared memory in the same shape.
  ScanTuning wide_scan = {};
  ScanTuning select = {};
  ReduceTuning reduce = {};
  SearchTuning search = {};
  /// For a scan by segment or by key.
  ScanTuning segmented_scan = {.items = 7};
  ScanTuning reduce_by_key = {.items = 7};
};

/// The row of the tuning table for this device.
[[nodiscard]] AlgorithmTuning algorithm_tuning(const DeviceInfo& info);

namespace detail {

[[nodiscard]] AlgorithmTuning measured_algorithm_tuning(const Device& device);

const ScanTuning& checked(const ScanTuning& tuning);

const ReduceTuning& checked(const ReduceTuning& tuning);

const SearchTuning& checked(const SearchTuning& tuning);

}  // namespace detail

/// What the dispatchers take unless they are given their own: what `tune` has measured, or else the table's row.
[[nodiscard]] AlgorithmTuning algorithm_tuning(const std::same_as<Device> auto& device) {
  return detail::measured_algorithm_tuning(device);
}

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/tuning.ipp>
#endif
