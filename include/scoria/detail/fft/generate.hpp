#pragma once

// From an axis and its settings to the GLSL of its passes.

#include <algorithm>
#include <cstdint>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/fft/tables.hpp>
#include <scoria/detail/fft/tuning.hpp>

#if SCORIA_DETAIL_FFT_WITH_DEFINITIONS
#include <scoria/detail/fft/vkfft/generate.hpp>
#endif

namespace scoria::detail {

/// Drivers may compute an offset from an address in 32 bits.
inline constexpr std::uint64_t largest_fft_bytes = std::uint64_t{1} << 32U;

[[nodiscard]] inline std::uint64_t largest_scratch(const DeviceInfo& device) noexcept {
  return (std::min)(largest_fft_bytes, device.largest_allocation);
}

/// A transform of length 1.
[[nodiscard]] inline FftCode generate_copy(const ArrangedAxis& problem) {
  const std::uint64_t count = problem.lines.outer * problem.lines.inner;
  const bool is_real = !problem.source.is_complex && !problem.target.is_complex;
  FftCode code;
  code.passes.push_back({concat(glsl_number("COUNT", count), glsl_file("copy")),
                         {static_cast<std::uint32_t>(divide_up(count, 128)), 1, 1},
                         {FftCode::data, FftCode::data},
                         is_real,
                         is_real});
  return code;
}

[[nodiscard]] inline FftCode generate(const Device& device, const ArrangedAxis& problem, const AxisTuning& tuning) {
  const DeviceInfo& info = device.info();
  if (problem.lines.length == 1) return generate_copy(problem);
  if (tuning.stockham.points != 0) return generate_stockham(problem.lines, tuning.stockham, info.limits);
  FftCode code = generate_with_vkfft(problem.lines, tuning.vkfft, info.vendor_id, info.limits, largest_scratch(info),
                                     [&](FftCode& tables) { compute_tables(device, tables, problem.lines.is_double); });
  for (FftPass& pass : code.passes) adapt_vkfft(pass);
  return code;
}

}  // namespace scoria::detail
