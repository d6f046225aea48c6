#include "fft/compare.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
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

/// A problem's input, and what the peer makes of it. The modes of a case share it.
template <class T>
struct Reference {
  explicit Reference(const FftProblem& problem) : input(noise<T>(problem.batch * problem.bins(), 0)) {}

  HostArray<std::complex<T>> input;
  std::optional<HostArray<std::complex<T>>> peers_output;
  std::optional<Measurement> peer;
  std::map<std::size_t, Wide> samples;
};

/// Noise on the host and the device, work on it in place, and checks of what that gives.
template <class T>
class Data {
 public:
  using Complex = std::complex<T>;

  /// `what` tells the work apart from other work on the same problem.
  Data(Context& context, const FftProblem& problem, const std::string& what)
      : Data(context, problem, what, problem.runs()) {}
  Data(Context& context, const FftProblem& problem, const std::string& what, std::size_t runs)
      : context_(context),
        problem_(problem),
        reference_(context.shared(what + key_of(problem), [&] { return Reference<T>(problem); })),
        original_(context.queue.upload(input())) {
    for (std::size_t i = 0; i < runs; ++i) copies_.emplace_back(context.device, original_.size());
  }

  [[nodiscard]] const HostArray<Complex>& input() const { return reference_.input; }
  /// What each run starts from.
  [[nodiscard]] const scoria::Buffer<Complex>& original() const { return original_; }
  /// Where the first run works.
  [[nodiscard]] const scoria::Buffer<Complex>& buffer() const { return copies_.front(); }

  double time(const std::function<void(Commands&, const scoria::Span<Complex>&)>& run) const {
    const auto restore = [&](Commands& cmd) {
      for (const scoria::Buffer<Complex>& copy : copies_) cmd.copy(original_, copy);
    };
    return time_on_device(context_,
                          {restore, [&](Commands& cmd, std::size_t i) { run(cmd, copies_[i]); }, copies_.size()});
  }

  [[nodiscard]] HostArray<Complex> download(const scoria::Buffer<Complex>& from) const {
    HostArray<Complex> values(from.size());
    context_.queue.download(from, values);
    return values;
  }

  /// Compares elements from each quarter of the result with `expected(index)`.
  void check_samples(const std::function<Wide(std::size_t)>& expected, const std::string& who) const {
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t index = input().size() * quarter / 4 + random_bits(quarter) % (input().size() / 4);
      if (!reference_.samples.contains(index)) reference_.samples[index] = expected(index);
      const Wide actual = context_.queue.download(buffer().subspan(index, 1))[0];
      require(std::abs(actual - reference_.samples[index]) <= tolerance<T> * std::sqrt(problem_.bins()),
              who + " result is wrong");
    }
  }

  /// What `peer(output)` gives, now or in an earlier mode. Nothing without CUDA.
  template <class Peer>
  std::optional<Measurement> run_peer(const Peer& peer) const {
    if constexpr (cuda::built) {
      if (context_.has_cuda && !reference_.peer)
        reference_.peer = peer(reference_.peers_output.emplace(input().size()).data());
    }
    return reference_.peer;
  }

  /// The same, and compares all of its result with ours.
  template <class Peer>
  std::optional<Measurement> compare_with(const Peer& peer) const {
    if (!run_peer(peer)) return std::nullopt;
    const HostArray<Complex> ours = download(buffer());
    const HostArray<Complex>& theirs = *reference_.peers_output;
    const double most = tolerance<T> * tolerance<T> * static_cast<double>(problem_.bins());
    require(all_of(ours.size(), [&](std::size_t i) { return std::norm(ours[i] - theirs[i]) <= most; }),
            "cuFFT's result differs from ours");
    return reference_.peer;
  }

  /// One bin of the forward transform, by its definition.
  [[nodiscard]] Wide bin(std::size_t index) const {
    const Lengths& shape = problem_.shape;
    const std::size_t row = problem_.is_real ? shape.back() / 2 + 1 : shape.back();
    const Complex* array = &input()[index - index % problem_.bins()];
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

 private:
  Context& context_;
  FftProblem problem_;
  Reference<T>& reference_;
  scoria::Buffer<Complex> original_;
  /// One for each run that is timed with the others.
  std::vector<scoria::Buffer<Complex>> copies_;
};

/// Both directions of a problem's transform, in place.
template <class T>
struct Plan {
  using Run = std::function<void(Commands&, const scoria::Span<std::complex<T>>&)>;
  Run forward;
  Run inverse;
  std::size_t scratch_bytes;
};

template <class T>
Plan<T> make_plan(const scoria::Device& device, const FftProblem& problem, const scoria::FftTuning& tuning) {
  scoria::FftOptions options{.shape = {problem.shape.begin(), problem.shape.end()}, .batch = problem.batch};
  // What is timed does not scale, as in cuFFT.
  if (problem.is_inverse) options.scaling = scoria::Scaling::forward;
  if (!problem.is_real) {
    const scoria::Fft<T> fft(device, options, tuning);
    return {[fft](Commands& cmd, const auto& data) { fft.forward(cmd, data); }, {}, fft.scratch_bytes()};
  }
  options.signal = scoria::padded_layout(options.shape);
  const scoria::RealFft<T> fft(device, options, tuning);
  return {[fft](Commands& cmd, const auto& data) { fft.forward(cmd, data.template as<T>()); },
          [fft](Commands& cmd, const auto& data) { fft.inverse(cmd, data.template as<T>()); }, fft.scratch_bytes()};
}

/// The one that `compile_transform` kept, if it ran.
template <class T>
Plan<T> plan_of(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  const auto make = [&] { return make_plan<T>(context.device, problem, tuning); };
  return tuning == scoria::FftTuning() ? context.kept(key_of(problem), make) : make();
}

template <class T>
Measurement time_ours(Context& context, const FftProblem& problem, const Data<T>& data,
                      const scoria::FftTuning& tuning = {}) {
  const Plan<T> plan = plan_of<T>(context, problem, tuning);
  const Measurement ours{data.time(plan.forward), plan.scratch_bytes};
  data.check_samples([&](std::size_t index) { return data.bin(index); }, "our");
  return ours;
}

/// Both sides undo our forward transform of the noise, which gives them a spectrum that a real signal has.
template <class T>
Result compare_inverse(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  const Plan<T> plan = plan_of<T>(context, problem, tuning);
  const Data<T> data(context, problem, "transform");
  context.queue.submit([&](Commands& cmd) { plan.forward(cmd, data.original()); });
  const Measurement ours{data.time(plan.inverse), plan.scratch_bytes};
  const auto check = [&](const std::complex<T>* output, const std::string& who) {
    const std::size_t length = problem.shape.back();
    const T* actual = reinterpret_cast<const T*>(output);
    const T* expected = reinterpret_cast<const T*>(data.input().data());
    require(all_of(2 * data.input().size(),
                   [&](std::size_t i) {
                     return std::abs(actual[i] - expected[i]) <= tolerance<T> || i % (length / 2 * 2 + 2) >= length;
                   }),
            who + " result is wrong");
  };
  check(data.download(data.buffer()).data(), "our");
  const auto peer = [&](auto* out) {
    const Measurement theirs = peers::cufft_transform(problem, data.download(data.original()).data(), out);
    check(out, "cuFFT's");
    return theirs;
  };
  return {ours, data.run_peer(peer), "cuFFT"};
}

template <class T>
Result compare(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  if (problem.is_inverse) return compare_inverse<T>(context, problem, tuning);
  const Data<T> data(context, problem, "transform");
  const Measurement ours = time_ours(context, problem, data, tuning);
  return {ours, data.compare_with([&](auto* out) { return peers::cufft_transform(problem, data.input().data(), out); }),
          "cuFFT"};
}

template <class T>
void keep_plan(Context& context, const FftProblem& problem) {
  // Outside the store's lock, so that many are planned at once.
  Plan<T> plan = make_plan<T>(context.device, problem, {});
  context.kept(key_of(problem), [&] { return std::move(plan); });
}

}  // namespace

std::string name_of(const FftProblem& problem) {
  std::string text = problem.is_inverse ? "c2r" : problem.is_real ? "r2c" : "c2c";
  for (const std::size_t& length : problem.shape) {
    text.append(&length == problem.shape.data() ? "." : "x").append(std::to_string(length));
  }
  return text;
}

std::string key_of(const FftProblem& problem) {
  return (problem.is_double ? "double." : "float.") + name_of(problem) + "." + std::to_string(problem.batch);
}

void compile_transform(Context& context, const FftProblem& problem) {
  (problem.is_double ? keep_plan<double> : keep_plan<float>)(context, problem);
}

Result against_cufft(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning) {
  return (problem.is_double ? compare<double> : compare<float>)(context, problem, tuning);
}

Result against_vkfft(Context& context, const FftProblem& problem, const std::string& twin) {
  // VkFFT's plan is bound to one buffer.
  const Data<float> data(context, problem, "transform", 1);
  const Measurement ours =
      context.results.contains(twin) ? context.results[twin].ours : time_ours(context, problem, data);
  const scoria::PhysicalDevice& physical = context.device.physical_device();
  context.queue.wait();
  const PlainVkfft plain({physical.instance_state().handle.get(), physical.handle(), context.device.handle(),
                          context.queue.handle(), context.queue.family()},
                         problem, data.buffer().handle());
  const double time = data.time([&](Commands& cmd, const auto& values) {
    cmd.declare("VkFFT", std::array{scoria::updates(values)}, [&](VkCommandBuffer raw) { plain.forward(raw); });
  });
  data.check_samples([&](std::size_t index) { return data.bin(index); }, "VkFFT's");
  return {ours, Measurement{time, plain.scratch_bytes()}, "VkFFT"};
}

Result convolve(Context& context, const FftProblem& problem) {
  const Data<float> data(context, problem, "convolution");
  const HostArray<std::complex<float>> kernel = noise<float>(problem.bins(), 2);
  const scoria::Convolution<std::complex<float>> convolution(
      context.device, {.shape = {problem.shape.begin(), problem.shape.end()}, .batch = problem.batch});
  scoria::Buffer<std::complex<float>> spectrum;
  context.queue.submit(
      [&](Commands& cmd) { spectrum = convolution.transform_kernel(cmd, context.queue.upload(kernel)); });
  const double time = data.time([&](Commands& cmd, const auto& values) { convolution(cmd, values, spectrum, values); });

  const auto by_definition = [&](std::size_t index) {
    return complex_sum(kernel.size(), [&](std::size_t i) {
      std::size_t at = index - index % kernel.size();
      for (std::size_t axis = problem.shape.size(), stride = 1; axis-- > 0; stride *= problem.shape[axis]) {
        const std::size_t length = problem.shape[axis];
        at += (index / stride % length + length - i / stride % length) % length * stride;
      }
      return Wide(data.input()[at]) * Wide(kernel[i]);
    });
  };
  data.check_samples(by_definition, "our");
  const auto peer = [&](auto* out) { return peers::cufft_convolve(problem, data.input().data(), kernel.data(), out); };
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
