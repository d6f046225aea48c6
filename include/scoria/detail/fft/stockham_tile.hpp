#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/fft/factoring.hpp>
#include <scoria/detail/fft/roots.hpp>

namespace scoria::detail {

/// The first three are powers of two.
struct StockhamSettings {
  /// For each thread. 0: this generator is not used.
  std::uint32_t points = 0;
  /// Points for each workgroup.
  std::uint32_t tile = 0;
  /// An axis that is longer takes several passes.
  std::uint32_t longest = 0;
  /// The most shared memory to use. Less takes more barriers, but lets more workgroups run at once.
  std::uint32_t shared_bytes = UINT32_MAX;

  friend bool operator==(const StockhamSettings&, const StockhamSettings&) = default;
};

/// A macro that repeats its argument with a constant `index` from 0 to `count`. Drivers take many times as long to
/// unroll the equivalent loops.
[[nodiscard]] inline std::string repetition_macro(std::string_view name, std::string_view index, std::uint32_t count) {
  std::string copies;
  for (std::uint32_t i = 0; i < count; ++i) copies += concat("{ const uint ", index, " = ", i, "u; body } ");
  return glsl_macro(concat(name, "(body)"), copies);
}

/// A workgroup's lines: their stages, and how they pass through shared memory.
class StockhamTile {
 public:
  struct Request {
    std::uint32_t length = 2;
    /// In the whole pass.
    std::uint64_t line_count = 1;
    std::uint32_t complex_bytes = 8;
    /// Whether neighbouring threads load neighbouring lines.
    bool across = false;
    /// Whether shared memory must hold half of each line at once.
    bool holds_halves = false;
  };

  StockhamTile(const Request& request, const StockhamSettings& settings, const VkPhysicalDeviceLimits& limits)
      : request_(request) {
    choose_stages(settings.points);
    lines_ = (std::max)(settings.tile / request.length, 1U);
    if (request.across) lines_ = std::bit_floor(lines_);
    if (request.line_count < lines_)
      lines_ = (std::min)(lines_, std::bit_ceil(static_cast<std::uint32_t>(request.line_count)));
    const std::uint32_t most_threads =
        (std::min)(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
    for (;; lines_ /= 2) {
      choose_rounds((std::min)(settings.shared_bytes, limits.maxComputeSharedMemorySize));
      fits_ = shared_bytes() <= limits.maxComputeSharedMemorySize && threads_ * lines_ <= most_threads;
      if (fits_ || lines_ == 1) break;
    }
  }

  [[nodiscard]] bool fits() const noexcept { return fits_; }
  [[nodiscard]] std::uint32_t groups() const noexcept {
    return static_cast<std::uint32_t>(divide_up(request_.line_count, lines_));
  }

  [[nodiscard]] std::string macros() const {
    return concat(glsl_number("LENGTH", request_.length), glsl_number("LINE_COUNT", request_.line_count),
                  glsl_number("POINTS", points_), glsl_number("THREADS", threads_), glsl_number("LINES", lines_),
                  glsl_number("PITCH", pitch()), glsl_macro("SPLITS_COMPLEX", splits_complex_ ? 1 : 0),
                  glsl_flag("LOADS_ACROSS", request_.across), glsl_macro("MIXED_RADIX", is_mixed() ? 1 : 0),
                  glsl_number("FIRST_RADIX", radices_.front()), glsl_number("LAST_RADIX", radices_.back()),
                  repetition_macro("EACH_FIRST", "k", points_in(radices_.front())),
                  repetition_macro("EACH_LAST", "k", points_in(radices_.back())),
                  repetition_macro("EACH_COMPONENT", "c", components()),
                  is_mixed() ? mixed_radix_macros() : radix2_macros());
  }

 private:
  [[nodiscard]] bool is_mixed() const noexcept { return !std::has_single_bit(request_.length); }
  [[nodiscard]] std::uint32_t components() const noexcept { return splits_complex_ ? 2 : 1; }
  /// For each thread, in a stage of `radix`.
  [[nodiscard]] std::uint32_t points_in(std::uint32_t radix) const noexcept {
    return radix * divide_up(request_.length / radix, threads_);
  }

  /// The fewest stages, and the fewest threads that keep to about `points` each.
  void choose_stages(std::uint32_t points) {
    if (is_mixed()) {
      points = (std::max)(points, 8U);
      radices_ = fewest_factors(request_.length, (std::min)(points, 16U));
      std::stable_partition(radices_.begin(), radices_.end(), [](std::uint32_t radix) { return radix % 2 == 1; });
    } else {
      for (std::uint32_t rest = request_.length; rest > 1; rest /= radices_.back())
        radices_.push_back((std::min)(rest, points));
    }
    for (const std::uint32_t radix : radices_)
      threads_ = (std::max)(threads_, divide_up(request_.length / radix, points / radix));
    for (const std::uint32_t radix : radices_) points_ = (std::max)(points_, points_in(radix));
  }

  void choose_rounds(std::uint32_t wanted_bytes) {
    splits_complex_ = false;
    parts_ = 1;
    splits_complex_ = shared_bytes() > wanted_bytes;
    const std::uint32_t most_parts = is_mixed() ? 1 : request_.holds_halves ? 2 : radices_.back();
    while (parts_ < most_parts && shared_bytes() > wanted_bytes) parts_ *= 2;
  }

  [[nodiscard]] std::uint32_t element_bytes() const noexcept { return request_.complex_bytes / components(); }

  /// Lines that neighbouring threads take start in different banks.
  [[nodiscard]] std::uint32_t pitch() const noexcept {
    const std::uint32_t banks = 128 / element_bytes();
    const std::uint32_t padded = is_mixed() ? request_.length : (request_.length + threads_) / parts_;
    return request_.across ? round_up(padded, banks) + (std::max)(banks / lines_, 1U) : padded;
  }

  [[nodiscard]] std::uint32_t shared_bytes() const noexcept { return lines_ * pitch() * element_bytes(); }

  /// For shaders/radix2.glsl.
  [[nodiscard]] std::string radix2_macros() const {
    const auto log = [](std::uint32_t value) { return static_cast<std::uint32_t>(std::countr_zero(value)); };
    return concat(
        glsl_number("LOG_POINTS", log(points_)), glsl_number("LOG_LAST_RADIX", log(radices_.back())),
        glsl_number("PARTS", parts_), root_constants(points_), glsl_macro("ROOTS", "roots_", points_),
        repetition_macro("EACH_POINT", "k", points_), repetition_macro("EACH_POINT_OF_PART", "k", points_ / parts_),
        repetition_macro("EACH_PAIR", "pair", points_ / 2), repetition_macro("EACH_LEVEL", "level", log(points_)),
        repetition_macro("EACH_LAST_LEVEL", "level", log(radices_.back())),
        repetition_macro("EACH_ROUND", "round_index", parts_ * components()),
        repetition_macro("EACH_FULL_STAGE", "stage", static_cast<std::uint32_t>(radices_.size() - 1)));
  }

  /// For shaders/mixed_radix.glsl.
  [[nodiscard]] std::string mixed_radix_macros() const {
    std::set<std::string> definitions;
    const auto each = [&](std::uint32_t count) {
      definitions.insert(repetition_macro(concat("EACH_OF_", count), "k", count));
      return concat("EACH_OF_", count);
    };
    std::string steps;
    std::uint32_t span = 1;
    for (std::size_t stage = 0; stage < radices_.size(); span *= radices_[stage++]) {
      const std::uint32_t radix = radices_[stage];
      const std::string each_point = each(points_in(radix));
      definitions.insert(root_constants(radix));
      if (span > 1) steps += concat("TWIDDLE(", radix, "u, ", span, "u, ", each_point, ") ");
      for (std::uint32_t done = 1, prime = 2; done < radix; done *= prime) {
        while (radix / done % prime != 0) ++prime;
        steps += concat("LEVEL(", radix, "u, ", done, "u, ", prime, "u, roots_", radix, ", butterfly", prime, ", ",
                        each_point, ", ", each(points_in(radix) / prime), ") ");
      }
      if (stage + 1 == radices_.size()) break;
      const std::uint32_t next = radices_[stage + 1];
      steps +=
          concat("EXCHANGE(", radix, "u, ", span, "u, ", each_point, ", ", next, "u, ", each(points_in(next)), ") ");
    }
    std::string glsl;
    for (const std::string& definition : definitions) glsl += definition;
    return glsl + glsl_macro("STAGES", steps);
  }

  Request request_;
  std::vector<std::uint32_t> radices_;
  /// For each line.
  std::uint32_t threads_ = 1;
  std::uint32_t points_ = 1;
  std::uint32_t lines_ = 1;
  /// Real and imaginary parts take turns, and so do `parts_` stretches of each line.
  bool splits_complex_ = false;
  std::uint32_t parts_ = 1;
  bool fits_ = false;
};

}  // namespace scoria::detail
