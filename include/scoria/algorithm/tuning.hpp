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
  /// 32-bit elements a thread: odd, at most 63. Half as many of 64 bits are taken.
  std::uint32_t items = 23;
  /// Earlier tiles polled at once: a multiple of 8, at most `threads`.
  std::uint32_t window = 128;
  /// Polls of an earlier tile, at most 1024, before its elements are added up again instead.
  std::uint32_t patience = 256;
  /// Hands out tiles by an atomic counter. May be off only where workgroups start in the order of their indices.
  bool tickets = true;
};

/// The shape of the kernel that reduces a whole span.
struct ReduceTuning {
  /// Of a workgroup: a power of two, at least 16.
  std::uint32_t threads = 128;
  /// Elements a thread, 1 to 256.
  std::uint32_t items = 32;
};

struct AlgorithmTuning {
  ScanTuning scan = {};
  ScanTuning select = {};
  ReduceTuning reduce = {};
};

/// What the dispatchers use on this device unless they are given their own.
[[nodiscard]] inline AlgorithmTuning algorithm_tuning(const DeviceInfo& info) {
  if (info.architecture == Architecture::nvidia_hopper) {
    return {.scan = {256, 31, 128}, .select = {256, 23, 128}, .reduce = {256, 64}};
  }
  // Chosen on lavapipe, where short kernels compile much sooner.
  if (info.architecture == Architecture::cpu) return {.scan = {64, 15, 16}, .select = {64, 15, 16}, .reduce = {64, 16}};
  return {};
}

namespace detail {

inline void check_tuning(bool holds, const char* field, std::uint32_t value, const char* rule) {
  if (!holds) fail(ErrorKind::invalid_argument, "The tuning's ", field, " is ", value, ", but must be ", rule, ".");
}

inline void check_threads(std::uint32_t threads) {
  check_tuning(std::has_single_bit(threads) && threads >= 16, "threads", threads, "a power of two from 16");
}

inline const ScanTuning& checked(const ScanTuning& tuning) {
  check_threads(tuning.threads);
  check_tuning(tuning.items % 2 == 1 && tuning.items <= 63, "items", tuning.items, "odd and at most 63");
  check_tuning(tuning.window % 8 == 0 && tuning.window != 0 && tuning.window <= tuning.threads, "window", tuning.window,
               "a multiple of 8 from 8 to threads");
  check_tuning(tuning.patience <= 1024, "patience", tuning.patience, "at most 1024");
  return tuning;
}

inline const ReduceTuning& checked(const ReduceTuning& tuning) {
  check_threads(tuning.threads);
  check_tuning(tuning.items >= 1 && tuning.items <= 256, "items", tuning.items, "from 1 to 256");
  return tuning;
}

}  // namespace detail
}  // namespace scoria
