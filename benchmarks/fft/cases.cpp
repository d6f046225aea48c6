#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <mutex>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include <scoria/detail/device/instance_state.hpp>
#include <scoria/fft.hpp>

#include "fft/peers.hpp"
#include "fft/plain_vkfft.hpp"
#include "fft/planning.hpp"
#include "harness/case.hpp"
#include "harness/cuda.hpp"
#include "harness/host.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

using scoria::Commands;
using Lengths = std::vector<std::size_t>;
using Wide = std::complex<double>;

/// Batched to 2^26 points. --quick keeps the number of axes but shortens them.
FftProblem problem_for(const Context& context, Lengths shape, bool is_real, bool is_double) {
  std::size_t points = 1;
  for (std::size_t& length : shape) {
    if (context.quick) length = 16;
    points *= length;
  }
  return {shape, context.size(std::size_t{1} << 26U) / points, is_real, is_double};
}

template <class T>
HostArray<std::complex<T>> noise(std::size_t count, std::uint64_t seed) {
  return {count, [=](std::size_t i) {
            return std::complex<T>(static_cast<T>(random_unit(i, seed) - 0.5),
                                   static_cast<T>(random_unit(i, seed + 1) - 0.5));
          }};
}

template <class Term>
Wide complex_sum(std::size_t count, const Term& term) {
  std::mutex mutex;
  Wide total;
  for_pieces(count, [&](std::size_t first, std::size_t end) {
    Wide sum;
    for (std::size_t i = first; i < end; ++i) sum += term(i);
    const std::lock_guard lock(mutex);
    total += sum;
  });
  return total;
}

/// Noise on the host and the device, work on it in place, and checks of what that gives.
template <class T>
class Data {
 public:
  using Complex = std::complex<T>;

  Data(Context& context, const FftProblem& problem)
      : input(noise<T>(problem.batch * problem.bins(), 0)),
        buffer(context.device, input.size()),
        context_(context),
        problem_(problem),
        original_(context.queue.upload(input)) {}

  double time(const std::function<void(Commands&)>& run) const {
    return time_on_device(context_, {.prepare = [&](Commands& cmd) { cmd.copy(original_, buffer); },
                                     .run = [&](Commands& cmd, std::size_t) { run(cmd); }});
  }

  /// Compares elements from each quarter of the result with `expected(index)`.
  void check_samples(const std::function<Wide(std::size_t)>& expected, const std::string& who) const {
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t index = input.size() * quarter / 4 + random_bits(quarter) % (input.size() / 4);
      const Wide actual = context_.queue.download(buffer.subspan(index, 1))[0];
      require(std::abs(actual - expected(index)) <= tolerance * std::sqrt(problem_.bins()), who + " result is wrong");
    }
  }

  /// Runs `peer(output)` if there is CUDA, and compares all of its result with ours.
  template <class Peer>
  std::optional<Measurement> compare_with(const Peer& peer) const {
    if constexpr (cuda::built) {
      if (!context_.has_cuda) return std::nullopt;
      HostArray<Complex> ours(input.size());
      const HostArray<Complex> theirs(input.size());
      context_.queue.download(buffer, ours);
      const Measurement measurement = peer(theirs.data());
      const double most = tolerance * tolerance * static_cast<double>(problem_.bins());
      require(all_of(ours.size(), [&](std::size_t i) { return std::norm(ours[i] - theirs[i]) <= most; }),
              "cuFFT's result differs from ours");
      return measurement;
    }
    return std::nullopt;
  }

  /// One bin of the forward transform, by its definition.
  [[nodiscard]] Wide bin(std::size_t index) const {
    const Lengths& shape = problem_.shape;
    const std::size_t row = problem_.is_real ? shape.back() / 2 + 1 : shape.back();
    const Complex* array = &input[index - index % problem_.bins()];
    return complex_sum(problem_.bins() / row * shape.back(), [&](std::size_t i) {
      double turns = 0;
      for (std::size_t axis = shape.size(), n = i, k = index; axis-- > 0; n /= shape[axis]) {
        const std::size_t bins = axis + 1 == shape.size() ? row : shape[axis];
        turns += static_cast<double>(n % shape[axis] * (k % bins) % shape[axis]) / static_cast<double>(shape[axis]);
        k /= bins;
      }
      const Complex* line = array + i / shape.back() * row;
      const std::size_t at = i % shape.back();
      const Wide value = problem_.is_real ? Wide(reinterpret_cast<const T*>(line)[at]) : Wide(line[at]);
      return value * std::polar(1.0, -2 * std::numbers::pi * turns);
    });
  }

  HostArray<Complex> input;
  scoria::Buffer<Complex> buffer;

 private:
  static constexpr double tolerance = sizeof(T) == 8 ? 1e-11 : 5e-5;

  Context& context_;
  FftProblem problem_;
  scoria::Buffer<Complex> original_;
};

template <class T>
Measurement time_ours(Context& context, const FftProblem& problem, const Data<T>& data) {
  scoria::FftOptions options{.shape = {problem.shape.begin(), problem.shape.end()}, .batch = problem.batch};
  Measurement ours;
  if (problem.is_real) {
    options.signal = scoria::padded_layout(options.shape);
    const scoria::RealFft<T> fft(context.device, options);
    ours = {data.time([&](Commands& cmd) { fft.forward(cmd, data.buffer.template as<T>()); }), fft.scratch_bytes()};
  } else {
    const scoria::Fft<T> fft(context.device, options);
    ours = {data.time([&](Commands& cmd) { fft.forward(cmd, data.buffer); }), fft.scratch_bytes()};
  }
  data.check_samples([&](std::size_t index) { return data.bin(index); }, "our");
  return ours;
}

template <class T>
Result against_cufft(Context& context, const FftProblem& problem) {
  const Data<T> data(context, problem);
  const Measurement ours = time_ours(context, problem, data);
  return {ours, data.compare_with([&](auto* out) { return peers::cufft_forward(problem, data.input.data(), out); }),
          "cuFFT"};
}

/// Takes our time from the case `twin` if that has run.
Result against_vkfft(Context& context, const FftProblem& problem, const std::string& twin) {
  const Data<float> data(context, problem);
  const Measurement ours =
      context.results.contains(twin) ? context.results[twin].ours : time_ours(context, problem, data);
  const scoria::PhysicalDevice& physical = context.device.physical_device();
  context.queue.wait();
  const PlainVkfft plain({physical.instance_state().handle.get(), physical.handle(), context.device.handle(),
                          context.queue.handle(), context.queue.family()},
                         problem, data.buffer.handle());
  const double time = data.time([&](Commands& cmd) {
    cmd.declare("VkFFT", std::array{scoria::updates(data.buffer)}, [&](VkCommandBuffer raw) { plain.forward(raw); });
  });
  data.check_samples([&](std::size_t index) { return data.bin(index); }, "VkFFT's");
  return {ours, Measurement{time, plain.scratch_bytes()}, "VkFFT"};
}

Result convolve(Context& context, const FftProblem& problem) {
  const Data<float> data(context, problem);
  const HostArray<std::complex<float>> kernel = noise<float>(problem.bins(), 2);
  const scoria::Convolution<std::complex<float>> convolution(
      context.device, {.shape = {problem.shape.begin(), problem.shape.end()}, .batch = problem.batch});
  scoria::Buffer<std::complex<float>> spectrum;
  context.queue.submit(
      [&](Commands& cmd) { spectrum = convolution.transform_kernel(cmd, context.queue.upload(kernel)); });
  const double time = data.time([&](Commands& cmd) { convolution(cmd, data.buffer, spectrum, data.buffer); });

  const auto by_definition = [&](std::size_t index) {
    return complex_sum(kernel.size(), [&](std::size_t i) {
      std::size_t at = index - index % kernel.size();
      for (std::size_t axis = problem.shape.size(), stride = 1; axis-- > 0; stride *= problem.shape[axis]) {
        const std::size_t length = problem.shape[axis];
        at += (index / stride % length + length - i / stride % length) % length * stride;
      }
      return Wide(data.input[at]) * Wide(kernel[i]);
    });
  };
  data.check_samples(by_definition, "our");
  const auto peer = [&](auto* out) { return peers::cufft_convolve(problem, data.input.data(), kernel.data(), out); };
  return {{time, convolution.scratch_bytes()}, data.compare_with(peer), "cuFFT"};
}

struct Transform {
  Lengths shape;
  bool is_real = false;

  [[nodiscard]] std::string name() const {
    std::string text = is_real ? "r2c" : "c2c";
    for (const std::size_t& length : shape)
      text.append(&length == shape.data() ? "." : "x").append(std::to_string(length));
    return text;
  }
};

const std::vector<Transform>& transforms() {
  static const std::vector<Transform> all{
      {{64}},         {{256}},        {{1024}},       {{4096}},          {{8192}},       {{16384}},
      {{65536}},      {{1 << 20}},    {{1 << 24}},    {{1000}},          {{1009}},       {{4099}},
      {{1024, 1024}}, {{4096, 4096}}, {{1080, 1920}}, {{256, 256, 256}}, {{1024}, true}, {{2048, 2048}, true}};
  return all;
}

Result geometric_mean(Context& context) {
  double ours = 0;
  double theirs = 0;
  for (const Transform& transform : transforms()) {
    const std::string name = "fft." + transform.name();
    if (!context.results.contains(name)) {
      context.results[name] =
          against_cufft<float>(context, problem_for(context, transform.shape, transform.is_real, false));
    }
    const Result& result = context.results[name];
    ours += std::log(result.ours.microseconds);
    theirs += result.peer ? std::log(result.peer->microseconds) : 0;
  }
  const auto mean = [](double sum) { return Measurement{std::exp(sum / static_cast<double>(transforms().size()))}; };
  return {mean(ours), context.has_cuda ? std::optional(mean(theirs)) : std::nullopt, "cuFFT"};
}

const Topic fft_topic([] {
  for (const Transform& t : transforms()) {
    add_case("fft." + t.name(),
             [t](Context& c) { return against_cufft<float>(c, problem_for(c, t.shape, t.is_real, false)); });
  }
  add_case("fft.mean", geometric_mean);
  add_case("fft.convolve.4096", [](Context& c) { return convolve(c, problem_for(c, {4096}, false, false)); });
  add_case("fft.convolve.1024x1024", [](Context& c) {
    return convolve(c, problem_for(c, {1024, 1024}, false, false));
  });
  add_case("fft.plan_cached", plan_cached);
  for (const Transform& t : transforms()) {
    add_case("fft.vkfft." + t.name(), [t](Context& c) {
      return against_vkfft(c, problem_for(c, t.shape, t.is_real, false), "fft." + t.name());
    });
  }
  for (const Transform& t :
       std::vector<Transform>{{{1024}}, {{65536}}, {{1009}}, {{1024, 1024}}, {{256, 256, 256}}, {{1024}, true}}) {
    add_case("fft.double." + t.name(),
             [t](Context& c) { return against_cufft<double>(c, problem_for(c, t.shape, t.is_real, true)); });
  }
});

}  // namespace
}  // namespace bench
