#pragma once

// Scoria's own generator, for lengths with the factors 2, 3, 5 and 7.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/fft/stockham_tile.hpp>

namespace scoria::detail {

/// One pass over a dense array of `outer` x `axis` x `inner`. It takes the axis from transforms of `span` to transforms
/// of `span * length`.
struct StockhamPass {
  /// Of shaders/.
  std::string_view file;
  std::uint64_t outer = 1;
  std::uint64_t axis = 1;
  std::uint64_t inner = 1;
  std::uint32_t length = 1;
  std::uint64_t span = 1;
  /// Elements from the end of one outer array to the next.
  std::uint64_t gap = 0;
  /// Of the twiddle factors between passes, if it has any.
  std::uint64_t period = span > 1 ? span* length : 1;
  bool holds_halves = false;
};

/// Collects the passes of one axis, with their tables.
class StockhamWriter {
 public:
  /// A pass's bindings after its input and its output, as shaders/roots.glsl and Bluestein's passes number them.
  enum Binding : std::size_t { first_table = 2, second_table, stage_roots, pass_roots };

  StockhamWriter(const FftLines& lines, const StockhamSettings& settings, const VkPhysicalDeviceLimits& limits)
      : lines_(lines), settings_(settings), limits_(limits) {}

  [[nodiscard]] FftCode& code() noexcept { return code_; }
  [[nodiscard]] std::size_t table(const HostSignal& values) { return add_table(code_, values, lines_.is_double); }
  /// Where the shader computes the roots, this names a buffer without a table, which binds as a null address.
  [[nodiscard]] std::size_t roots(std::uint64_t period) {
    return lines_.needs_tables && period > 1 ? table(roots_of_unity(period)) : FftCode::data;
  }

  /// It reads `input` and writes `output`. `macros` are those of its file.
  [[nodiscard]] FftPass write(const StockhamPass& pass, const std::string& macros, std::size_t input,
                              std::size_t output) {
    const std::uint64_t slices = divide_up(pass.axis, pass.length);
    const StockhamTile tile({pass.length, pass.outer * pass.inner * slices, lines_.complex_bytes(),
                             pass.inner > 1 || slices > 1, pass.holds_halves},
                            settings_, limits_);
    fits_ = fits_ && tile.fits();
    return {concat(glsl_number("AXIS", pass.axis), glsl_number("INNER", pass.inner), glsl_number("SLICES", slices),
                   glsl_number("AXIS_PITCH", pass.axis * pass.inner + pass.gap), glsl_number("SPAN", pass.span),
                   glsl_number("PASS_PERIOD", pass.period), glsl_flag("STORES_ACROSS", pass.inner > 1 || pass.span > 1),
                   root_macros(lines_), tile.macros(), macros, glsl_file(pass.file)),
            {tile.groups(), 1, 1},
            {input, output, FftCode::data, FftCode::data, roots(pass.length), roots(pass.period)}};
  }

  [[nodiscard]] FftCode finish() {
    if (!fits_) code_.passes.clear();
    if (!fits_) code_.refusal = "the tile does not fit";
    return std::move(code_);
  }

 private:
  FftLines lines_;
  StockhamSettings settings_;
  VkPhysicalDeviceLimits limits_;
  FftCode code_;
  bool fits_ = true;
};

[[nodiscard]] inline bool suits_stockham(const FftLines& lines) noexcept {
  if (lines.kind == FftKind::convolution) return std::has_single_bit(lines.length);
  if (lines.is_real()) return lines.length % 2 == 0 && lines.length > 2 && is_smooth(lines.length);
  return lines.kind == FftKind::complex && is_smooth(lines.length);
}

/// The last pass of a real transform that takes several.
[[nodiscard]] inline FftPass real_bins_pass(const FftLines& lines, std::size_t input, std::size_t roots) {
  const std::uint64_t count = lines.outer * (lines.complex_length() / 2 + 1);
  return {concat(glsl_number("AXIS", lines.complex_length()), glsl_number("COUNT", count), root_macros(lines),
                 glsl_file("real_bins_pass")),
          {static_cast<std::uint32_t>(divide_up(count, 128)), 1, 1},
          {input, FftCode::data, roots}};
}

[[nodiscard]] inline FftCode generate_stockham(const FftLines& lines, const StockhamSettings& settings,
                                               const VkPhysicalDeviceLimits& limits) {
  const std::uint64_t axis = lines.complex_length();
  const std::vector<std::uint32_t> lengths = fewest_factors(axis, (std::max)(settings.longest, 8U));
  const bool convolves = lines.kind == FftKind::convolution;
  if (convolves && lengths.size() > 1) return refused_code("a convolution's axis is longer than the tile");
  const bool is_whole_real = lines.kind == FftKind::real_to_complex && lengths.size() == 1;
  const bool adds_bins_pass = lines.kind == FftKind::real_to_complex && !is_whole_real;
  const std::string_view file = is_whole_real                            ? "real_pass"
                                : lines.kind == FftKind::complex_to_real ? "inverse_real_pass"
                                                                         : "complex_pass";
  // A real line has room for one more bin.
  const std::uint64_t gap = lines.is_real() ? 1 : 0;

  StockhamWriter writer(lines, settings, limits);
  FftCode& code = writer.code();
  const std::size_t real_roots = writer.roots(lines.is_real() ? lines.length : 1);
  std::size_t input = FftCode::data;
  std::uint64_t span = 1;
  for (const std::uint32_t length : lengths) {
    const bool is_last = span * length == axis;
    // Only the last pass may work in place.
    std::size_t output = input == FftCode::data ? FftCode::temporary : FftCode::data;
    if (is_last) output = adds_bins_pass ? input : FftCode::data;
    code.passes.push_back(
        writer.write({.file = file,
                      .outer = lines.outer,
                      .axis = axis,
                      .inner = lines.inner,
                      .length = length,
                      .span = span,
                      .gap = gap,
                      .holds_halves = is_whole_real},
                     concat(glsl_macro("CONVOLVES", convolves ? 1 : 0), glsl_macro("IS_FIRST", span == 1 ? 1 : 0),
                            glsl_macro("IS_LAST", is_last ? 1 : 0)),
                     input, output));
    code.passes.back().buffers[StockhamWriter::first_table] = real_roots;
    input = output;
    span *= length;
  }
  if (adds_bins_pass) code.passes.push_back(real_bins_pass(lines, input, real_roots));
  if (lengths.size() > 1) code.temporary_bytes = lines.outer * (axis * lines.inner + gap) * lines.complex_bytes();
  return writer.finish();
}

}  // namespace scoria::detail
