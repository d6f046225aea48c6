#pragma once

// From an axis and its settings to the GLSL of its passes.

#include <algorithm>
#include <cstdint>

#include <scoria/detail/fft/linkage.hpp>
#include <scoria/detail/fft/tables.hpp>
#include <scoria/detail/fft/tuning.hpp>

#if SCORIA_DETAIL_FFT_WITH_DEFINITIONS
#include <scoria/detail/fft/vkfft/generate.hpp>
#endif

namespace scoria::detail {

[[nodiscard]] inline std::uint64_t largest_scratch(const DeviceInfo& device) noexcept {
  return (std::min)(largest_fft_bytes, device.largest_buffer);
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

[[nodiscard]] inline FftCode generate_vkfft(const Device& device, const FftLines& lines,
                                            const VkfftSettings& settings) {
  const DeviceInfo& info = device.info();
  // VkFFT's scheduler counts in `int`, and never returns from a longer axis. Rader's algorithm stops at that prime.
  const bool is_padded = !is_smooth(lines.complex_length(), 16384);
  const std::uint64_t least =
      (is_padded ? 2 * lines.complex_length() - 1 : lines.complex_length()) * lines.complex_bytes();
  if (least > largest_scratch(info)) return refused_code("it is too long", least);
  FftCode code = generate_with_vkfft(lines, settings, info.vendor_id, info.limits, largest_scratch(info),
                                     [&](FftCode& tables) { compute_tables(device, tables, lines); });
  for (FftPass& pass : code.passes) adapt_vkfft(pass, lines);
  return code;
}

[[nodiscard]] inline FftCode generate(const Device& device, const ArrangedAxis& problem, const AxisTuning& tuning) {
  const FftLines& lines = problem.lines;
  if (lines.length == 1) return generate_copy(problem);
  if (!tuning.stockham) return generate_vkfft(device, lines, tuning.vkfft);
  return (suits_bluestein(lines) ? generate_bluestein : generate_stockham)(lines, *tuning.stockham);
}

}  // namespace scoria::detail
