#include "fft/compare.hpp"

#include <algorithm>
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

#include "fft/plain_vkfft.hpp"
#include "harness/cuda.hpp"
#include "harness/host.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

using scoria::Commands;
using Lengths = std::vector<std::size_t>;
using Wide = std::complex<double>;

template <class T>
constexpr double tolerance = sizeof(T) == 8 ? 1e-11 : 5e-5;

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
      require(std::abs(actual - expected(index)) <= tolerance<T> * std::sqrt(problem_.bins()),
              who + " result is wrong");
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
      const double most = tolerance<T> * tolerance<T> * static_cast<double>(problem_.bins());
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
  Context& context_;
  FftProblem problem_;
  scoria::Buffer<Complex> original_;
};

template <class T>
Measurement time_ours(Context& context, const FftProblem& problem, const Data<T>& data,
                      const scoria::FftTuning& tuning = {}) {
  scoria::FftOptions options{.shape = {problem.shape.begin(), problem.shape.end()}, .batch = problem.batch};
  Measurement ours;
  if (problem.is_real) {
    options.signal = scoria::padded_layout(options.shape);
    const scoria::RealFft<T> fft(context.device, options, tuning);
    ours = {data.time([&](Commands& cmd) { fft.forward(cmd, data.buffer.template as<T>()); }), fft.scratch_bytes()};
  } else {
    const scoria::Fft<T> fft(context.device, options, tuning);
    ours = {data.time([&](Commands& cmd) { fft.forward(cmd, data.buffer); }), fft.scratch_bytes()};
  }
  data.check_samples([&](std::size_t index) { return data.bin(index); }, "our");
  return ours;
}

/// Both sides undo our forward transform of the noise, which gives them a spectrum that a real signal has.
template <class T>
Result compare_inverse(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  const scoria::Shape shape(problem.shape.begin(), problem.shape.end());
  const scoria::RealFft<T> fft(context.device,
                               {.shape = shape,
                                .batch = problem.batch,
                                .signal = scoria::padded_layout(shape),
                                .scaling = scoria::Scaling::forward},
                               tuning);
  const HostArray<std::complex<T>> signal = noise<T>(problem.batch * problem.bins(), 0);
  const scoria::Buffer<std::complex<T>> spectrum = context.queue.upload(signal);
  const scoria::Buffer<std::complex<T>> data(context.device, signal.size());
  context.queue.submit([&](Commands& cmd) { fft.forward(cmd, spectrum.template as<T>()); });
  const double time =
      time_on_device(context, {.prepare = [&](Commands& cmd) { cmd.copy(spectrum, data); },
                               .run = [&](Commands& cmd, std::size_t) { fft.inverse(cmd, data.template as<T>()); }});
  HostArray<std::complex<T>> output(signal.size());
  const auto check = [&](const std::string& who) {
    const std::size_t length = problem.shape.back();
    const T* actual = reinterpret_cast<const T*>(output.data());
    const T* expected = reinterpret_cast<const T*>(signal.data());
    require(all_of(2 * signal.size(),
                   [&](std::size_t i) {
                     return i % (length / 2 * 2 + 2) >= length || std::abs(actual[i] - expected[i]) <= tolerance<T>;
                   }),
            who + " result is wrong");
  };
  context.queue.download(data, output);
  check("our");
  Result result{{time, fft.scratch_bytes()}, std::nullopt, "cuFFT"};
  if constexpr (cuda::built) {
    if (!context.has_cuda) return result;
    context.queue.download(spectrum, output);
    result.peer = peers::cufft_transform(problem, output.data(), output.data());
    check("cuFFT's");
  }
  return result;
}

template <class T>
Result compare(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  if (problem.is_inverse) return compare_inverse<T>(context, problem, tuning);
  const Data<T> data(context, problem);
  const Measurement ours = time_ours(context, problem, data, tuning);
  return {ours, data.compare_with([&](auto* out) { return peers::cufft_transform(problem, data.input.data(), out); }),
          "cuFFT"};
}

}  // namespace

std::string name_of(const FftProblem& problem) {
  std::string text = problem.is_inverse ? "c2r" : problem.is_real ? "r2c" : "c2c";
  for (const std::size_t& length : problem.shape) {
    text.append(&length == problem.shape.data() ? "." : "x").append(std::to_string(length));
  }
  return text;
}

Result against_cufft(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  return (problem.is_double ? compare<double> : compare<float>)(context, problem, tuning);
}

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

Result power_spectrogram(Context& context, const StftProblem& problem) {
  const HostArray<float> samples(problem.samples,
                                 [](std::size_t i) { return static_cast<float>(random_unit(i) - 0.5); });
  const auto length = static_cast<double>(problem.length);
  const HostArray<float> hann(problem.length, [&](std::size_t i) {
    return static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * static_cast<double>(i) / length));
  });
  const scoria::Stft<float> stft(context.device, {.length = problem.length, .hop = problem.hop});
  const scoria::Buffer<float> input = context.queue.upload(samples);
  const scoria::Buffer<float> window = context.queue.upload(hann);
  const scoria::Buffer<float> powers(context.device, stft.spectrum_size(samples.size()));
  const double time =
      time_on_device(context, {.run = [&](Commands& cmd, std::size_t) { stft.power(cmd, input, window, powers); }});
  HostArray<float> ours(powers.size());
  context.queue.download(powers, ours);

  const auto agree = [&](double a, double b) { return std::abs(a - b) <= 1e-5 * length; };
  for (const std::size_t frame : {std::size_t{0}, problem.frames() / 2, problem.frames() - 1}) {
    const std::size_t bin = random_bits(frame) % problem.bins();
    const Wide sum = complex_sum(problem.length, [&](std::size_t i) {
      const std::size_t padded = frame * problem.hop + i;
      const std::size_t t = std::max(padded, problem.length / 2) - std::min(padded, problem.length / 2);
      const double sample = samples[std::min(t, 2 * (problem.samples - 1) - t)] * hann[i];
      return sample * std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i * bin) / length);
    });
    require(agree(ours[frame * problem.bins() + bin], std::norm(sum)), "our result is wrong");
  }
  Result result{{time, stft.scratch_bytes()}, std::nullopt, "cuFFT"};
  if constexpr (cuda::built) {
    if (!context.has_cuda) return result;
    const HostArray<float> theirs(ours.size());
    result.peer = peers::cufft_power(problem, samples.data(), hann.data(), theirs.data());
    require(all_of(ours.size(), [&](std::size_t i) { return agree(ours[i], theirs[i]); }),
            "cuFFT's result differs from ours");
  }
  return result;
}

}  // namespace bench
