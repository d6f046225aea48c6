#pragma once

#include <bit>
#include <cstdint>

#include <scoria/device/info.hpp>

namespace scoria {

/// The shape of the kernels of Scan and Select. The defaults fit the smallest limits that Vulkan allows.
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
};

/// The shape of the kernel that reduces a whole span.
struct ReduceTuning {
  /// Of a workgroup: a power of two, at least 16.
  std::uint32_t threads = 128;
  /// 16-byte loads a thread, 1 to 32.
  std::uint32_t items = 16;
};

struct AlgorithmTuning {
  ScanTuning scan = {};
  /// For 64-bit elements, which need twice the shared memory in the same shape.
  ScanTuning wide_scan = {};
  ScanTuning select = {};
  ReduceTuning reduce = {};
};

/// What the dispatchers use on this device unless they are given their own.
[[nodiscard]] inline AlgorithmTuning algorithm_tuning(const DeviceInfo& info) {
  const bool is_roomy =
      info.limits.maxComputeWorkGroupInvocations >= 512 && info.limits.maxComputeSharedMemorySize >= 49152;
  // Measured on an H100, driver 580; the wide scan is the largest like shape that fits.
  if (info.architecture == Architecture::nvidia_hopper && is_roomy) {
    return {.scan = {.threads = 512, .items = 19, .tickets = false},
            .wide_scan = {.threads = 512, .items = 9, .tickets = false},
            .select = {.threads = 512, .items = 16, .tickets = false},
            .reduce = {.threads = 512, .items = 16}};
  }
  // Chosen on lavapipe, where short kernels compile much sooner.
  if (info.architecture == Architecture::cpu)
    return {.scan = {64, 5, 16}, .wide_scan = {64, 5, 16}, .select = {64, 8, 16}, .reduce = {64, 4}};
  return {};
}

namespace detail {

inline void check_tuning(bool holds, const char* field, std::uint32_t value, const char* rule) {
  if (!holds) fail(ErrorKind::invalid_argument, "The tuning's ", field, " is ", value, ", but must be ", rule, ".");
}

inline void check_shape(std::uint32_t threads, std::uint32_t items) {
  check_tuning(std::has_single_bit(threads) && threads >= 16, "threads", threads, "a power of two from 16");
  check_tuning(items >= 1 && items <= 32, "items", items, "from 1 to 32");
}

inline const ScanTuning& checked(const ScanTuning& tuning) {
  check_shape(tuning.threads, tuning.items);
  check_tuning(tuning.window % 8 == 0 && tuning.window != 0 && tuning.window <= tuning.threads, "window", tuning.window,
               "a multiple of 8 from 8 to threads");
  check_tuning(tuning.patience <= 1024, "patience", tuning.patience, "at most 1024");
  return tuning;
}

inline const ReduceTuning& checked(const ReduceTuning& tuning) {
  check_shape(tuning.threads, tuning.items);
  return tuning;
}

}  // namespace detail
}  // namespace scoria
