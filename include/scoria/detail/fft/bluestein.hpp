#pragma once

// Bluestein's algorithm, which writes a transform of any length as a convolution with a chirp, on Stockham's passes.

#include <algorithm>
#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/fft/stockham.hpp>

namespace scoria::detail {

[[nodiscard]] inline bool suits_bluestein(const FftLines& lines) noexcept {
  return (lines.kind == FftKind::complex || lines.is_real()) && lines.inner == 1 && lines.height == 1 &&
         !is_smooth(lines.length, largest_radix_prime);
}

/// exp(-pi i k^2 / length), followed by zeros up to the period.
[[nodiscard]] inline HostSignal chirp(std::size_t length, std::size_t period) {
  HostSignal values(period);
  for (std::size_t k = 0; k < length; ++k) values[k] = root_of_unity(k * k % (2 * length), 2 * length);
  return values;
}

/// The transform of a chirp's conjugate, mirrored about zero.
[[nodiscard]] inline HostSignal chirp_spectrum(const HostSignal& given, std::size_t length) {
  const std::size_t period = given.size();
  const HostSignal roots = roots_of_unity(period);
  HostSignal values = given;
  for (std::size_t k = 1; k < length; ++k) values[period - k] = values[k] = std::conj(given[k]);
  HostSignal next(period);
  for (std::size_t span = 1, radix = 2; span < period; span *= radix, values.swap(next)) {
    while (period / span % radix != 0) ++radix;
    for (std::size_t to = 0; to < period; ++to) {
      const std::size_t from = to / (span * radix) * span + to % span;
      const std::size_t turn = to % (span * radix) * (period / (span * radix));
      next[to] = values[from];
      for (std::size_t q = 1; q < radix; ++q)
        next[to] += values[from + q * (period / radix)] * roots[q * turn % period];
    }
  }
  return values;
}

/// The passes over the columns, and last the convolution of the rows: see shaders/long_bluestein_pass.glsl.
[[nodiscard]] inline StockhamRoute bluestein_route(const FftLines& lines, StockhamWriter& writer) {
  std::set<std::uint64_t> periods;
  for (std::uint64_t period : {1U, 3U, 5U, 7U, 9U}) {
    while (period < 2 * lines.length - 1) period *= 2;
    if (period * lines.complex_bytes() <= largest_fft_bytes) periods.insert(period);
  }
  StockhamRoute best;
  for (const std::uint64_t period : periods) {
    const auto make = [&](std::uint64_t done, std::uint32_t length) {
      const std::uint64_t inner = period / (done * length);
      return StockhamPass{.outer = lines.outer * done,
                          .axis = length,
                          .inner = inner,
                          .length = length,
                          .convolves = inner == 1,
                          .period = length * inner,
                          .times = inner == 1 ? 1U : 2U};
    };
    // Only the shortest may take several passes, and so scratch.
    StockhamRoute route =
        period == *periods.begin() ? quickest_route(writer, period, make) : quickest_route(writer, period, 1, make);
    if (route.microseconds < best.microseconds) best = std::move(route);
    if (std::has_single_bit(period)) break;
  }
  return best;
}

inline void write_short_bluestein(const FftLines& lines, const StockhamPass& pass, StockhamWriter& writer) {
  FftPass written = writer.write(pass, "short_bluestein_pass", signal_macros(lines), FftCode::data, FftCode::data);
  const auto length = static_cast<std::size_t>(lines.length);
  const HostSignal values = chirp(length, pass.length);
  written.buffers[StockhamWriter::chirp_table] = writer.table(values);
  written.buffers[StockhamWriter::spectrum_table] = writer.table(chirp_spectrum(values, length));
  writer.code().passes = {written};
}

inline void write_long_bluestein(const FftLines& lines, const std::vector<StockhamPass>& levels,
                                 StockhamWriter& writer) {
  FftCode& code = writer.code();
  code.setup_bytes = levels[0].period * lines.complex_bytes();
  code.temporary_bytes = lines.outer * code.setup_bytes;
  const std::size_t spectrum = code.buffers.size();
  code.buffers.emplace_back();
  const std::uint64_t reciprocal = UINT64_MAX / (2 * lines.length);
  const std::string constants =
      concat(signal_macros(lines), glsl_number("CHIRP_PERIOD", levels[0].period),
             glsl_macro("RECIPROCAL", "uvec2(", reciprocal & UINT32_MAX, "u, ", reciprocal >> 32U, "u)"));

  const auto write = [&](std::size_t level, bool ascends, bool is_setup) {
    StockhamPass pass = levels[level];
    if (is_setup) pass.outer /= lines.outer;
    pass.convolves = pass.convolves && !is_setup;
    const std::size_t work = is_setup ? spectrum : FftCode::temporary;
    const std::size_t outside = level == 0 && !is_setup ? FftCode::data : work;
    FftPass written =
        writer.write(pass, "long_bluestein_pass",
                     concat(constants, glsl_macro("DESCENDS", pass.inner > 1 && !ascends ? 1 : 0),
                            glsl_macro("ASCENDS", ascends ? 1 : 0), glsl_macro("OUTERMOST", level == 0 ? 1 : 0),
                            glsl_flag("MAKES_SPECTRUM", is_setup)),
                     ascends ? work : outside, ascends ? outside : work);
    if (pass.convolves) written.buffers[StockhamWriter::spectrum_table] = spectrum;
    return written;
  };
  for (std::size_t level = 0; level < levels.size(); ++level) {
    code.setup.push_back(write(level, false, true));
    code.passes.push_back(write(level, false, false));
  }
  for (std::size_t level = levels.size() - 1; level-- > 0;) code.passes.push_back(write(level, true, false));
}

[[nodiscard]] inline FftCode generate_bluestein(const FftLines& lines, const TileBudget& budget) {
  StockhamWriter writer(lines, budget);
  const std::vector<StockhamPass> levels = bluestein_route(lines, writer).passes;
  if (levels.empty())
    return refused_code("its convolution is too long", 2 * lines.outer * lines.length * lines.complex_bytes());
  if (levels.size() == 1) {
    write_short_bluestein(lines, levels[0], writer);
  } else {
    write_long_bluestein(lines, levels, writer);
  }
  mark_real_ends(writer.code(), lines);
  return std::move(writer.code());
}

}  // namespace scoria::detail
