#pragma once

// Each transform as a list of tasks, one axis at a time. Nothing here depends on a device.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/detail/fft/task.hpp>

namespace scoria::detail {

enum class FftPlace { source, target, scratch };

struct FftStage {
  FftTask task;
  FftPlace from = FftPlace::source;
  FftPlace to = FftPlace::target;
  FftScaling scaling = {};
};

struct FftRoute {
  FftArray source;
  FftArray target;
  /// Whether the source and the target may start at the same address.
  bool works_in_place = false;
  std::vector<FftStage> stages = {};
  /// What the next stage reads.
  FftArray current = source;

  /// Appends a stage that reads what the one before wrote.
  FftStage& add(FftKind kind, std::size_t axis, FftPlace to, const FftArray& array, const FftScaling& scaling) {
    const FftPlace from = stages.empty() ? FftPlace::source : stages.back().to;
    stages.push_back({{kind, 0, axis, current, array}, from, to, scaling});
    current = array;
    return stages.back();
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

/// A route without stages between a signal and its spectrum. It works in place if their lines start together
/// and stay apart.
[[nodiscard]] inline FftRoute begin_route(const FftArray& signal, const FftArray& spectrum, bool inverse,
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

inline void add_complex_stage(FftRoute& route, const FftOptions& options, bool inverse, std::size_t axis, FftPlace to,
                              const FftArray& array) {
  const std::uint64_t length = array.axes[axis].size;
  FftTask& task =
      route.add(FftKind::complex, axis, to, array, {axis_scale(options.scaling, inverse, length), inverse, inverse})
          .task;
  if (options.centered) (inverse ? task.source : task.target).axes[axis].roll = length / 2;
}

[[nodiscard]] inline FftRoute complex_route(const FftOptions& options, std::uint32_t number_bytes, bool inverse) {
  const std::vector<std::size_t> axes = chosen_axes(options);
  FftRoute route = begin_route(make_array(number_bytes, true, options.shape, options.batch, options.signal),
                               make_array(number_bytes, true, options.shape, options.batch, options.spectrum), inverse);
  for (const std::size_t axis : axes) {
    const bool is_needed = route.target.axes[axis].size > 1 || (route.stages.empty() && axis == axes.back());
    if (is_needed) add_complex_stage(route, options, inverse, axis, FftPlace::target, route.target);
  }
  return route;
}

/// As NumPy does, this ignores the imaginary parts that a real signal cannot have.
inline FftStage& add_stage_to_real(FftRoute& route, std::size_t axis, double scale) {
  FftStage& stage = route.add(FftKind::complex_to_real, axis, FftPlace::target, route.target, {scale});
  FftAxis& bins = stage.task.source.axes[axis];
  bins.first_edge = FftEdge::real_part;
  if (route.target.axes[axis].size % 2 == 0) bins.last_edge = FftEdge::real_part;
  return stage;
}

[[nodiscard]] inline FftRoute real_route(const FftOptions& options, std::uint32_t number_bytes, bool inverse) {
  const std::vector<std::size_t> axes = chosen_axes(options);
  const std::size_t halved = axes.front();
  Shape bins = options.shape;
  bins[halved - 1] = bins[halved - 1] / 2 + 1;
  FftRoute route = begin_route(make_array(number_bytes, false, options.shape, options.batch, options.signal),
                               make_array(number_bytes, true, bins, options.batch, options.spectrum), inverse, halved);
  const double scale = axis_scale(options.scaling, inverse, options.shape[halved - 1]);
  if (!inverse) route.add(FftKind::real_to_complex, halved, FftPlace::target, route.target, {scale});
  // The inverse has no room in its target and must leave its source alone.
  const FftArray between = inverse ? make_array((std::max)(number_bytes, 4U), true, bins, options.batch) : route.target;
  for (const std::size_t axis : axes) {
    if (axis == halved || between.axes[axis].size == 1) continue;
    add_complex_stage(route, options, inverse, axis, inverse ? FftPlace::scratch : FftPlace::target, between);
  }
  if (inverse) add_stage_to_real(route, halved, scale);
  return route;
}

/// The weights on the ends of an axis that make its cosine or sine transform orthogonal.
inline void orthogonalize(FftTask& task) {
  FftAxis& source = task.source.axes[task.axis];
  FftAxis& target = task.target.axes[task.axis];
  const bool is_cosine = task.kind == FftKind::dct;
  if (task.type == 1 && is_cosine) {
    source.first_edge = source.last_edge = FftEdge::root_two;
    target.first_edge = target.last_edge = FftEdge::root_half;
  }
  if (task.type == 2) (is_cosine ? target.first_edge : target.last_edge) = FftEdge::root_half;
  if (task.type == 3) (is_cosine ? source.first_edge : source.last_edge) = FftEdge::root_two;
}

[[nodiscard]] inline FftRoute trig_route(FftKind kind, TrigType given, const FftOptions& options,
                                         std::uint32_t number_bytes, bool inverse) {
  auto type = static_cast<std::uint32_t>(given);
  if (type < 1 || type > 4)
    fail(ErrorKind::invalid_argument, "There is no transform of type ", type, ", only I to IV.");
  if (options.centered) {
    fail(ErrorKind::invalid_argument, "A cosine or sine transform has no negative frequencies: leave `centered` off.");
  }
  if (inverse && (type == 2 || type == 3)) type = 5 - type;
  const std::vector<std::size_t> axes = chosen_axes(options);
  FftRoute route =
      begin_route(make_array(number_bytes, false, options.shape, options.batch, options.signal),
                  make_array(number_bytes, false, options.shape, options.batch, options.spectrum), inverse);
  for (const std::size_t axis : axes) {
    const std::uint64_t length = route.target.axes[axis].size;
    const std::uint64_t period = 2 * (type > 1 ? length : kind == FftKind::dct ? length - 1 : length + 1);
    if (period == 0)
      fail(ErrorKind::invalid_argument, "A DCT of type I needs a length of 2 or more on axis ", axis - 1, ".");
    // Length 1 is a copy, with the transform's one coefficient as its scale.
    const double gain = length > 1 || type == 3 ? 1 : type == 4 ? std::sqrt(2.0) : 2;
    FftTask& task =
        route.add(kind, axis, FftPlace::target, route.target, {gain * axis_scale(options.scaling, inverse, period)})
            .task;
    task.type = type;
    if (options.scaling == Scaling::ortho) orthogonalize(task);
  }
  return route;
}

}  // namespace scoria::detail
