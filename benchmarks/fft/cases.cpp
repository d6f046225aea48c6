#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fft/compare.hpp"
#include "fft/planning.hpp"

namespace bench {
namespace {

using Lengths = std::vector<std::size_t>;

/// Batched to 2^26 points. --quick keeps the number of axes but shortens them.
FftProblem problem_for(const Context& context, Lengths shape, bool is_real, bool is_double) {
  std::size_t points = 1;
  for (std::size_t& length : shape) {
    if (context.quick) length = 16;
    points *= length;
  }
  return {shape, context.size(std::size_t{1} << 26U) / points, is_real, is_double};
}

struct Transform {
  Lengths shape;
  bool is_real = false;

  [[nodiscard]] std::string name() const { return name_of({shape, 1, is_real}); }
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
      context.results[name] = against_cufft(context, problem_for(context, transform.shape, transform.is_real, false));
    }
    const Result& result = context.results[name];
    ours += std::log(result.ours.microseconds);
    theirs += result.peer ? std::log(result.peer->microseconds) : 0;
  }
  const auto mean = [](double sum) { return Measurement{std::exp(sum / static_cast<double>(transforms().size()))}; };
  return {mean(ours), context.has_cuda ? std::optional(mean(theirs)) : std::nullopt, "cuFFT"};
}

void add_transform(const Transform& t, bool is_double = false) {
  const auto problem = [=](const Context& c) { return problem_for(c, t.shape, t.is_real, is_double); };
  add_case({.name = (is_double ? "fft.double." : "fft.") + t.name(),
            .run = [=](Context& c) { return against_cufft(c, problem(c)); },
            .compile = [=](Context& c) { compile_transform(c, problem(c)); }});
}

const Topic fft_topic([] {
  for (const Transform& t : transforms()) add_transform(t);
  add_case("fft.mean", geometric_mean);
  add_case("fft.convolve.4096", [](Context& c) { return convolve(c, problem_for(c, {4096}, false, false)); });
  add_case("fft.convolve.1024x1024", [](Context& c) {
    return convolve(c, problem_for(c, {1024, 1024}, false, false));
  });
  for (const Transform& t : std::vector<Transform>{{{12288}}, {{16384}, true}, {{65536}, true}}) add_transform(t);
  add_case("fft.single.1048576", [](Context& c) { return against_cufft(c, {{c.size(1 << 20)}}); });
  add_case("stft.power.400", [](Context& c) { return power_spectrogram(c, {c.size(1 << 24), 400, 160}); });
  add_case("stft.power.2048", [](Context& c) { return power_spectrogram(c, {c.size(1 << 24), 2048, 512}); });
  add_case("fft.plan_cached", plan_cached);
  add_case("fft.plan.prime", plan_prime);
  for (const Transform& t : std::vector<Transform>{
           {{1000}}, {{12288}}, {{1080, 1920}}, {{1000}, true}, {{1024}, true}, {{16384}, true}, {{65536}, true}}) {
    for (const scoria::FftGenerator generator : {scoria::FftGenerator::stockham, scoria::FftGenerator::vkfft}) {
      add_sweep("fft." + t.name() + (generator == scoria::FftGenerator::vkfft ? ".vkfft" : ".stockham"),
                [=](Context& c) { return against_cufft(c, problem_for(c, t.shape, t.is_real, false), {generator}); });
    }
  }
  for (const Transform& t : transforms()) {
    add_case("fft.vkfft." + t.name(), [t](Context& c) {
      return against_vkfft(c, problem_for(c, t.shape, t.is_real, false), "fft." + t.name());
    });
  }
  for (const Transform& t :
       std::vector<Transform>{{{1024}}, {{65536}}, {{1009}}, {{1024, 1024}}, {{256, 256, 256}}, {{1024}, true}}) {
    add_transform(t, true);
  }
});

}  // namespace
}  // namespace bench
