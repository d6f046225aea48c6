#pragma once

// Scoria's own generator, for lengths with no prime factor above 13.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <scoria/detail/fft/stockham_text.hpp>
#include <scoria/detail/fft/tile_choice.hpp>

namespace scoria::detail {

/// One pass over a dense array of `outer` x `axis` x `inner`. It takes the axis from transforms of `done` to transforms
/// of `done * length`.
struct StockhamPass {
  std::uint64_t outer = 1;
  std::uint64_t axis = 1;
  std::uint64_t inner = 1;
  std::uint32_t length = 1;
  std::uint64_t done = 1;
  bool convolves = false;
  bool separates_bins = false;
  bool joins_bins = false;
  /// Elements from the end of one outer array to the next.
  std::uint64_t input_gap = 0;
  std::uint64_t output_gap = 0;
  /// Of its twiddle factors for the next pass, if it has any.
  std::uint64_t period = 1;
  /// How often a transform makes it.
  std::uint32_t times = 1;

  [[nodiscard]] std::uint64_t slices() const noexcept { return axis / length; }
};

/// Collects the passes of one axis, with their tables.
class StockhamWriter {
 public:
  /// A pass's bindings after its input and its output, as shaders/roots.glsl and Bluestein's passes number them.
  enum Binding : std::size_t { chirp_table = 2, spectrum_table };

  StockhamWriter(const FftLines& lines, const TileBudget& budget) : lines_(lines), budget_(budget) {}

  [[nodiscard]] FftCode& code() noexcept { return code_; }
  [[nodiscard]] std::size_t table(const HostSignal& values) { return add_table(code_, values, lines_.is_double); }
  [[nodiscard]] std::uint32_t longest() const noexcept { return budget_.tile_bytes / lines_.complex_bytes(); }
  /// Of any pass.
  [[nodiscard]] double least_microseconds() const noexcept {
    const std::uint64_t points = lines_.outer * lines_.complex_length() * lines_.inner;
    return TileCost::least_microseconds(static_cast<double>(points * lines_.complex_bytes()), budget_);
  }

  [[nodiscard]] TileRequest request(const StockhamPass& pass) const {
    const bool mirrors = pass.separates_bins && pass.done > 1;
    return {.length = pass.length,
            .height = static_cast<std::uint32_t>(lines_.height),
            .line_count = pass.outer * pass.inner * (mirrors ? pass.slices() / 2 * 2 + 2 : pass.slices()),
            .complex_bytes = lines_.complex_bytes(),
            .input_width = pass.inner * pass.slices(),
            .output_width = pass.inner * pass.done,
            .convolves = pass.convolves,
            .separates_bins = pass.separates_bins,
            .joins_bins = pass.joins_bins,
            .twiddles = pass.slices() > pass.done || pass.times > 1,
            .is_odd_real = lines_.is_real() && pass.axis == lines_.length};
  }

  [[nodiscard]] const TileChoice& choice(const StockhamPass& pass) {
    const TileRequest wanted = request(pass);
    const auto [known, is_new] = choices_.try_emplace(
        {wanted.length, wanted.line_count, wanted.input_width, wanted.output_width, wanted.convolves});
    if (is_new) known->second = choose_tile(wanted, budget_);
    return known->second;
  }

  /// It reads `input` and writes `output`. `file` is of shaders/, and needs `macros`.
  [[nodiscard]] FftPass write(const StockhamPass& pass, std::string_view file, const std::string& macros,
                              std::size_t input, std::size_t output) {
    return write(pass, choice(pass).shape, file, macros, input, output);
  }

  [[nodiscard]] FftPass write(const StockhamPass& pass, const StockhamShape& shape, std::string_view file,
                              const std::string& macros, std::size_t input, std::size_t output) {
    const StockhamTile tile(request(pass), shape);
    const StockhamText text(tile, file, budget_.shared_bytes);
    // Where the shader computes its roots, this names a buffer without a table, which binds as a null address.
    const bool has_table = lines_.needs_tables && !text.stage_roots().empty();
    return {
        concat(glsl_number("AXIS", pass.axis), glsl_number("INNER", pass.inner), glsl_number("SLICES", pass.slices()),
               glsl_number("DONE", pass.done), glsl_number("INPUT_PITCH", pass.axis * pass.inner + pass.input_gap),
               glsl_number("OUTPUT_PITCH", pass.axis * pass.inner + pass.output_gap),
               glsl_number("PASS_PERIOD", pass.period),
               glsl_macro("TWIDDLES_FOR_NEXT", pass.slices() > pass.done ? 1 : 0),
               glsl_macro("TABLES", lines_.needs_tables ? 1 : 0), macros, text.glsl()),
        {static_cast<std::uint32_t>(tile.groups()), 1, 1},
        {input, output, FftCode::data, FftCode::data, has_table ? table(text.stage_roots()) : FftCode::data}};
  }

 private:
  FftLines lines_;
  TileBudget budget_;
  FftCode code_;
  std::map<std::tuple<std::uint32_t, std::uint64_t, std::uint64_t, std::uint64_t, bool>, TileChoice> choices_;
};

/// Passes, and the estimate of their time.
struct StockhamRoute {
  std::vector<StockhamPass> passes = {};
  double microseconds = std::numeric_limits<double>::infinity();
};

/// The quickest way to do `length` in up to `most` passes, or none. `make(done, factor)` gives the pass that follows
/// those of the product `done`.
template <class Make>
[[nodiscard]] StockhamRoute quickest_route(StockhamWriter& writer, std::uint64_t length, std::uint32_t most,
                                           const Make& make, std::uint64_t done = 1) {
  StockhamRoute best;
  const std::uint64_t rest = length / done;
  const auto consider = [&](std::uint64_t factor) {
    if (factor > writer.longest()) return;
    StockhamRoute route =
        factor == rest ? StockhamRoute{{}, 0} : quickest_route(writer, length, most - 1, make, done * factor);
    if (std::isinf(route.microseconds)) return;
    route.passes.insert(route.passes.begin(), make(done, static_cast<std::uint32_t>(factor)));
    route.microseconds += route.passes.front().times * writer.choice(route.passes.front()).microseconds;
    if (route.microseconds < best.microseconds) best = std::move(route);
  };
  consider(rest);
  if (most > 1) {
    for (const std::uint64_t factor : divisors_near_root(rest, most)) consider(factor);
  }
  return best;
}

/// In the fewest passes that fit, or in one more.
template <class Make>
[[nodiscard]] StockhamRoute quickest_route(StockhamWriter& writer, std::uint64_t length, const Make& make) {
  StockhamRoute best;
  for (std::uint32_t most = 1; most <= 16; ++most) {
    const bool is_last = !best.passes.empty();
    if (is_last && best.microseconds < most * writer.least_microseconds()) break;
    StockhamRoute route = quickest_route(writer, length, most, make);
    if (route.microseconds < best.microseconds) best = std::move(route);
    if (is_last) break;
  }
  return best;
}

[[nodiscard]] inline bool suits_stockham(const FftLines& lines) noexcept {
  return lines.type == 0 && lines.complex_length() > 1 && is_smooth(lines.length, largest_radix_prime) &&
         is_smooth(lines.height, largest_radix_prime);
}

/// What shaders/signal.glsl needs.
[[nodiscard]] inline std::string signal_macros(const FftLines& lines) {
  return concat(glsl_number("SIGNAL_LENGTH", lines.length),
                glsl_flag("FROM_REAL", lines.kind == FftKind::real_to_complex),
                glsl_flag("TO_REAL", lines.kind == FftKind::complex_to_real));
}

/// For passes that take a real row at its full length.
inline void mark_real_ends(FftCode& code, const FftLines& lines) {
  code.passes.front().loads_real = lines.kind == FftKind::real_to_complex;
  code.passes.back().stores_real = lines.kind == FftKind::complex_to_real;
}

[[nodiscard]] inline StockhamRoute stockham_route(const FftLines& lines, StockhamWriter& writer) {
  const std::uint64_t axis = lines.complex_length();
  const bool is_halved = axis < lines.length;
  const auto make = [&](std::uint64_t done, std::uint32_t length) {
    return StockhamPass{.outer = lines.outer,
                        .axis = axis,
                        .inner = lines.inner,
                        .length = length,
                        .done = done,
                        .convolves = lines.kind == FftKind::convolution,
                        .separates_bins = is_halved && lines.kind == FftKind::real_to_complex && done * length == axis,
                        .joins_bins = is_halved && lines.kind == FftKind::complex_to_real && done == 1};
  };
  if (lines.kind == FftKind::convolution || lines.height > 1) return quickest_route(writer, axis, 1, make);
  // A third pass would need the data's room for complex rows of the full length.
  if (lines.is_real() && !is_halved) return quickest_route(writer, axis, 2, make);
  return quickest_route(writer, axis, make);
}

[[nodiscard]] inline FftCode generate_stockham(const FftLines& lines, const TileBudget& budget) {
  StockhamWriter writer(lines, budget);
  std::vector<StockhamPass> passes = stockham_route(lines, writer).passes;
  if (passes.empty()) return refused_code("it does not fit a tile");
  const bool is_odd_real = lines.is_real() && lines.length % 2 == 1;
  const std::string_view file = is_odd_real                              ? "odd_real_pass"
                                : lines.kind == FftKind::complex_to_real ? "inverse_real_pass"
                                                                         : "complex_pass";
  FftCode& code = writer.code();
  std::size_t input = FftCode::data;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    StockhamPass& pass = passes[i];
    const bool is_last = i + 1 == passes.size();
    // Only the last pass may work in place.
    const std::size_t output = input == FftCode::data && !is_last ? FftCode::temporary : FftCode::data;
    if (!is_last) pass.period = passes[i + 1].done * passes[i + 1].length;
    // A real row has room for one more bin.
    pass.input_gap = lines.is_real() && input == FftCode::data ? 1 : 0;
    pass.output_gap = lines.is_real() && output == FftCode::data ? 1 : 0;
    code.passes.push_back(writer.write(pass, file,
                                       concat(signal_macros(lines), glsl_macro("IS_FIRST", pass.done == 1 ? 1 : 0),
                                              glsl_macro("IS_LAST", is_last ? 1 : 0)),
                                       input, output));
    input = output;
  }
  if (is_odd_real) mark_real_ends(code, lines);
  if (passes.size() > 1) code.temporary_bytes = lines.outer * passes[0].axis * lines.inner * lines.complex_bytes();
  return std::move(code);
}

}  // namespace scoria::detail
