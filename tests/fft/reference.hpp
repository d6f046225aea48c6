#pragma once

// What NumPy and SciPy would compute, in long double: transforms by FFTW, convolutions by their definition.

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/fft/options.hpp>

namespace scoria::test {

using Value = std::complex<long double>;

enum class Family { complex, real, dct, dst };

/// A dense batch; the first axis counts its arrays.
struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<Value> values;
};

/// Multiples of 1/1024 between -1 and 1, which every precision holds exactly.
Tensor random_tensor(std::size_t batch, const Shape& shape, bool is_complex, std::uint32_t seed);

/// Ignores the layouts.
Tensor reference_transform(Tensor tensor, Family family, int type, const FftOptions& options, bool inverse);

Tensor reference_convolution(const Tensor& signal, const Tensor& kernel, const ConvolutionOptions& options);

/// Relative, in the 2-norm. Infinite if the lengths differ or a value is not a number.
double relative_error(const std::vector<Value>& actual, const std::vector<Value>& expected);

/// The position of element `index` of a dense array on each axis.
std::vector<std::size_t> position_of(std::size_t index, const std::vector<std::size_t>& shape);

template <class T>
T narrow(Value value) {
  if constexpr (requires(T z) { z.imag(); }) {
    return {narrow<typename T::value_type>(value.real()), narrow<typename T::value_type>(value.imag())};
  } else {
    return T(static_cast<std::conditional_t<sizeof(T) == 8, double, float>>(value.real()));
  }
}

template <class T>
Value widen(T value) {
  if constexpr (requires { value.imag(); }) {
    return {static_cast<long double>(value.real()), static_cast<long double>(value.imag())};
  } else {
    return static_cast<long double>(value);
  }
}

template <class T>
std::vector<T> narrow_all(const std::vector<Value>& values) {
  std::vector<T> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = narrow<T>(values[i]);
  return result;
}

template <class T>
std::vector<Value> widen_all(const std::vector<T>& values) {
  std::vector<Value> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = widen(values[i]);
  return result;
}

using Complex = std::complex<float>;
using Complexes = std::vector<Complex>;
using Floats = std::vector<float>;

/// Whether the two differ by no more than a transform in `float` may.
template <class T>
bool is_near(const std::vector<T>& actual, const std::vector<Value>& expected) {
  return relative_error(widen_all(actual), expected) < 2e-6;
}

}  // namespace scoria::test
