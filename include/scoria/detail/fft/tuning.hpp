#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include <scoria/detail/dispatch/tuning.hpp>
#include <scoria/detail/fft/stockham.hpp>
#include <scoria/device/info.hpp>
#include <scoria/fft/tuning.hpp>

namespace scoria::detail {

/// How to transform one axis: with Scoria's own shader if that has settings, and otherwise with VkFFT.
struct AxisTuning {
  StockhamSettings stockham = {};
  VkfftSettings vkfft = {};

  [[nodiscard]] bool is_from(FftGenerator generator) const noexcept {
    return generator != (stockham.points != 0 ? FftGenerator::vkfft : FftGenerator::stockham);
  }
};

enum class FftAxisUse { rows, columns, convolved_rows, convolved_columns, double_rows, double_columns };

/// The settings for the powers of two from `shortest` to `longest`.
struct AxisTuningRow {
  TunedFor devices;
  FftAxisUse use;
  std::uint64_t shortest;
  std::uint64_t longest;
  AxisTuning tuning;
};

inline constexpr TunedFor fft_hopper{Architecture::nvidia_hopper};

/// From sweeps on an H100 with driver 580; lengths between those swept take a neighbour's row. Where it costs little, a
/// row uses little shared memory, of which a device with a graphics queue has only 48 KiB a multiprocessor.
inline constexpr std::array<AxisTuningRow, 18> fft_tuning_table{{
    {fft_hopper, FftAxisUse::rows, 4096, 4096, {{16, 4096, 4096, 10000}}},
    {fft_hopper, FftAxisUse::rows, 8192, 8192, {{16, 8192, 8192, 20000}}},
    {fft_hopper, FftAxisUse::rows, 1 << 15, 1 << 16, {{16, 8192, 256}}},
    {fft_hopper, FftAxisUse::rows, 1 << 17, 1 << 24, {{32, 16384, 4096}}},
    {fft_hopper, FftAxisUse::rows, 1 << 25, UINT64_MAX, {{16, 8192, 256, 20000}}},
    {fft_hopper, FftAxisUse::columns, 16, 128, {{}, {.coalesced_memory = 128}}},
    {fft_hopper, FftAxisUse::columns, 256, 1024, {{16, 8192, 1024, 20000}}},
    {fft_hopper, FftAxisUse::columns, 2048, 4096, {{32, 16384, 4096}}},
    {fft_hopper, FftAxisUse::columns, 8192, UINT64_MAX, {{16, 4096, 256, 12000}}},
    {fft_hopper, FftAxisUse::convolved_rows, 32, 2048, {{16, 2048, 2048}}},
    {fft_hopper, FftAxisUse::convolved_rows, 4096, 4096, {{16, 4096, 4096, 10000}}},
    {fft_hopper, FftAxisUse::convolved_rows, 8192, 8192, {{32, 8192, 8192, 20000}}},
    {fft_hopper, FftAxisUse::convolved_rows, 16384, 16384, {{32, 16384, 16384}}},
    {fft_hopper, FftAxisUse::convolved_columns, 256, 512, {{16, 4096, 512, 12000}}},
    {fft_hopper, FftAxisUse::convolved_columns, 1024, 1024, {{32, 8192, 1024, 20000}}},
    {fft_hopper, FftAxisUse::convolved_columns, 2048, 4096, {{32, 16384, 4096}}},
    {fft_hopper, FftAxisUse::double_columns, 16, 256, {{}, {.coalesced_memory = 128}}},
    {fft_hopper, FftAxisUse::double_columns, 4096, UINT64_MAX, {{}, {.coalesced_memory = 128}}},
}};

[[nodiscard]] inline FftAxisUse use_of(const FftLines& lines) noexcept {
  const bool is_row = lines.inner == 1;
  if (lines.is_double) return is_row ? FftAxisUse::double_rows : FftAxisUse::double_columns;
  if (lines.kind == FftKind::convolution) return is_row ? FftAxisUse::convolved_rows : FftAxisUse::convolved_columns;
  return is_row ? FftAxisUse::rows : FftAxisUse::columns;
}

/// Whether to pad to a power of two. VkFFT has fast code for primes below 89, and pads less while that fits one pass.
[[nodiscard]] inline bool prefers_chirp(const FftLines& lines) noexcept {
  if (!suits_stockham(lines)) return false;
  std::uint64_t rest = lines.length;
  for (std::uint64_t factor = 2; factor < 89; ++factor) {
    while (rest % factor == 0) rest /= factor;
  }
  return rest > 1 && (lines.length > 3072 || 2 * chirp_period(lines.length) <= 5 * lines.length);
}

/// The settings that Planning::estimate uses: the table's, or else VkFFT's own.
[[nodiscard]] inline AxisTuning usual_tuning(const DeviceInfo& device, FftLines lines) {
  if (prefers_chirp(lines)) {
    lines.kind = FftKind::convolution;
    lines.length = chirp_period(lines.length);
  }
  // Large tiles would leave most of the device idle on fewer points.
  constexpr std::uint64_t fewest_points = 1 << 20;
  const bool is_large = lines.outer * lines.length * lines.inner >= fewest_points;
  const bool is_covered = lines.kind == FftKind::convolution || (lines.kind == FftKind::complex && is_large);
  if (!is_covered || !std::has_single_bit(lines.length)) return {};
  for (const AxisTuningRow& row : fft_tuning_table) {
    const bool has_length = lines.length >= row.shortest && lines.length <= row.longest;
    if (row.devices.suits(device) && row.use == use_of(lines) && has_length) return row.tuning;
  }
  return {};
}

/// Makes VkFFT use Bluestein's algorithm for every prime above 13.
inline constexpr AxisTuning without_rader{.vkfft = {.largest_rader_prime = 17}};

/// What to try, in order, until one can be planned.
[[nodiscard]] inline std::vector<AxisTuning> fallback_tunings(const DeviceInfo& device, const FftLines& lines,
                                                              FftGenerator generator) {
  const AxisTuning usual = usual_tuning(device, lines);
  std::vector<AxisTuning> tunings;
  if (usual.is_from(generator)) tunings.push_back(usual);
  if (generator == FftGenerator::stockham && suits_stockham(lines)) {
    tunings.push_back({{16, 2048, 4096}});
    tunings.push_back({{16, 2048, 256}});
  }
  tunings.insert(tunings.end(), {{}, without_rader});
  return tunings;
}

/// What Planning::measure compares with the usual settings.
[[nodiscard]] inline std::vector<AxisTuning> candidate_tunings(const FftLines& lines, FftGenerator generator) {
  std::vector<AxisTuning> tunings{{}, {.vkfft = {.aim_threads = 256}}};
  if (lines.inner > 1 || lines.length > 2048) {
    tunings.push_back({.vkfft = {.coalesced_memory = 64}});
    tunings.push_back({.vkfft = {.coalesced_memory = 128}});
    tunings.push_back({.vkfft = {.shared_memory = 16384}});
  }
  if (lines.length != next_fast_length(lines.length)) tunings.push_back(without_rader);
  if (suits_stockham(lines)) tunings.push_back({{16, 2048, 4096, 10000}});
  if (suits_stockham(lines) && lines.length >= 256) {
    tunings.push_back({{16, 8192, 1024, 20000}});
    tunings.push_back({{32, 16384, 16384}});
  }
  std::erase_if(tunings, [&](const AxisTuning& tuning) { return !tuning.is_from(generator); });
  return tunings;
}

}  // namespace scoria::detail
