#pragma once

// Joins the transforms of rows and of their columns into one of planes, which takes one pass where a plane fits a tile.

#include <algorithm>
#include <cstddef>
#include <optional>

#include <scoria/detail/fft/decomposition.hpp>

namespace scoria::detail {

/// Whether no other axis of `array` has a smaller stride than these two, and `row` has the smaller of theirs.
[[nodiscard]] inline bool are_innermost(const FftArray& array, std::size_t column, std::size_t row) {
  for (std::size_t i = 0; i < array.axes.size(); ++i) {
    const bool is_inside = array.axes[i].stride < array.axes[column].stride;
    if (array.axes[i].size > 1 && is_inside != (i == row)) return false;
  }
  return array.axes[column].size > 1 && array.axes[row].size > 1;
}

/// The one transform that does `first` and then `second`, if there is one.
[[nodiscard]] inline std::optional<AxisTransform> joined(const AxisTransform& first, const AxisTransform& second) {
  const FftKind a = first.problem.kind;
  const FftKind b = second.problem.kind;
  const bool is_forward = !first.scaling.conjugates_source && !second.scaling.conjugates_source;
  const bool is_inverse = first.scaling.conjugates_source && (second.scaling.conjugates_source || b != a);
  const bool suits = is_forward ? (a == FftKind::complex || a == FftKind::real_to_complex) && b == FftKind::complex
                                : is_inverse && a == FftKind::complex && (b == a || b == FftKind::complex_to_real);
  if (!suits || first.problem.multiplies || first.problem.column_axis != 0) return std::nullopt;

  // Forward transforms start with the rows. Inverse ones of two kinds end with them.
  const bool starts_with_rows =
      b == FftKind::complex &&
      (a != b || are_innermost(second.problem.target, second.problem.axis, first.problem.axis));
  AxisTransform both = second;
  AxisProblem& problem = both.problem;
  both.from = first.from;
  both.scaling.scale *= first.scaling.scale;
  problem.kind = starts_with_rows ? a : b;
  problem.axis = (starts_with_rows ? first : second).problem.axis;
  problem.column_axis = (starts_with_rows ? second : first).problem.axis;
  problem.source = first.problem.source;
  FftAxis& second_axis = problem.source.axes[second.problem.axis];
  second_axis.roll = second.problem.source.axes[second.problem.axis].roll;
  // The first may have padded the rows.
  if (b == FftKind::complex_to_real)
    second_axis.size = second_axis.count = second.problem.source.axes[problem.axis].size;
  problem.target.axes[first.problem.axis].roll = first.problem.target.axes[first.problem.axis].roll;
  if (!are_innermost(problem.target, problem.column_axis, problem.axis)) return std::nullopt;
  return both;
}

/// Joins those for which `is_quicker(both, first, second)` holds of the problems.
template <class Judge>
void join_planes(Decomposition& decomposition, const Judge& is_quicker) {
  std::vector<AxisTransform>& transforms = decomposition.transforms;
  for (std::size_t i = 0; i + 1 < transforms.size(); ++i) {
    const std::optional<AxisTransform> both = joined(transforms[i], transforms[i + 1]);
    if (!both || !is_quicker(both->problem, transforms[i].problem, transforms[i + 1].problem)) continue;
    transforms[i] = *both;
    transforms.erase(transforms.begin() + static_cast<std::ptrdiff_t>(i) + 1);
  }
}

}  // namespace scoria::detail
