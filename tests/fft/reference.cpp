#include "fft/reference.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>

namespace {

using namespace scoria;
using namespace scoria::test;
using Line = std::vector<Value>;

std::size_t product(const std::vector<std::size_t>& shape, std::size_t first = 0) {
  return std::accumulate(shape.begin() + static_cast<std::ptrdiff_t>(first), shape.end(), std::size_t{1},
                         std::multiplies());
}

/// Replaces each line along `axis`, which then has `length` elements.
void map_lines(Tensor& tensor, std::size_t axis, std::size_t length, const std::function<void(Line&)>& change) {
  const std::size_t before = tensor.shape[axis];
  const std::size_t inner = product(tensor.shape, axis + 1);
  tensor.shape[axis] = length;
  std::vector<Value> result(product(tensor.shape));
  for (std::size_t n = 0; n < result.size() / length; ++n) {
    Line line(before);
    for (std::size_t i = 0; i < before; ++i) line[i] = tensor.values[(n / inner * before + i) * inner + n % inner];
    change(line);
    for (std::size_t i = 0; i < length; ++i) result[(n / inner * length + i) * inner + n % inner] = line[i];
  }
  tensor.values = std::move(result);
}

/// FFTW's planner is for one thread at a time.
std::shared_ptr<fftwl_plan_s> locked_plan(const std::function<fftwl_plan()>& make) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return {make(), [](fftwl_plan plan) {
            const std::lock_guard again(mutex);
            fftwl_destroy_plan(plan);
          }};
}

long double divisor(Scaling scaling, bool inverse, std::size_t length) {
  const auto n = static_cast<long double>(length);
  if (scaling == Scaling::ortho) return std::sqrt(n);
  return (scaling == Scaling::backward && inverse) || (scaling == Scaling::forward && !inverse) ? n : 1;
}

void fourier(Tensor& tensor, std::size_t axis, bool halved, const FftOptions& options, bool inverse) {
  const std::size_t n = options.shape[axis - 1];
  Line work(n);
  auto* data = reinterpret_cast<fftwl_complex*>(work.data());
  const auto plan = locked_plan([&] {
    return fftwl_plan_dft_1d(static_cast<int>(n), data, data, inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
  });
  const std::size_t shift = options.centered && !halved ? n / 2 : 0;
  const long double by = divisor(options.scaling, inverse, n);
  map_lines(tensor, axis, halved && !inverse ? n / 2 + 1 : n, [&](Line& line) {
    for (std::size_t i = 0; i < n; ++i) {
      work[i] = i < line.size() ? line[inverse ? (i + shift) % n : i] : std::conj(line[n - i]);
    }
    fftwl_execute(plan.get());
    line.resize(n);
    for (std::size_t i = 0; i < n; ++i) {
      line[inverse ? i : (i + shift) % n] = (halved && inverse ? work[i].real() : work[i]) / by;
    }
  });
}

void trigonometric(Tensor& tensor, std::size_t axis, bool cosine, int type, Scaling scaling, bool inverse) {
  constexpr std::array kinds{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                             FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  if (inverse) type = std::array{0, 1, 3, 2, 4}.at(static_cast<std::size_t>(type));
  const std::size_t n = tensor.shape[axis];
  std::vector<long double> work(n);
  const auto kind = kinds.at(static_cast<std::size_t>(cosine ? type - 1 : type + 3));
  const auto plan = locked_plan(
      [&] { return fftwl_plan_r2r_1d(static_cast<int>(n), work.data(), work.data(), kind, FFTW_ESTIMATE); });
  const long double by = divisor(scaling, inverse, 2 * (type != 1 ? n : cosine ? n - 1 : n + 1));
  const auto weigh_ends = [&](int type_with_one_end, long double weight) {
    if (scaling != Scaling::ortho) return;
    if (cosine && (type == 1 || type == type_with_one_end)) work.front() *= weight;
    if (type == (cosine ? 1 : type_with_one_end)) work.back() *= weight;
  };
  map_lines(tensor, axis, n, [&](Line& line) {
    for (std::size_t i = 0; i < n; ++i) work[i] = line[i].real();
    weigh_ends(3, std::sqrt(2.0L));
    fftwl_execute(plan.get());
    weigh_ends(2, std::sqrt(0.5L));
    for (std::size_t i = 0; i < n; ++i) line[i] = work[i] / by;
  });
}

/// Where the product of signal position `s` and kernel position `k` lands in the output, perhaps outside it.
std::size_t landing(const ConvolutionOptions& options, std::size_t s, std::size_t n, std::size_t k, std::size_t m) {
  if (options.mode == ConvolutionMode::circular) return (options.correlate ? s + n - k : s + k) % n;
  const std::size_t full = s + (options.correlate ? m - 1 - k : k);
  return full - (options.mode == ConvolutionMode::full   ? 0
                 : options.mode == ConvolutionMode::same ? (m - 1) / 2
                                                         : std::min(m, n) - 1);
}

}  // namespace

std::vector<std::size_t> scoria::test::position_of(std::size_t index, const std::vector<std::size_t>& shape) {
  std::vector<std::size_t> position(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) position[axis] = index % shape[axis];
  return position;
}

Tensor scoria::test::random_tensor(std::size_t batch, const Shape& shape, bool is_complex, std::uint32_t seed) {
  Tensor tensor{{batch}, {}};
  tensor.shape.insert(tensor.shape.end(), shape.begin(), shape.end());
  std::mt19937 random(seed);
  const auto next = [&] { return static_cast<long double>(random() % 2049) / 1024 - 1; };
  tensor.values.resize(product(tensor.shape));
  for (Value& value : tensor.values) value = {next(), is_complex ? next() : 0};
  return tensor;
}

Tensor scoria::test::reference_transform(Tensor tensor, Family family, int type, const FftOptions& options,
                                         bool inverse) {
  const std::size_t rank = options.shape.size();
  std::vector<std::size_t> axes(options.axes.empty() ? rank : 0);
  std::iota(axes.begin(), axes.end(), 1);
  for (const int axis : options.axes) axes.push_back(static_cast<std::size_t>(axis) + (axis < 0 ? rank : 0) + 1);
  const std::size_t halved = family == Family::real ? axes.back() : 0;
  if (!inverse) std::reverse(axes.begin(), axes.end());
  for (const std::size_t axis : axes) {
    if (family == Family::dct || family == Family::dst) {
      trigonometric(tensor, axis, family == Family::dct, type, options.scaling, inverse);
    } else {
      fourier(tensor, axis, axis == halved, options, inverse);
    }
  }
  return tensor;
}

Tensor scoria::test::reference_convolution(const Tensor& signal, const Tensor& kernel,
                                           const ConvolutionOptions& options) {
  Tensor result{signal.shape, {}};
  for (std::size_t axis = 1; axis < signal.shape.size(); ++axis) {
    if (options.mode == ConvolutionMode::full) result.shape[axis] += kernel.shape[axis] - 1;
    if (options.mode == ConvolutionMode::valid) {
      result.shape[axis] =
          std::max(signal.shape[axis], kernel.shape[axis]) - std::min(signal.shape[axis], kernel.shape[axis]) + 1;
    }
  }
  result.values.resize(product(result.shape));
  for (std::size_t j = 0; j < kernel.values.size(); ++j) {
    const std::vector<std::size_t> k = position_of(j, kernel.shape);
    const Value weight = options.correlate ? std::conj(kernel.values[j]) : kernel.values[j];
    for (std::size_t i = 0; i < signal.values.size(); ++i) {
      const std::vector<std::size_t> s = position_of(i, signal.shape);
      std::size_t at = s[0];
      bool inside = true;
      for (std::size_t axis = 1; axis < s.size(); ++axis) {
        const std::size_t position = landing(options, s[axis], signal.shape[axis], k[axis], kernel.shape[axis]);
        inside = inside && position < result.shape[axis];
        at = at * result.shape[axis] + position;
      }
      if (inside) result.values[at] += signal.values[i] * weight;
    }
  }
  return result;
}

double scoria::test::relative_error(const std::vector<Value>& actual, const std::vector<Value>& expected) {
  if (actual.size() != expected.size()) return std::numeric_limits<double>::infinity();
  long double difference = 0;
  long double norm = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    difference += std::norm(actual[i] - expected[i]);
    norm += std::norm(expected[i]);
  }
  return std::isnan(difference) ? std::numeric_limits<double>::infinity()
                                : static_cast<double>(std::sqrt(difference / norm));
}
