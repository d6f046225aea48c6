#pragma once

// Sizes, layouts and frequencies, computed on the host.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/fft/options.hpp>

namespace scoria {
namespace detail {

[[nodiscard]] inline std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::size_t length : shape) text += concat(text.empty() ? "" : " x ", length);
  return text;
}

inline void check_shape(const Shape& shape) {
  if (shape.empty() || shape.size() > 4) {
    fail(ErrorKind::invalid_argument, "A transform's shape needs 1 to 4 axes, but has ", shape.size(), ".");
  }
  for (const std::size_t length : shape) {
    if (length == 0) fail(ErrorKind::invalid_argument, "The shape ", shape_text(shape), " has an axis of length 0.");
  }
}

[[nodiscard]] inline std::uint64_t elements_in(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::size_t length : shape) count = checked_multiply(count, length, "The size of a shape");
  return count;
}

[[nodiscard]] inline Shape dense_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (std::size_t i = shape.size(); i-- > 1;) {
    strides[i - 1] = checked_multiply(strides[i], shape[i], "The size of a shape");
  }
  return strides;
}

template <class T>
[[nodiscard]] std::vector<T> rolled(std::vector<T> values, const Shape& shape, bool back) {
  check_shape(shape);
  if (values.size() % elements_in(shape) != 0) {
    fail(ErrorKind::invalid_argument, values.size(), " values are no whole number of arrays of ", shape_text(shape),
         ".");
  }
  const Shape strides = dense_strides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::size_t block = shape[axis] * strides[axis];
    const std::size_t middle = (shape[axis] + (back ? 0 : 1)) / 2 * strides[axis];
    for (T* at = values.data(); at != values.data() + values.size(); at += block)
      std::rotate(at, at + middle, at + block);
  }
  return values;
}

/// The first `bins` of the frequencies of a transform; those from `negative` on are below 0.
[[nodiscard]] inline std::vector<double> frequencies(std::string_view call, std::size_t length, double spacing,
                                                     std::size_t bins, std::size_t negative) {
  check_shape(Shape{length});
  if (length > UINT32_MAX) {
    fail(ErrorKind::invalid_argument, call, ": the length is ", length, "; the limit is ", UINT32_MAX, ".");
  }
  std::vector<double> values;
  try {
    values.resize(bins);
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, call, ": the host has no room for ", bins * sizeof(double), " bytes.");
  }
  const auto n = static_cast<double>(length);
  for (std::size_t i = 0; i < bins; ++i) values[i] = (static_cast<double>(i) - (i < negative ? 0 : n)) / (n * spacing);
  return values;
}

}  // namespace detail

/// The shape of the spectrum of a real signal that is transformed along its last axis.
[[nodiscard]] inline Shape spectrum_shape(Shape shape) {
  detail::check_shape(shape);
  shape.back() = shape.back() / 2 + 1;
  return shape;
}

/// The signal's layout for a real transform in place: each row is padded to the size of its spectrum.
[[nodiscard]] inline FftLayout padded_layout(const Shape& shape) {
  Shape padded = spectrum_shape(shape);
  padded.back() = detail::checked_multiply(padded.back(), 2, "The size of a shape");
  return {detail::dense_strides(padded), detail::elements_in(padded)};
}

/// The smallest length from `length` on that has no prime factor above 7.
[[nodiscard]] inline std::size_t next_fast_length(Length length) {
  if (length > SIZE_MAX / 16) {
    detail::fail(ErrorKind::invalid_argument, "next_fast_length: ", std::size_t{length}, " is above ", SIZE_MAX / 16,
                 ".");
  }
  std::size_t best = 1;
  while (best < length) best *= 2;
  for (std::size_t sevens = 1; sevens < best; sevens *= 7) {
    for (std::size_t fives = sevens; fives < best; fives *= 5) {
      for (std::size_t threes = fives; threes < best; threes *= 3) {
        std::size_t candidate = threes;
        while (candidate < length) candidate *= 2;
        best = (std::min)(best, candidate);
      }
    }
  }
  return best;
}

/// NumPy's `fftfreq`: the frequency of each bin, for samples that are `spacing` apart.
[[nodiscard]] inline std::vector<double> fft_frequencies(Length length, double spacing = 1) {
  return detail::frequencies("fft_frequencies", length, spacing, length, length - length / 2);
}

/// NumPy's `rfftfreq`.
[[nodiscard]] inline std::vector<double> real_fft_frequencies(Length length, double spacing = 1) {
  return detail::frequencies("real_fft_frequencies", length, spacing, length / 2 + 1, length);
}

/// NumPy's `fftshift` on each array of `shape` in `values`. On the device, use FftOptions::centered.
template <class T>
[[nodiscard]] std::vector<T> fft_shift(std::vector<T> values, const Shape& shape) {
  return detail::rolled(std::move(values), shape, false);
}

/// Undoes `fft_shift`.
template <class T>
[[nodiscard]] std::vector<T> inverse_fft_shift(std::vector<T> values, const Shape& shape) {
  return detail::rolled(std::move(values), shape, true);
}

}  // namespace scoria
