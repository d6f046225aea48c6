#pragma once

// The row-column decomposition: each transform as a list of transforms along one axis. Nothing here depends on a
// device.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/detail/fft/axis.hpp>

namespace scoria::detail {

enum class FftBuffer { source, target, scratch };

struct AxisTransform {
  AxisProblem problem;
  FftBuffer from = FftBuffer::source;
  FftBuffer to = FftBuffer::target;
  FftScaling scaling = {};
};

struct Decomposition {
  FftArray source;
  FftArray target;
  /// Whether the source and the target may start at the same address.
  bool works_in_place = false;
  std::vector<AxisTransform> transforms = {};
  /// What the next transform reads.
  FftArray current = source;

  /// Appends a transform that reads what the one before wrote.
  AxisTransform& add(FftKind kind, std::size_t axis, FftBuffer to, const FftArray& array, const FftScaling& scaling) {
    const FftBuffer from = transforms.empty() ? FftBuffer::source : transforms.back().to;
    transforms.push_back({{kind, 0, axis, current, array}, from, to, scaling});
    current = array;
    return transforms.back();
  }
};

/// The chosen axes as indices into FftArray::axes, the last one listed first.
[[nodiscard]] inline std::vector<std::size_t> chosen_axes(const FftOptions& options) {
  check_shape(options.shape);
  const auto rank = static_cast<int>(options.shape.size());
  std::vector<std::size_t> axes;
  for (std::size_t i = options.shape.size(); options.axes.empty() && i > 0; --i) axes.push_back(i);
  for (const int axis : options.axes) {
    if (axis < -rank || axis >= rank) {
      fail(ErrorKind::invalid_argument, "The shape ", shape_text(options.shape), " has no axis ", axis, ".");
    }
    const auto index = static_cast<std::size_t>((axis + rank) % rank) + 1;
    if (std::find(axes.begin(), axes.end(), index) != axes.end()) {
      fail(ErrorKind::invalid_argument, "Axis ", index - 1, " is listed twice.");
    }
    axes.insert(axes.begin(), index);
  }
  return axes;
}

[[nodiscard]] inline double axis_scale(Scaling scaling, bool inverse, std::uint64_t length) {
  if (scaling == Scaling::ortho) return 1 / std::sqrt(static_cast<double>(length));
  return scaling == (inverse ? Scaling::backward : Scaling::forward) ? 1 / static_cast<double>(length) : 1;
}

/// A decomposition without transforms between a signal and its spectrum. It works in place if their lines start
/// together and stay apart.
[[nodiscard]] inline Decomposition begin_decomposition(const FftArray& signal, const FftArray& spectrum, bool inverse,
                                                       std::size_t halved_axis = SIZE_MAX) {
  bool together = !signal.may_overlap() && !spectrum.may_overlap();
  for (std::size_t i = 0; i < signal.axes.size(); ++i) {
    const FftAxis& a = signal.axes[i];
    const FftAxis& b = spectrum.axes[i];
    const bool matches = i == halved_axis ? a.stride == 1 && b.stride == 1
                                          : a.stride * signal.element_bytes() == b.stride * spectrum.element_bytes();
    together = together && (a.size == 1 || matches);
  }
  return {inverse ? spectrum : signal, inverse ? signal : spectrum, together};
}

inline void add_complex_axis(Decomposition& decomposition, const FftOptions& options, bool inverse, std::size_t axis,
                             FftBuffer to, const FftArray& array) {
  const std::uint64_t length = array.axes[axis].size;
  AxisProblem& problem =
      decomposition
          .add(FftKind::complex, axis, to, array, {axis_scale(options.scaling, inverse, length), inverse, inverse})
          .problem;
  if (options.centered) (inverse ? problem.source : problem.target).axes[axis].roll = length / 2;
}

[[nodiscard]] inline Decomposition decompose_complex(const FftOptions& options, std::uint32_t number_bytes,
                                                     bool inverse) {
  const std::vector<std::size_t> axes = chosen_axes(options);
  Decomposition decomposition =
      begin_decomposition(make_array(number_bytes, true, options.shape, options.batch, options.signal),
                          make_array(number_bytes, true, options.shape, options.batch, options.spectrum), inverse);
  for (const std::size_t axis : axes) {
    const bool is_needed =
        decomposition.target.axes[axis].size > 1 || (decomposition.transforms.empty() && axis == axes.back());
    if (is_needed) add_complex_axis(decomposition, options, inverse, axis, FftBuffer::target, decomposition.target);
  }
  return decomposition;
}

/// As NumPy does, this ignores the imaginary parts that a real signal cannot have.
inline AxisTransform& add_axis_to_real(Decomposition& decomposition, std::size_t axis, double scale) {
  AxisTransform& transform =
      decomposition.add(FftKind::complex_to_real, axis, FftBuffer::target, decomposition.target, {scale});
  FftAxis& bins = transform.problem.source.axes[axis];
  bins.first_edge = FftEdge::real_part;
  if (decomposition.target.axes[axis].size % 2 == 0) bins.last_edge = FftEdge::real_part;
  return transform;
}

/// For the other axes of an inverse real transform. Where that costs little, its rows are padded with zeros to whole
/// sectors of 32 bytes: a write to part of a sector that is not in the cache makes the device read it first.
[[nodiscard]] inline FftArray inverse_work_array(const FftOptions& options, Shape bins, std::size_t halved,
                                                 std::uint32_t number_bytes) {
  number_bytes = (std::max)(number_bytes, 4U);
  const bool has_room = make_array(number_bytes, true, bins, 1).bytes() <= largest_fft_bytes / 2;
  const std::size_t padded = round_up(std::size_t{bins.back()}, 16 / number_bytes);
  if (has_room && halved == bins.size() && padded - bins.back() <= bins.back() / 8) bins.back() = padded;
  return make_array(number_bytes, true, bins, options.batch);
}

[[nodiscard]] inline Decomposition decompose_real(const FftOptions& options, std::uint32_t number_bytes, bool inverse) {
  std::vector<std::size_t> axes = chosen_axes(options);
  const std::size_t halved = axes.front();
  Shape bins = options.shape;
  bins[halved - 1] = bins[halved - 1] / 2 + 1;
  Decomposition decomposition =
      begin_decomposition(make_array(number_bytes, false, options.shape, options.batch, options.signal),
                          make_array(number_bytes, true, bins, options.batch, options.spectrum), inverse, halved);
  const double scale = axis_scale(options.scaling, inverse, options.shape[halved - 1]);
  if (!inverse) decomposition.add(FftKind::real_to_complex, halved, FftBuffer::target, decomposition.target, {scale});
  // The inverse has no room in its target and must leave its source alone.
  const FftArray between = inverse ? inverse_work_array(options, bins, halved, number_bytes) : decomposition.target;
  decomposition.current.axes[halved].size = between.axes[halved].size;
  // The axis next to the halved one is done next to it, so that the two may become one pass.
  if (inverse) std::reverse(axes.begin(), axes.end());
  for (const std::size_t axis : axes) {
    if (axis == halved || between.axes[axis].size == 1) continue;
    add_complex_axis(decomposition, options, inverse, axis, inverse ? FftBuffer::scratch : FftBuffer::target, between);
  }
  decomposition.current.axes[halved].size = decomposition.current.axes[halved].count = bins[halved - 1];
  if (inverse) add_axis_to_real(decomposition, halved, scale);
  return decomposition;
}

/// The weights on the ends of an axis that make its cosine or sine transform orthogonal.
inline void orthogonalize(AxisProblem& problem) {
  FftAxis& source = problem.source.axes[problem.axis];
  FftAxis& target = problem.target.axes[problem.axis];
  const bool is_cosine = problem.kind == FftKind::dct;
  if (problem.type == 1 && is_cosine) {
    source.first_edge = source.last_edge = FftEdge::root_two;
    target.first_edge = target.last_edge = FftEdge::root_half;
  }
  if (problem.type == 2) (is_cosine ? target.first_edge : target.last_edge) = FftEdge::root_half;
  if (problem.type == 3) (is_cosine ? source.first_edge : source.last_edge) = FftEdge::root_two;
}

[[nodiscard]] inline Decomposition decompose_trig(FftKind kind, TrigType given, const FftOptions& options,
                                                  std::uint32_t number_bytes, bool inverse) {
  auto type = static_cast<std::uint32_t>(given);
  if (type < 1 || type > 4)
    fail(ErrorKind::invalid_argument, "There is no transform of type ", type, ", only I to IV.");
  if (options.centered) {
    fail(ErrorKind::invalid_argument, "A cosine or sine transform has no negative frequencies: leave `centered` off.");
  }
  if (inverse && (type == 2 || type == 3)) type = 5 - type;
  const std::vector<std::size_t> axes = chosen_axes(options);
  Decomposition decomposition =
      begin_decomposition(make_array(number_bytes, false, options.shape, options.batch, options.signal),
                          make_array(number_bytes, false, options.shape, options.batch, options.spectrum), inverse);
  for (const std::size_t axis : axes) {
    const std::uint64_t length = decomposition.target.axes[axis].size;
    const std::uint64_t period = 2 * (type > 1 ? length : kind == FftKind::dct ? length - 1 : length + 1);
    if (period == 0)
      fail(ErrorKind::invalid_argument, "A DCT of type I needs a length of 2 or more on axis ", axis - 1, ".");
    // Length 1 is a copy, with the transform's one coefficient as its scale.
    const double gain = length > 1 || type == 3 ? 1 : type == 4 ? std::sqrt(2.0) : 2;
    AxisProblem& problem = decomposition
                               .add(kind, axis, FftBuffer::target, decomposition.target,
                                    {gain * axis_scale(options.scaling, inverse, period)})
                               .problem;
    problem.type = type;
    if (options.scaling == Scaling::ortho) orthogonalize(problem);
  }
  return decomposition;
}

}  // namespace scoria::detail
