#pragma once

// Bluestein's algorithm, which writes a transform of any length as a convolution with a chirp, on Stockham's passes.

#include <algorithm>
#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <scoria/detail/fft/stockham.hpp>

namespace scoria::detail {

[[nodiscard]] inline bool suits_bluestein(const FftLines& lines) noexcept {
  return (lines.kind == FftKind::complex || lines.is_real()) && lines.inner == 1 && !is_smooth(lines.length);
}

/// The length of the convolution where it fits a tile.
[[nodiscard]] inline std::uint64_t chirp_period(std::uint64_t length) noexcept { return std::bit_ceil(2 * length - 1); }

/// exp(-pi i k^2 / length), followed by zeros up to the period.
[[nodiscard]] inline HostSignal chirp(std::size_t length) {
  HostSignal values(static_cast<std::size_t>(chirp_period(length)));
  for (std::size_t k = 0; k < length; ++k) values[k] = root_of_unity(k * k % (2 * length), 2 * length);
  return values;
}

/// The transform of the chirp's conjugate, mirrored about zero.
[[nodiscard]] inline HostSignal chirp_spectrum(std::size_t length) {
  HostSignal values = chirp(length);
  const std::size_t period = values.size();
  for (std::size_t k = 1; k < length; ++k) values[period - k] = values[k] = std::conj(values[k]);
  HostSignal next(period);
  for (std::size_t span = 1; span < period; span *= 2, values.swap(next)) {
    for (std::size_t k = 0; k < span; ++k) {
      const std::complex<double> root = root_of_unity(k, 2 * span);
      for (std::size_t i = k; i < period / 2; i += span) {
        next[2 * i - k] = values[i] + root * values[i + period / 2];
        next[2 * i - k + span] = values[i] - root * values[i + period / 2];
      }
    }
  }
  return values;
}

[[nodiscard]] inline FftCode generate_short_bluestein(const FftLines& lines, StockhamWriter& writer) {
  const auto length = static_cast<std::size_t>(lines.length);
  FftPass pass = writer.write({.file = "short_bluestein_pass",
                               .outer = lines.outer,
                               .axis = length,
                               .length = static_cast<std::uint32_t>(chirp_period(length))},
                              "", FftCode::data, FftCode::data);
  pass.buffers[StockhamWriter::first_table] = writer.table(chirp(length));
  pass.buffers[StockhamWriter::second_table] = writer.table(chirp_spectrum(length));
  writer.code().passes = {pass};
  return writer.finish();
}

/// See shaders/long_bluestein_pass.glsl.
[[nodiscard]] inline FftCode generate_long_bluestein(const FftLines& lines, const StockhamSettings& settings,
                                                     StockhamWriter& writer) {
  const auto row =
      static_cast<std::uint32_t>(std::min<std::uint64_t>({settings.tile, 2048, chirp_period(lines.length) / 2}));
  const std::uint64_t period = row * std::uint64_t{next_fast_length(divide_up(2 * lines.length - 1, row))};
  const std::uint64_t bytes = period * lines.complex_bytes();
  if (bytes > largest_fft_bytes) return refused_code("its convolution is too long", lines.outer * bytes);
  std::vector<std::uint32_t> lengths = fewest_factors(period / row, std::clamp(settings.longest, 8U, 256U));
  lengths.push_back(row);

  FftCode& code = writer.code();
  code.temporary_bytes = lines.outer * bytes;
  code.setup_bytes = bytes;
  const std::size_t chirp_roots = writer.table(roots_of_unity(2 * lines.length));
  const std::size_t spectrum = code.buffers.size();
  code.buffers.emplace_back();
  const std::uint64_t reciprocal = UINT64_MAX / (2 * lines.length);
  const std::string constants =
      concat(glsl_number("CHIRP_LENGTH", lines.length), glsl_number("CHIRP_PERIOD", period),
             glsl_macro("RECIPROCAL", "uvec2(", reciprocal & UINT32_MAX, "u, ", reciprocal >> 32U, "u)"),
             glsl_flag("FROM_REAL", lines.kind == FftKind::real_to_complex),
             glsl_flag("TO_REAL", lines.kind == FftKind::complex_to_real));

  const auto write = [&](std::size_t level, bool ascends, bool is_setup) {
    std::uint64_t inner = 1;
    for (std::size_t i = level + 1; i < lengths.size(); ++i) inner *= lengths[i];
    const std::uint32_t length = lengths[level];
    const bool convolves = inner == 1 && !is_setup;
    const std::size_t work = is_setup ? spectrum : FftCode::temporary;
    const std::size_t outside = level == 0 && !is_setup ? FftCode::data : work;
    FftPass pass = writer.write({.file = "long_bluestein_pass",
                                 .outer = (is_setup ? 1 : lines.outer) * period / (length * inner),
                                 .axis = length,
                                 .inner = inner,
                                 .length = length,
                                 .period = inner > 1 ? length * inner : 1},
                                concat(constants, glsl_flag("DESCENDS", inner > 1 && !ascends),
                                       glsl_flag("ASCENDS", ascends), glsl_macro("CONVOLVES", convolves ? 1 : 0),
                                       glsl_flag("OUTERMOST", level == 0), glsl_flag("MAKES_SPECTRUM", is_setup)),
                                ascends ? work : outside, ascends ? outside : work);
    pass.buffers[StockhamWriter::first_table] = chirp_roots;
    if (convolves) pass.buffers[StockhamWriter::second_table] = spectrum;
    return pass;
  };
  for (std::size_t level = 0; level < lengths.size(); ++level) {
    code.setup.push_back(write(level, false, true));
    code.passes.push_back(write(level, false, false));
  }
  for (std::size_t level = lengths.size() - 1; level-- > 0;) code.passes.push_back(write(level, true, false));
  code.passes.front().loads_real = lines.kind == FftKind::real_to_complex;
  code.passes.back().stores_real = lines.kind == FftKind::complex_to_real;
  return writer.finish();
}

[[nodiscard]] inline FftCode generate_bluestein(const FftLines& lines, const StockhamSettings& settings,
                                                const VkPhysicalDeviceLimits& limits) {
  StockhamWriter writer(lines, settings, limits);
  const bool is_short = lines.kind == FftKind::complex && chirp_period(lines.length) <= settings.longest;
  return is_short ? generate_short_bluestein(lines, writer) : generate_long_bluestein(lines, settings, writer);
}

}  // namespace scoria::detail
