#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/fft/shader.hpp>

namespace scoria::detail {

/// The transform of one axis of an array, from one layout to another.
struct AxisProblem {
  FftKind kind = FftKind::complex;
  std::uint32_t type = 0;
  std::size_t axis = 1;
  FftArray source = {};
  FftArray target = {};
  /// Multiplies each array of the target, which is then dense, by the factors.
  bool multiplies = false;
  /// Takes the conjugates of the factors.
  bool correlates = false;
  /// A bit for each axis of the whole transform. Every result depends on all lines along those.
  std::uint32_t transformed_axes = 0;
  FftCallback load = {};
  FftCallback store = {};
  /// Not 0: this axis is transformed too, as a complex one, in the same pass.
  std::size_t column_axis = 0;
};

/// What an axis does to the numbers on their way in and out.
struct FftScaling {
  double scale = 1;
  /// Both together turn a forward transform into the inverse one.
  bool conjugates_source = false;
  bool conjugates_target = false;
};

/// An AxisProblem as a shader sees it: the arrays' axes are in the order of the dense `lines`.
struct ArrangedAxis {
  FftLines lines;
  FftArray source;
  FftArray target;
  bool multiplies = false;
  bool correlates = false;
  std::uint64_t factor_count = 1;
  /// The bytes of `lines`.
  std::uint64_t dense_bytes = 0;
  FftCallback load = {};
  FftCallback store = {};

  [[nodiscard]] bool has_callback() const noexcept { return !load.glsl.empty() || !store.glsl.empty(); }

  [[nodiscard]] std::size_t batch_axis() const noexcept {
    return static_cast<std::size_t>(std::ranges::find_if(source.axes, &FftAxis::is_batch) - source.axes.begin());
  }

  [[nodiscard]] std::string name() const {
    constexpr std::array<std::string_view, 6> kinds{"fft", "real fft", "inverse real fft", "dct", "dst", "convolution"};
    return concat(kinds.at(static_cast<std::size_t>(lines.kind)), " ",
                  lines.height > 1 ? concat(lines.height, " x ") : "", lines.length);
  }

  /// Equal for problems that the same shaders can do.
  [[nodiscard]] std::string key() const {
    return concat(name(), " ", lines.type, " ", lines.outer, " ", lines.inner, " ", multiplies ? factor_count : 0,
                  correlates ? " conjugated " : " ", lines.may_pair ? "paired " : "",
                  lines.needs_tables ? "tables " : "", source.element_bytes(), " ", target.element_bytes(),
                  lines.is_double ? " double " : " float ", locating_steps(source.counted()), "to ",
                  locating_steps(target.counted()), load.has_memory ? " reads " : " ", load.glsl,
                  store.has_memory ? " writes " : " ", store.glsl);
  }
};

/// The problem's axes from the largest stride to the smallest. Its own axis comes last unless it has enough adjacent
/// lines to read them side by side, and always if it is real.
[[nodiscard]] inline std::vector<std::size_t> dense_order(const AxisProblem& problem) {
  const std::vector<FftAxis>& axes = problem.target.axes;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const auto is_inside = [&](std::size_t other) { return axes[other].stride < axes[i].stride; };
    order.insert(std::find_if(order.begin(), order.end(), is_inside), i);
  }
  if (problem.column_axis != 0) {
    std::erase_if(order, [&](std::size_t i) { return i == problem.column_axis || i == problem.axis; });
    order.insert(order.end(), {problem.column_axis, problem.axis});
  }
  const auto own = std::find(order.begin(), order.end(), problem.axis);
  std::uint64_t inner = 1;
  for (auto i = own + 1; i != order.end(); ++i) inner *= axes[*i].size;
  const bool is_real = problem.source.is_complex != problem.target.is_complex;
  if (problem.kind != FftKind::convolution && (is_real || inner < 4)) std::rotate(own, own + 1, order.end());
  return order;
}

/// Whether each two neighbouring rows differ only along axes that are transformed, so that they are mixed anyway.
[[nodiscard]] inline bool may_pair_rows(const AxisProblem& problem, const std::vector<std::size_t>& order) {
  if (order.back() != problem.axis) return false;
  for (std::size_t i = order.size() - 1; i-- > 0;) {
    const std::uint64_t size = problem.source.axes[order[i]].size;
    if (size > 1 && (problem.transformed_axes >> order[i] & 1U) == 0) return false;
    if (size % 2 == 0) return true;
  }
  return false;
}

[[nodiscard]] inline ArrangedAxis arrange(const AxisProblem& problem) {
  ArrangedAxis arranged{{problem.kind, problem.type, problem.source.number_bytes == 8},
                        problem.source,
                        problem.target,
                        problem.multiplies,
                        problem.correlates};
  arranged.load = problem.load;
  arranged.store = problem.store;
  const FftArray source = problem.load.glsl.empty() ? problem.source : problem.source.numbered();
  const FftArray target = problem.store.glsl.empty() ? problem.target : problem.target.numbered();
  FftLines& lines = arranged.lines;
  lines.length = (std::max)(problem.source.axes[problem.axis].size, problem.target.axes[problem.axis].size);
  const std::vector<std::size_t> order = dense_order(problem);
  std::uint64_t* side = &lines.outer;
  for (std::size_t i = 0; i < order.size(); ++i) {
    arranged.source.axes[i] = source.axes[order[i]];
    arranged.target.axes[i] = target.axes[order[i]];
    if (order[i] == problem.axis) {
      side = &lines.inner;
    } else {
      *side *= problem.source.axes[order[i]].size;
    }
  }
  if (problem.column_axis != 0) lines.height = problem.source.axes[problem.column_axis].size;
  lines.may_pair = (lines.is_real() || lines.type != 0) && may_pair_rows(problem, order);
  const bool has_factors = problem.multiplies || problem.kind == FftKind::convolution;
  for (std::size_t i = 1; has_factors && i < order.size(); ++i) arranged.factor_count *= problem.target.axes[i].size;

  std::uint64_t numbers = lines.length * (problem.source.is_complex ? 2 : 1);
  if (problem.source.is_complex != problem.target.is_complex) {
    numbers = lines.length / 2 * 2 + 2;
    FftAxis& real = (problem.source.is_complex ? arranged.target : arranged.source).axes.back();
    // VkFFT leaves the padding of a line alone, so it needs no test. The copy that serves length 1 does not.
    if (real.count == real.size && lines.length > 1) real.count = numbers;
    real.size = numbers;
  }
  arranged.dense_bytes = lines.outer * lines.inner * numbers * (lines.is_double ? 8 : 4);
  return arranged;
}

}  // namespace scoria::detail
