#pragma once

// The FFT's tuning table, and the rule that gives each axis to a generator.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <scoria/detail/dispatch/tuning.hpp>
#include <scoria/detail/fft/bluestein.hpp>
#include <scoria/detail/fft/row_fields.hpp>
#include <scoria/device/device.hpp>
#include <scoria/fft/tuning.hpp>

namespace scoria::detail {

[[nodiscard]] inline FftTuning table_fft_tuning(const DeviceInfo& device) {
  constexpr FftGenerator automatic = FftGenerator::automatic;
  // No other driver's sines were measured.
  const FftTwiddles on_nvidia =
      device.architecture == Architecture::nvidia_hopper ? FftTwiddles::driver : FftTwiddles::tables;
  return tuning_row<FftTuning>(device,
                               {// Measured on an H100 with driver 580.
                                {nvidia_gpus, {automatic, on_nvidia, 480, 160 << 10, 45 << 10}},
                                {amd_gpus, {automatic, FftTwiddles::tables, 256, 64 << 10, 31 << 10}},
                                // A CPU's driver compiles long shaders slowly.
                                {{Architecture::cpu}, {automatic, FftTwiddles::tables, 64, 32 << 10, 32 << 10}}},
                               {automatic, FftTwiddles::tables, 256, 128 << 10, 45 << 10});
}

/// `asked`, completed by the device's row.
[[nodiscard]] inline FftTuning resolved_tuning(const Device& device, FftTuning asked) {
  const FftTuning usual = measured_row(device, fft_row, table_fft_tuning(device.info()));
  if (asked.twiddles == FftTwiddles::automatic) asked.twiddles = usual.twiddles;
  if (asked.thread_bytes == 0) asked.thread_bytes = usual.thread_bytes;
  if (asked.tile_bytes == 0) asked.tile_bytes = usual.tile_bytes;
  if (asked.shared_bytes == 0) asked.shared_bytes = usual.shared_bytes;
  check_tuning(asked.thread_bytes >= 64 && asked.thread_bytes <= 512, "thread_bytes", asked.thread_bytes,
               "from 64 to 512");
  check_tuning(asked.tile_bytes >= 1024 && asked.tile_bytes <= 1 << 18, "tile_bytes", asked.tile_bytes,
               "from 1024 to 262144");
  check_tuning(asked.shared_bytes >= 1024, "shared_bytes", asked.shared_bytes, "at least 1024");
  return asked;
}

/// For a resolved `tuning`.
[[nodiscard]] inline TileBudget tile_budget(const DeviceInfo& device, const FftTuning& tuning) {
  const VkPhysicalDeviceLimits& limits = device.limits;
  return {.thread_bytes = tuning.thread_bytes,
          .tile_bytes = tuning.tile_bytes,
          .round_bytes = (std::min)(tuning.shared_bytes, limits.maxComputeSharedMemorySize),
          .shared_bytes = limits.maxComputeSharedMemorySize,
          .threads = (std::min)({limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0], 1024U}),
          .compute_units = device.compute_units.value_or(device.architecture == Architecture::cpu ? 4 : 64)};
}

/// How to transform one axis: with Scoria's own shaders if it has a budget for them, and otherwise with VkFFT.
struct AxisTuning {
  std::optional<TileBudget> stockham = {};
  VkfftSettings vkfft = {};

  [[nodiscard]] bool is_from(FftGenerator generator) const noexcept {
    return generator != (stockham ? FftGenerator::vkfft : FftGenerator::stockham);
  }
  friend bool operator==(const AxisTuning&, const AxisTuning&) = default;
};

/// The rule: Stockham takes every axis that it can do, unless the length's largest prime factor is above its
/// butterflies' and small enough for VkFFT's use of Rader's algorithm to beat Bluestein's.
[[nodiscard]] inline bool prefers_stockham(const FftLines& lines) noexcept {
  return suits_stockham(lines) || (suits_bluestein(lines) && !is_smooth(lines.length, 88));
}

/// Makes VkFFT use Bluestein's algorithm for every prime above 13.
inline constexpr AxisTuning without_rader{.vkfft = {.largest_rader_prime = 17}};

/// What Planning::estimate tries, in order, until one can be planned.
[[nodiscard]] inline std::vector<AxisTuning> fallback_tunings(const FftLines& lines, const TileBudget& budget,
                                                              FftGenerator generator) {
  if (lines.height > 1) return {{budget}};
  std::vector<AxisTuning> tunings{{}, without_rader};
  if (suits_stockham(lines) || suits_bluestein(lines))
    tunings.insert(prefers_stockham(lines) ? tunings.begin() : tunings.end(), {budget});
  std::stable_partition(tunings.begin(), tunings.end(),
                        [&](const AxisTuning& tuning) { return tuning.is_from(generator); });
  return tunings;
}

/// What Planning::measure compares with the usual settings.
[[nodiscard]] inline std::vector<AxisTuning> candidate_tunings(const FftLines& lines, const TileBudget& budget,
                                                               FftGenerator generator) {
  std::vector<AxisTuning> tunings;
  if (lines.height == 1) {
    tunings.emplace_back();
    if (lines.inner > 1 || lines.length > 2048) tunings.push_back({.vkfft = {.coalesced_memory = 128}});
    if (!prefers_stockham(lines)) tunings.push_back({.vkfft = {.aim_threads = 256}});
    if (!is_smooth(lines.length, largest_radix_prime)) tunings.push_back(without_rader);
  }
  if (suits_stockham(lines) || suits_bluestein(lines)) {
    if (!prefers_stockham(lines)) tunings.push_back({budget});
    for (const auto field : {&TileBudget::thread_bytes, &TileBudget::tile_bytes, &TileBudget::round_bytes}) {
      TileBudget smaller = budget;
      smaller.*field /= 2;
      tunings.push_back({smaller});
    }
  }
  std::erase_if(tunings, [&](const AxisTuning& tuning) { return !tuning.is_from(generator); });
  return tunings;
}

}  // namespace scoria::detail
