#include "fft/problem.hpp"

#include <algorithm>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <thread>

#include <scoria/fft.hpp>

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::concat;
using Bytes = std::vector<std::byte>;
using Record = std::function<void(Commands&, const Span<std::byte>&, const Span<std::byte>&)>;

/// A tensor in a buffer, between guards, at an offset that no binding would take.
struct Stored {
  static constexpr std::size_t guard_bytes = 1040;

  Stored(const std::vector<std::size_t>& shape, const FftLayout& layout, std::size_t bytes, bool is_complex)
      : number_bytes(bytes), parts(is_complex ? 2 : 1) {
    std::vector<std::size_t> strides(shape.size(), 1);
    std::size_t count = shape[0];
    std::size_t distance = 1;
    for (std::size_t axis = shape.size(); axis-- > 1;) {
      strides[axis] = layout.strides.empty() ? distance : std::size_t{layout.strides[axis - 1]};
      distance = std::max(distance, strides[axis] * shape[axis]);
      count *= shape[axis];
    }
    strides[0] = layout.distance != 0 ? std::size_t{layout.distance} : distance;
    for (std::size_t i = 0; i < count; ++i) {
      std::size_t at = 0;
      for (std::size_t axis = shape.size(), rest = i; axis-- > 0; rest /= shape[axis])
        at += rest % shape[axis] * strides[axis];
      offsets.push_back(guard_bytes + at * parts * number_bytes);
    }
  }

  [[nodiscard]] std::size_t size() const { return offsets.back() + parts * number_bytes - guard_bytes; }

  template <class T>
  void put_as(Bytes& memory, const std::vector<Value>& values) const {
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const auto value = narrow<std::complex<T>>(values[i]);
      std::memcpy(&memory[offsets[i]], &value, parts * sizeof(T));
    }
  }
  template <class T>
  [[nodiscard]] std::vector<Value> get_as(const Bytes& memory) const {
    std::vector<Value> values;
    for (const std::size_t offset : offsets) {
      std::complex<T> value{};
      std::memcpy(static_cast<void*>(&value), &memory[offset], parts * sizeof(T));
      values.push_back(widen(value));
    }
    return values;
  }
  void put(Bytes& memory, const std::vector<Value>& values) const {
    if (number_bytes == 2) return put_as<half>(memory, values);
    number_bytes == 4 ? put_as<float>(memory, values) : put_as<double>(memory, values);
  }
  [[nodiscard]] std::vector<Value> get(const Bytes& memory) const {
    return number_bytes == 2   ? get_as<half>(memory)
           : number_bytes == 4 ? get_as<float>(memory)
                               : get_as<double>(memory);
  }

  std::size_t number_bytes;
  std::size_t parts;
  std::vector<std::size_t> offsets;
};

/// Every other byte is 0xFF, so a read outside the layout gives NaN.
std::vector<Value> run(const Queue& queue, const Record& record, const Tensor& input, const Stored& from,
                       const Stored& to, bool in_place) {
  Bytes source(std::max(from.size(), to.size()) + 2 * Stored::guard_bytes, std::byte{0xFF});
  Bytes target = source;
  from.put(source, input.values);
  if (in_place) target = source;
  const Buffer<std::byte> a = queue.upload(source);
  const Buffer<std::byte> b = queue.upload(target);
  queue.submit([&](Commands& cmd) {
    record(cmd, (in_place ? b : a).subspan(Stored::guard_bytes, from.size()),
           b.subspan(Stored::guard_bytes, to.size()));
  });
  if (queue.download(a) != source) throw std::runtime_error("the input changed");
  const Bytes result = queue.download(b);
  for (const std::size_t offset : to.offsets) std::memcpy(&target[offset], &result[offset], to.parts * to.number_bytes);
  if (result != target) throw std::runtime_error("bytes outside the output changed");
  return to.get(result);
}

template <class Signal, class Spectrum>
std::array<Record, 2> directions(const detail::Transform<Signal, Spectrum>&, const auto& plan) {
  return {[plan](Commands& cmd, const Span<std::byte>& in, const Span<std::byte>& out) {
            plan.forward(cmd, in.as<Signal>(), out.as<Spectrum>());
          },
          [plan](Commands& cmd, const Span<std::byte>& in, const Span<std::byte>& out) {
            plan.inverse(cmd, in.as<Spectrum>(), out.as<Signal>());
          }};
}

template <class T>
std::array<Record, 2> plan_in(const Device& device, const Problem& problem) {
  const auto both = [](const auto& plan) { return directions(plan, plan); };
  if (problem.family == Family::complex) return both(Fft<T>(device, problem.options, problem.tuning));
  if (problem.family == Family::real) return both(RealFft<T>(device, problem.options, problem.tuning));
  const auto type = static_cast<TrigType>(problem.type);
  return problem.family == Family::dct ? both(Dct<T>(device, type, problem.options, problem.tuning))
                                       : both(Dst<T>(device, type, problem.options, problem.tuning));
}

double error_of(const Queue& queue, const Problem& problem) {
  const FftOptions& options = problem.options;
  const std::size_t bytes = problem.number_bytes;
  const auto plan = (bytes == 2   ? plan_in<half>
                     : bytes == 4 ? plan_in<float>
                                  : plan_in<double>)(queue.device(), problem);
  const bool complex_signal = problem.family == Family::complex;
  const bool complex_spectrum = complex_signal || problem.family == Family::real;

  const Tensor samples = random_tensor(options.batch, options.shape, complex_signal, 1);
  const Tensor transformed = reference_transform(samples, problem.family, problem.type, options, false);
  const Stored signal(samples.shape, options.signal, bytes, complex_signal);
  const Stored spectrum(transformed.shape, options.spectrum, bytes, complex_spectrum);
  const Tensor bins =
      random_tensor(options.batch, Shape(transformed.shape.begin() + 1, transformed.shape.end()), complex_spectrum, 2);
  return std::max(relative_error(run(queue, plan[0], samples, signal, spectrum, problem.in_place), transformed.values),
                  relative_error(run(queue, plan[1], bins, spectrum, signal, problem.in_place),
                                 reference_transform(bins, problem.family, problem.type, options, true).values));
}

template <class T>
Record plan_convolution(const Queue& queue, const ConvolutionProblem& problem, const Tensor& kernel) {
  const Buffer<T> taps = queue.upload(narrow_all<T>(kernel.values));
  return [plan = Convolution<T>(queue.device(), problem.options, problem.tuning), taps = taps.span()](
             Commands& cmd, const Span<std::byte>& in, const Span<std::byte>& out) {
    plan(cmd, in.as<T>(), plan.transform_kernel(cmd, taps), out.as<T>());
  };
}

double error_of(const Queue& queue, const ConvolutionProblem& problem) {
  constexpr std::array planners{plan_convolution<half>,   plan_convolution<std::complex<half>>,
                                plan_convolution<float>,  plan_convolution<std::complex<float>>,
                                plan_convolution<double>, plan_convolution<std::complex<double>>};
  const ConvolutionOptions& options = problem.options;
  const Tensor signal = random_tensor(options.batch, options.shape, problem.is_complex, 1);
  const Tensor kernel = random_tensor(1, options.kernel_shape, problem.is_complex, 2);
  const Tensor expected = reference_convolution(signal, kernel, options);
  const Record plan = planners.at(problem.number_bytes / 4 * 2 + (problem.is_complex ? 1 : 0))(queue, problem, kernel);
  return relative_error(run(queue, plan, signal, Stored(signal.shape, {}, problem.number_bytes, problem.is_complex),
                            Stored(expected.shape, {}, problem.number_bytes, problem.is_complex), problem.in_place),
                        expected.values);
}

std::string describe(const Problem& problem) {
  const FftOptions& options = problem.options;
  const auto layout = [](const FftLayout& l) {
    return concat(detail::shape_text(l.strides), "/", std::size_t{l.distance});
  };
  std::string axes;
  for (const int axis : options.axes) axes += concat(" ", axis);
  return concat(std::array{"complex", "real", "dct", "dst"}.at(static_cast<std::size_t>(problem.family)), " type ",
                problem.type, ", ", detail::shape_text(options.shape), ", axes", axes, ", layouts ",
                layout(options.signal), " and ", layout(options.spectrum), ", scaling ",
                static_cast<int>(options.scaling), options.centered ? ", centered" : "");
}

std::string describe(const ConvolutionProblem& problem) {
  const ConvolutionOptions& options = problem.options;
  return concat(problem.is_complex ? "complex " : "real ", options.correlate ? "correlation " : "convolution ",
                detail::shape_text(options.shape), " with ", detail::shape_text(options.kernel_shape), ", mode ",
                static_cast<int>(options.mode));
}

/// Planning takes most of the time, so it runs on many threads.
template <class AnyProblem>
std::vector<double> check_in_parallel(const Queue& queue, const std::vector<AnyProblem>& problems) {
  std::vector<double> errors(problems.size());
  std::vector<std::string> failures(problems.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::thread> threads(std::clamp(std::thread::hardware_concurrency(), 8U, 16U));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t i = next++; i < problems.size(); i = next++) try {
          errors[i] = error_of(queue, problems[i]);
        } catch (const std::exception& error) {
          failures[i] = error.what();
        }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const AnyProblem& problem = problems[i];
    INFO(concat(describe(problem), ", batch ", std::size_t{problem.options.batch}, ", ", problem.number_bytes, " bytes",
                problem.in_place ? ", in place" : "", ", generator ", static_cast<int>(problem.tuning.generator)));
    INFO(failures[i]);
    CHECK(failures[i].empty());
    CHECK(errors[i] < (problem.number_bytes == 2 ? 1e-3 : problem.number_bytes == 4 ? 2e-6 : 4e-15));
  }
  return errors;
}

}  // namespace

std::vector<double> scoria::test::check_all(const Queue& queue, const std::vector<Problem>& problems) {
  return check_in_parallel(queue, problems);
}

std::vector<double> scoria::test::check_all(const Queue& queue, const std::vector<ConvolutionProblem>& problems) {
  return check_in_parallel(queue, problems);
}
