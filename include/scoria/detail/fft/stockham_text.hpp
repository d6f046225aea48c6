#pragma once

// Puts the files of shaders/ together for a StockhamTile. A file may come many times, each after its own macros.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <set>
#include <string>
#include <string_view>

#include <scoria/detail/fft/roots.hpp>
#include <scoria/detail/fft/stockham_tile.hpp>

namespace scoria::detail {

class StockhamText {
 public:
  /// `file` is the kind of pass.
  StockhamText(const StockhamTile& tile, std::string_view file, std::uint32_t shared_limit)
      : tile_(tile), shared_limit_(shared_limit), shared_elements_(tile.least_shared()) {
    body_ = glsl_file(file);
    for (const TileStage& stage : tile.stages) add_butterfly(stage.radix);
    for (std::size_t i = 0; i < tile.stages.size(); ++i) {
      if (!tile.stages[i].turns)
        body_ +=
            concat("Complex ", points_of(i), "[", tile.butterflies(tile.stages[i]), "][", tile.stages[i].radix, "];\n");
    }
    for (std::size_t i = 0; i < tile.stages.size(); ++i) add_stage(i);
    describe_tile();
  }

  [[nodiscard]] std::string glsl() const {
    return concat(head_, body_, glsl_macro("STEPS", steps_), glsl_file("stockham_main"));
  }
  /// What `stage_root` of shaders/roots.glsl reads.
  [[nodiscard]] const HostSignal& stage_roots() const noexcept { return stage_roots_; }

 private:
  /// Of the powers of a root, those below this number and its multiples are the factors of the others.
  [[nodiscard]] static std::uint32_t group_of(std::uint32_t radix) noexcept {
    return radix > 20 ? 6 : radix > 9 ? 4 : 3;
  }

  [[nodiscard]] std::string points_of(std::size_t stage) const {
    return concat("x", tile_.stages[stage].turns ? stage - 1 : stage);
  }

  /// A macro that repeats its body `count` times. Drivers take many times as long to unroll the equivalent loops.
  [[nodiscard]] std::string repetition(std::uint32_t count) {
    std::string name = concat("REPEAT_", count);
    if (declared_.insert(name).second) {
      std::string copies;
      for (std::uint32_t i = 0; i < count; ++i) copies += concat("{ const uint index = ", i, "u; body } ");
      head_ += glsl_macro(concat(name, "(index, body)"), copies);
    }
    return name;
  }

  [[nodiscard]] std::string roots(std::uint32_t period) {
    std::string name = concat("roots", period);
    if (declared_.insert(name).second) head_ += root_constants(name, period);
    return name;
  }

  template <class Value>
  void define(std::string_view name, const Value& value) {
    body_ += concat("#undef ", name, "\n", glsl_macro(name, value));
  }
  void define(std::string_view name, std::uint32_t value) { define(name, concat(value, "u")); }

  void add_butterfly(std::uint32_t radix) {
    if (radix == 2 || radix == 4 || !declared_.insert(concat("butterfly", radix)).second) return;
    std::uint32_t prime = 2;
    while (radix % prime != 0) ++prime;
    // All of that prime, if others remain.
    std::uint32_t rows = prime;
    while (radix / rows % prime == 0) rows *= prime;
    if (rows == radix) rows = radix % 8 == 0 ? 4 : prime;
    const std::uint32_t columns = radix / rows;
    if (columns > 1) {
      add_butterfly(rows);
      add_butterfly(columns);
      define("ROWS", rows);
      define("COLUMNS", columns);
      define("COPRIME", std::gcd(rows, columns) == 1 ? "true" : "false");
      define("EACH_ROW", repetition(rows));
      define("EACH_COLUMN", repetition(columns));
      define("ROW_BUTTERFLY", concat("butterfly", columns));
      define("COLUMN_BUTTERFLY", concat("butterfly", rows));
    } else {
      define("EACH_PAIR", repetition(radix / 2));
    }
    define("RADIX", radix);
    define("ROOTS", roots(radix));
    define("BUTTERFLY", concat("butterfly", radix));
    body_ += glsl_file(columns > 1 ? "composite_butterfly" : "prime_butterfly");
  }

  void add_step(std::string_view file, std::size_t stage) {
    define("STEP", concat(file, stage));
    body_ += glsl_file(file);
    steps_ += concat(file, stage, "(); ");
  }

  /// With the step that leads to the next.
  void add_stage(std::size_t i) {
    const TileStage& stage = tile_.stages[i];
    define("X", points_of(i));
    define("RADIX", stage.radix);
    define("SPAN", stage.span);
    define("UNIT", stage.unit);
    define("GROUP", group_of(stage.radix));
    define("TABLE", static_cast<std::uint32_t>(stage_roots_.size()));
    define("TWIDDLE", concat("twiddle", i));
    define("BUTTERFLY", concat("butterfly", stage.radix));
    define("EACH_BUTTERFLY", repetition(tile_.butterflies(stage)));
    define("EACH_POINT", repetition(stage.radix));
    add_step("stage", i);
    const std::uint32_t done = stage.span / stage.unit;
    for (std::uint32_t n = done; done > 1 && n < done * stage.radix; ++n)
      stage_roots_.push_back(root_of_unity(std::uint64_t{n / done} * (n % done), std::uint64_t{done} * stage.radix));
    if (i + 1 == tile_.stages.size()) return;
    const TileStage& next = tile_.stages[i + 1];
    if (next.turns) return add_step("convolve", i);

    const Padding padding = tile_.padding(i, shared_limit_);
    shared_elements_ = (std::max)(shared_elements_, padding(tile_.part_size(i)));
    define("NEXT_X", points_of(i + 1));
    define("NEXT_RADIX", next.radix);
    define("NEXT_STRIDE", next.stride);
    define("PART_SIZE", tile_.part_size(i));
    define("BLOCK", padding.block);
    define("PAD", padding.pad);
    define("TILE_IS_IN_USE", i > 0 ? "true" : "false");
    define("EACH_NEXT_BUTTERFLY", repetition(tile_.butterflies(next)));
    define("EACH_PART", repetition(divide_up(tile_.size(), tile_.part_size(i))));
    define("EACH_NEXT_POINT", repetition(next.radix));
    add_step("exchange", i);
  }

  void describe_tile() {
    const TileRequest& request = tile_.request;
    std::string macros =
        concat(glsl_number("LENGTH", request.length), glsl_number("HEIGHT", request.height),
               glsl_number("LINE_COUNT", request.line_count), glsl_number("LINES", tile_.shape.lines),
               glsl_number("THREADS", tile_.shape.threads), glsl_number("SHARED_ELEMENTS", shared_elements_),
               glsl_macro("SPLITS_COMPLEX", tile_.splits_complex() ? 1 : 0),
               glsl_macro("EACH_COMPONENT", repetition(tile_.splits_complex() ? 2 : 1)),
               glsl_flag("LOADS_ACROSS", request.loads_across()), glsl_flag("STORES_ACROSS", request.stores_across()),
               glsl_flag("CONVOLVES", request.convolves), glsl_flag("MIRRORS", request.mirrors()),
               glsl_macro("SEPARATES_BINS", request.separates_bins ? 1 : 0));
    for (const bool is_first : {true, false}) {
      const std::size_t i = is_first ? 0 : tile_.stages.size() - 1;
      const std::uint32_t radix = tile_.stages[i].radix;
      const std::string end = is_first ? "FIRST" : "LAST";
      macros += concat(glsl_number(end + "_RADIX", radix), glsl_number(end + "_GROUP", group_of(radix)),
                       glsl_macro(end + "_X", points_of(i)), glsl_macro(end + "_HALF_ROOTS", roots(2 * radix)),
                       glsl_macro("EACH_" + end + "_POINT", repetition(radix)),
                       glsl_macro("EACH_" + end + "_BUTTERFLY", repetition(tile_.butterflies(tile_.stages[i]))));
    }
    macros += glsl_macro("EACH_KEPT", repetition(tile_.stages.back().radix / 2 + 1));
    head_ += macros;
  }

  const StockhamTile& tile_;
  std::uint32_t shared_limit_;
  std::uint32_t shared_elements_;
  std::set<std::string> declared_;
  std::string head_;
  std::string body_;
  std::string steps_;
  HostSignal stage_roots_;
};

}  // namespace scoria::detail
