#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/fft/helpers.hpp>

namespace scoria::detail {

/// A weight on the element at one end of an axis.
enum class FftEdge : std::uint32_t { none, root_two, root_half, real_part };

struct FftAxis {
  /// As the transform sees it.
  std::uint64_t size = 1;
  std::uint64_t stride = 1;
  /// Only `count` positions from `first` are in memory. The others read as zero and are not written.
  std::uint64_t count = size;
  std::uint64_t first = 0;
  /// Position p is kept at (p + roll) % size.
  std::uint64_t roll = 0;
  FftEdge first_edge = FftEdge::none;
  FftEdge last_edge = FftEdge::none;
  bool is_batch = false;
  /// Of the batch: each call says how many of its positions exist.
  bool is_counted = false;
  /// Its stride in the position that a callback is told. 0 without a callback.
  std::uint64_t index_stride = 0;

  [[nodiscard]] bool is_plain() const noexcept {
    return count == size && roll == 0 && first_edge == FftEdge::none && last_edge == FftEdge::none && !is_counted &&
           index_stride == 0;
  }
  friend bool operator==(const FftAxis&, const FftAxis&) = default;
};

/// Numbers in a buffer. The first axis is the batch.
struct FftArray {
  std::uint32_t number_bytes = 4;
  bool is_complex = true;
  std::vector<FftAxis> axes = {};

  [[nodiscard]] std::uint32_t element_bytes() const noexcept { return number_bytes * (is_complex ? 2 : 1); }

  /// The elements from the first to the last, gaps included.
  [[nodiscard]] std::uint64_t extent() const {
    std::uint64_t elements = 1;
    for (const FftAxis& axis : axes) {
      elements =
          checked_add(elements, checked_multiply(axis.count - 1, axis.stride, "A layout's size"), "A layout's size");
    }
    return elements;
  }
  [[nodiscard]] std::uint64_t bytes() const { return checked_multiply(extent(), element_bytes(), "A layout's size"); }

  /// False only if each axis steps over all those of smaller stride.
  [[nodiscard]] bool may_overlap() const noexcept {
    for (const FftAxis& axis : axes) {
      std::uint64_t covered = 0;
      for (const FftAxis& other : axes) {
        if (&other != &axis && other.stride <= axis.stride) covered += (other.count - 1) * other.stride;
      }
      if (axis.count > 1 && covered >= axis.stride) return true;
    }
    return false;
  }

  [[nodiscard]] FftArray with_batch(std::uint64_t batch) const {
    FftArray piece = *this;
    piece.axes[0].size = piece.axes[0].count = batch;
    return piece;
  }

  [[nodiscard]] FftArray counted() const {
    FftArray array = *this;
    for (FftAxis& axis : array.axes) axis.is_counted = axis.is_batch;
    return array;
  }

  /// As a callback needs it. The batch must be the first axis still.
  [[nodiscard]] FftArray numbered() const {
    FftArray array = counted();
    std::uint64_t stride = 1;
    for (std::size_t i = axes.size(); --i > 0; stride *= axes[i].count) array.axes[i].index_stride = stride;
    return array;
  }
};

/// Checks a user's shape and layout.
[[nodiscard]] inline FftArray make_array(std::uint32_t number_bytes, bool is_complex, const Shape& shape,
                                         std::size_t batch, const FftLayout& layout = {}) {
  check_shape(shape);
  if (batch == 0) fail(ErrorKind::invalid_argument, "A transform's batch is 0; it must be at least 1.");
  const Shape strides = layout.strides.empty() ? dense_strides(shape) : layout.strides;
  if (strides.size() != shape.size()) {
    fail(ErrorKind::invalid_argument, "The shape ", shape_text(shape), " needs ", shape.size(), " strides, but ",
         strides.size(), " were given.");
  }
  FftArray array{number_bytes, is_complex, {FftAxis{batch, layout.distance}}};
  array.axes[0].is_batch = true;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (strides[i] == 0) fail(ErrorKind::invalid_argument, "The stride of axis ", i, " is 0; it must be at least 1.");
    array.axes.push_back({shape[i], strides[i]});
    const std::uint64_t reach = checked_multiply(shape[i], strides[i], "A layout's size");
    if (layout.distance == 0) array.axes[0].stride = (std::max)(array.axes[0].stride, reach);
  }
  static_cast<void>(array.bytes());
  return array;
}

}  // namespace scoria::detail
