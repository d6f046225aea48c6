// fft.survey.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>

#include <scoria/fft/helpers.hpp>

#include "fft/compare.hpp"
#include "harness/survey.hpp"

namespace bench {
namespace {

enum class LengthKind { powers_of_two, fast, with_prime };

std::size_t next_prime(std::size_t n) {
  for (std::size_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return next_prime(n + 1);
  }
  return n;
}

std::size_t length_near(double wanted, LengthKind lengths, bool is_last) {
  const auto whole = static_cast<std::size_t>(wanted);
  if (lengths == LengthKind::powers_of_two) return std::size_t{1} << std::lround(std::log2(wanted));
  return lengths == LengthKind::with_prime && is_last ? next_prime(std::max<std::size_t>(whole, 100))
                                                      : scoria::next_fast_length(whole);
}

Case draw_fft(Draw& draw, bool quick) {
  FftProblem problem;
  const int kind = draw.pick<int>({{0, 2}, {1, 1}, {2, 1}});
  problem.is_real = kind > 0;
  problem.is_inverse = kind == 2;
  problem.is_double = draw.unit() < 0.25;
  const auto rank = draw.pick<std::size_t>({{1, 3}, {2, 2}, {3, 1}});
  const auto lengths =
      draw.pick<LengthKind>({{LengthKind::powers_of_two, 20}, {LengthKind::fast, 37}, {LengthKind::with_prime, 3}});
  const bool is_single = draw.unit() < 0.25;
  const double least = is_single || rank == 3 ? 0x1p12 : rank == 2 ? 0x1p8 : 0x1p5;
  const double points = draw.log_uniform(least, is_single ? 0x1p24 : 0x1p22);
  const double total = draw.log_uniform(0x1p20, 0x1p26);
  // Each axis is within a factor of two of an even share.
  const std::array stretch{draw.log_uniform(0.5, 2), draw.log_uniform(0.5, 2)};

  double left = quick ? std::pow(8.0, static_cast<double>(rank)) : points;
  std::size_t size = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const bool is_last = axis + 1 == rank;
    const double share = is_last ? left : std::pow(left, 1 / static_cast<double>(rank - axis)) * stretch.at(axis);
    problem.shape.push_back(length_near(std::max(share, 4.0), lengths, is_last));
    left /= static_cast<double>(problem.shape.back());
    size *= problem.shape.back();
  }
  if (!is_single) problem.batch = quick ? 3 : std::max<std::size_t>(static_cast<std::size_t>(total) / size, 2);
  return {.name = key_of(problem),
          .run = [problem](Context& context) { return against_cufft(context, problem); },
          .compile = [problem](Context& context) { compile_transform(context, problem); }};
}

const Topic survey_topic([] { add_survey({"fft.survey", draw_fft, {Mode::host, Mode::plain}}); });

}  // namespace
}  // namespace bench
