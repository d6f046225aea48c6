#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include <scoria/detail/dispatch/tuning.hpp>
#include <scoria/detail/fft/bluestein.hpp>
#include <scoria/device/info.hpp>
#include <scoria/fft/tuning.hpp>

namespace scoria::detail {

/// `asked`, completed by the device's row.
[[nodiscard]] inline FftTuning resolved_tuning(const DeviceInfo& device, FftTuning asked) {
  // Measured on an H100 with driver 580.
  const FftTwiddles usual =
      tuning_row<FftTwiddles>(device, {{{Architecture::nvidia_hopper}, FftTwiddles::driver}}, FftTwiddles::tables);
  if (asked.twiddles == FftTwiddles::automatic) asked.twiddles = usual;
  return asked;
}

/// How to transform one axis: with Scoria's own shader if that has settings, and otherwise with VkFFT.
struct AxisTuning {
  StockhamSettings stockham = {};
  VkfftSettings vkfft = {};

  [[nodiscard]] bool is_from(FftGenerator generator) const noexcept {
    return generator != (stockham.points != 0 ? FftGenerator::vkfft : FftGenerator::stockham);
  }
  friend bool operator==(const AxisTuning&, const AxisTuning&) = default;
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
  if (lines.is_double || lines.kind != FftKind::complex || lines.inner > 1) return false;
  return !is_smooth(lines.length, 88) && (lines.length > 3072 || 2 * chirp_period(lines.length) <= 5 * lines.length);
}

[[nodiscard]] inline std::uint32_t usual_points(const FftLines& lines) noexcept { return lines.is_double ? 8 : 16; }

/// Whether a row is done in one pass, by up to 512 threads.
[[nodiscard]] inline bool is_short_row(const FftLines& lines, std::uint64_t length) noexcept {
  return lines.inner == 1 && length <= std::uint64_t{512} * usual_points(lines);
}

/// Stockham's settings where the table has none. They follow its rows for complex lines of the same length, and were
/// not swept themselves.
[[nodiscard]] inline AxisTuning general_stockham(const FftLines& lines) {
  const std::uint32_t points = usual_points(lines);
  const bool is_chirped = suits_bluestein(lines);
  const std::uint64_t length = is_chirped ? chirp_period(lines.length) : lines.complex_length();
  if (!is_short_row(lines, length)) return {{points, 256 * points, 256, 12000}};
  // Sixteen threads to a line read 128 adjacent bytes.
  const std::uint32_t own = length < 256 ? 8 : points;
  return {{own, 128 * own, 512 * points, length > std::uint64_t{256} * points ? 20000U : 10000U}};
}

/// Where VkFFT cannot compete, whatever the device.
[[nodiscard]] inline bool prefers_stockham(const FftLines& lines) noexcept {
  // It would take seconds and gigabytes of the host's for its tables.
  if (suits_bluestein(lines)) return lines.length > 1 << 20 && !is_smooth(lines.length, 2048);
  // It would do real rows that must stay apart at their full length, which is twice the arithmetic.
  return lines.is_real() && lines.outer > 1 && !lines.may_pair && lines.length >= 128 && suits_stockham(lines) &&
         is_short_row(lines, lines.complex_length());
}

/// The settings that Planning::estimate uses: the table's, or else VkFFT's own.
[[nodiscard]] inline AxisTuning usual_tuning(const DeviceInfo& device, FftLines lines) {
  if (prefers_stockham(lines)) return general_stockham(lines);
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
  std::vector<AxisTuning> tunings;
  const auto add = [&](const AxisTuning& tuning) {
    if (std::ranges::find(tunings, tuning) == tunings.end()) tunings.push_back(tuning);
  };
  for (const AxisTuning& tuning : {usual_tuning(device, lines), AxisTuning(), without_rader}) add(tuning);
  if (suits_stockham(lines) || suits_bluestein(lines)) {
    add(general_stockham(lines));
    // This fits any device.
    add({{usual_points(lines), 64 * usual_points(lines), 64}});
  }
  std::stable_partition(tunings.begin(), tunings.end(),
                        [&](const AxisTuning& tuning) { return tuning.is_from(generator); });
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
  if (suits_stockham(lines) || suits_bluestein(lines)) {
    const std::uint32_t points = usual_points(lines);
    tunings.push_back(general_stockham(lines));
    tunings.push_back({{points, 128 * points, 256 * points, 10000}});
    if (lines.length >= 256) {
      tunings.push_back({{points, 512 * points, 1024, 20000}});
      tunings.push_back({{2 * points, 1024 * points, 1024 * points}});
    }
  }
  std::erase_if(tunings, [&](const AxisTuning& tuning) { return !tuning.is_from(generator); });
  return tunings;
}

}  // namespace scoria::detail
