// What a call may add to its plan, a smaller batch and the arguments of callbacks, and the Stft that is made of them.

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <complex>
#include <cstdint>
#include <string_view>
#include <vector>

#include <scoria/fft.hpp>

#include "fft/reference.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

TEST_CASE("A call transforms only its own batch") {
  struct Case {
    Shape shape;
    FftGenerator generator;
    std::uint32_t range_bytes;
    /// Of a call on 39 arrays.
    std::uint64_t dispatches;
  };
  // In pieces of 14, 14 and 12; in three passes with the output as their work space; along two axes.
  const Case given =
      GENERATE(Case{{16}, FftGenerator::stockham, 1024, 3}, Case{{1024}, FftGenerator::vkfft, 1 << 20, 3},
               Case{{6, 4}, FftGenerator::vkfft, 1 << 20, 2});
  const Shape& shape = given.shape;
  CAPTURE(detail::shape_text(shape));
  FakeDriver fake(FakeDevice{.limits = [&](VkPhysicalDeviceLimits& limits) {
    limits.maxStorageBufferRange = given.range_bytes;
    limits.maxComputeSharedMemorySize = 2048;
  }});
  const Gpu gpu(fake);
  const FftOptions options{.shape = shape, .batch = 40};
  const RealFft<float> fft(gpu.device, options, {given.generator});
  const std::size_t bins = fft.spectrum_size() / 40;
  for (const std::size_t batch : {0U, 1U, 17U, 39U}) {
    CAPTURE(batch);
    const Tensor signal = random_tensor(std::max<std::size_t>(batch, 1), shape, false, 1);
    const auto spectrum = gpu.queue.upload(Complexes(fft.spectrum_size(), 7));
    const auto samples = gpu.queue.upload(narrow_all<float>(signal.values));
    const std::uint64_t before = fake.calls("vkCmdDispatch");
    gpu.queue.submit([&](Commands& cmd) {
      fft.forward(cmd, samples, spectrum.subspan(0, batch * bins), {.batch = batch});
      CHECK(refuses([&] { fft.forward(cmd, samples, spectrum, {.batch = 41}); }, ErrorKind::invalid_argument,
                    {"41", "40"}));
    });
    CHECK(gpu.queue.download(spectrum.subspan(batch * bins)) == Complexes((40 - batch) * bins, 7));
    if (batch == 39) CHECK(fake.calls("vkCmdDispatch") - before == given.dispatches);
    if (batch == 0) continue;
    CHECK(is_near(gpu.queue.download(spectrum.subspan(0, batch * bins)),
                  reference_transform(signal, Family::real, 0, options, false).values));
  }
}

TEST_CASE("A smaller batch leaves interleaved arrays alone") {
  const Gpu gpu;
  const FftLayout interleaved{.strides = {4}, .distance = 1};
  const Fft<float> fft(gpu.device, {.shape = {2}, .batch = 4, .signal = interleaved, .spectrum = interleaved});
  const auto data = gpu.queue.upload(Complexes{1, 2, 3, 4, 10, 20, 30, 40});
  gpu.queue.submit([&](Commands& cmd) { fft.forward(cmd, data, data, {.batch = 2}); });
  CHECK(is_near(gpu.queue.download(data), {11, 22, 3, 4, -9, -18, 30, 40}));
}

TEST_CASE("Callbacks take the place of the input and the output") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const FftGenerator generator = GENERATE(FftGenerator::stockham, FftGenerator::vkfft);
  const FftOptions options{.shape = {3, 10}, .batch = 2};
  const RealFft<float> levels(gpu.device, options,
                              {.parameters = "int16_t pcm[], float x[], float gain, inout float power[]",
                               .load = "value = gain * int(pcm[index]) * x[i];\r\n",
                               .store = "power[index] += value.x * value.x + value.y * value.y;  // once",
                               .reads_input = false,
                               .writes_output = false},
                              {}, {generator});
  Tensor signal = random_tensor(2, options.shape, false, 1);
  const Floats window = narrow_all<float>(random_tensor(1, options.shape, false, 2).values);
  std::vector<std::int16_t> pcm;
  for (Value& value : signal.values) {
    pcm.push_back(static_cast<std::int16_t>(1024 * value.real()));
    value *= window[(pcm.size() - 1) % 30] * 512.0L;
  }
  std::vector<Value> expected = reference_transform(signal, Family::real, 0, options, false).values;
  for (Value& value : expected) value = std::norm(value);
  const Buffer<float> power(gpu.device, levels.spectrum_size());
  gpu.queue.submit([&](Commands& cmd) {
    cmd.fill(power, 0.0F);
    levels.forward(cmd, {}, {}, {.arguments = {gpu.queue.upload(pcm), gpu.queue.upload(window), 0.5, power}});
  });
  CHECK(is_near(gpu.queue.download(power), expected));
  // Scoria's own generator does a whole plane at once.
  CHECK(fake.calls("vkCmdDispatch") == (generator == FftGenerator::stockham ? 1 : 2));
}

TEST_CASE("Callbacks see positions, whatever the layout") {
  const Gpu gpu;
  // The inverse shifts array a by a, with a ramp on a spectrum that is centred and has gaps.
  const Fft<double> fft(
      gpu.device,
      {.shape = {4}, .batch = 2, .spectrum = {.strides = {2}}, .centered = true, .planning = Planning::measure},
      {.store = "value += dvec2(0, index);"},
      {.parameters = "dvec2 turn",
       .load = "for (uint n = 0; n < array * (i + 2); ++n) value = multiply(value, turn);"});
  using Wide = std::complex<double>;
  const auto data = gpu.queue.upload(std::vector<Wide>{1, 0, 0, 0, 2, 0, 0, 0});
  const auto spectrum = gpu.queue.upload(std::vector<Wide>(15));
  gpu.queue.submit([&](Commands& cmd) {
    fft.forward(cmd, data, spectrum);
    fft.inverse(cmd, gpu.queue.upload(std::vector<Wide>(15, 1)), data, {.arguments = {Wide(0, -1)}});
  });
  CHECK(is_near(gpu.queue.download(spectrum),
                {{1, 0}, 0, {1, 1}, 0, {1, 2}, 0, {1, 3}, 0, {2, 4}, 0, {2, 5}, 0, {2, 6}, 0, {2, 7}}));
  CHECK(is_near(gpu.queue.download(data), {1, 0, 0, 0, 0, 1, 0, 0}));
}

TEST_CASE("Cosine transforms and convolutions take callbacks") {
  const Gpu gpu;
  const Dct<float> dct(gpu.device, TrigType::ii, {.shape = {4}}, {.load = "value += i;", .store = "value = -value;"});
  const Convolution<float> convolve(gpu.device, {.shape = {3}, .kernel_shape = {2}, .mode = ConvolutionMode::full},
                                    {.load = "value = i + 1;", .store = "value += 10 * i;", .reads_input = false});
  const auto data = gpu.queue.upload(Floats{1, 0, -1, -2});
  const Buffer<float> output(gpu.device, 4);
  gpu.queue.submit([&](Commands& cmd) {
    dct.forward(cmd, data);
    convolve(cmd, {}, convolve.transform_kernel(cmd, gpu.queue.upload(Floats{1, 1})), output);
  });
  CHECK(is_near(gpu.queue.download(data), {-8, 0, 0, 0}));
  CHECK(is_near(gpu.queue.download(output), {1, 13, 25, 33}));
}

TEST_CASE("Faulty callbacks and arguments are refused by name") {
  FakeDriver fake;
  const Gpu gpu(fake);
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  const auto unplanned = [&](const FftCallbacks& callbacks, ErrorKind kind, std::string_view words) {
    return refuses([&] { Fft<float>(gpu.device, {.shape = {1}}, callbacks); }, kind, {words});
  };
  CHECK(unplanned({.store = "value *= 2;\nvalue *= gain;"}, ErrorKind::shader, "store:2"));
  CHECK(unplanned({.parameters = "float a, float"}, invalid, "parameter 2"));
  CHECK(unplanned({.parameters = "vec3 a[]"}, invalid, "vec3"));
  CHECK(unplanned({.parameters = "out float a"}, invalid, "must be a buffer"));
  CHECK(unplanned({.parameters = "dvec4 a, vec4 b"}, invalid, "48 bytes"));
  CHECK(unplanned({.writes_output = false}, invalid, "store callback"));

  const Fft<float> fft(gpu.device, {.shape = {1}},
                       {.parameters = "out vec2 copy[], uint n", .store = "copy[n] = value;", .writes_output = false});
  const Buffer<Complex> data(gpu.device, 1);
  const Buffer<Complex> copy(gpu.device, 2);
  gpu.queue.submit([&](Commands& cmd) {
    const auto unrecorded = [&](const std::vector<Argument>& arguments, std::string_view words) {
      return refuses([&] { fft.forward(cmd, data, {}, {.arguments = arguments}); }, invalid, {words});
    };
    CHECK(unrecorded({copy}, "2 parameters"));
    CHECK(unrecorded({1, 1}, "must be a span"));
    CHECK(unrecorded({copy, 0.5}, "without loss"));
    CHECK(unrecorded({copy.as<float>(), 0}, "holds vec2"));
    CHECK(unrecorded({Span<const Complex>(copy), 0}, "const"));
    CHECK(unrecorded({copy.as<float>().subspan(1, 2).as<Complex>(), 0}, "multiple of 8"));
    CHECK(unrecorded({data, 0}, "overlaps the input"));
    CHECK(refuses([&] { fft.forward(cmd, data); }, invalid, {"must be {}"}));
  });
  CHECK(fake.calls("vkCmdDispatch") == 0);
}

/// torch.stft's frames of one channel after another, from samples that are not interleaved.
Tensor windowed_frames(const Tensor& samples, const Floats& window, const StftOptions& options) {
  const std::size_t count = samples.shape[1];
  const std::size_t pad = options.center ? options.length / 2 : 0;
  Tensor frames{{0, options.length}, {}};
  for (const Value* channel = samples.values.data(); channel != &samples.values.back() + 1; channel += count) {
    std::vector<Value> padded(channel, channel + count);
    for (std::size_t k = 1; k <= pad; ++k) {
      const std::array<Value, 4> before{channel[k], 0, channel[0], channel[count - k]};
      const std::array<Value, 4> after{channel[count - 1 - k], 0, channel[count - 1], channel[k - 1]};
      padded.insert(padded.begin(), before.at(static_cast<std::size_t>(options.padding)));
      padded.push_back(after.at(static_cast<std::size_t>(options.padding)));
    }
    for (std::size_t start = 0; start + options.length <= padded.size(); start += options.hop, ++frames.shape[0]) {
      for (std::size_t i = 0, w = 0 - (options.length - window.size()) / 2; i < options.length; ++i, ++w) {
        frames.values.push_back(w < window.size() ? padded[start + i] * Value(window[w]) : 0);
      }
    }
  }
  return frames;
}

std::vector<Value> reference_stft(const Tensor& samples, const Floats& window, const StftOptions& options) {
  return reference_transform(
             windowed_frames(samples, window, options), Family::real, 0,
             {.shape = {options.length}, .scaling = options.normalized ? Scaling::ortho : Scaling::backward}, false)
      .values;
}

/// Between 0.5 and 1.5.
Floats random_window(std::size_t length) {
  Floats window = narrow_all<float>(random_tensor(1, {length}, false, 2).values);
  for (float& weight : window) weight = 1 + weight / 2;
  return window;
}

TEST_CASE("Stft frames as torch does, and its inverse gives the samples back") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const StftOptions options =
      GENERATE(StftOptions{.length = 400, .hop = 160},
               StftOptions{.length = 9, .hop = 2, .channels = 3, .padding = StftPadding::circular, .normalized = true});
  const Stft<float> stft(gpu.device, options);
  const Floats weights = random_window(options.length - 3);
  const auto window = gpu.queue.upload(weights);
  for (const std::size_t count : {201U, 1000U}) {
    CAPTURE(std::size_t{options.length}, count);
    const Tensor signal = random_tensor(options.channels, {count}, false, 1);
    const auto samples = gpu.queue.upload(narrow_all<float>(signal.values));
    const Buffer<Complex> spectrum(gpu.device, stft.spectrum_size(samples.size()));
    const Buffer<float> back(gpu.device, samples.size());
    const Buffer<std::byte> scratch(gpu.device, stft.inverse_scratch_bytes(spectrum.size()));
    gpu.queue.submit([&](Commands& cmd) {
      stft.forward(cmd, samples, window, spectrum);
      stft.inverse(cmd, spectrum, window, back, {.scratch = count == 201 ? scratch.span() : Span<std::byte>()});
    });
    CHECK(is_near(gpu.queue.download(spectrum), reference_stft(signal, weights, options)));
    CHECK(is_near(gpu.queue.download(back), signal.values));
  }
}

TEST_CASE("Stft gives the powers of interleaved integers in one dispatch") {
  FakeDriver fake;
  const Gpu gpu(fake);
  StftOptions options = GENERATE(StftOptions{.padding = StftPadding::constant},
                                 StftOptions{.padding = StftPadding::replicate}, StftOptions{.center = false});
  options.length = 8;
  options.hop = options.center ? 3 : 11;
  options.channels = 2;
  options.interleaved = true;
  const Stft<double> stft(gpu.device, options);
  Tensor signal = random_tensor(2, {30}, false, 1);
  std::vector<std::int16_t> pcm(60);
  for (std::size_t i = 0; i < 60; ++i)
    pcm[i % 30 * 2 + i / 30] = static_cast<std::int16_t>(16384 * signal.values[i].real());
  const Floats weights = random_window(8);
  std::vector<Value> expected = reference_stft(signal, weights, options);
  for (Value& value : expected) value = std::norm(value) / 4;
  const Buffer<double> powers(gpu.device, stft.spectrum_size(60));
  gpu.queue.submit([&](Commands& cmd) {
    stft.power(cmd, gpu.queue.upload(pcm), gpu.queue.upload(narrow_all<double>(widen_all(weights))), powers);
  });
  CHECK(is_near(gpu.queue.download(powers), expected));
  CHECK(fake.calls("vkCmdDispatch") == 1);
}

TEST_CASE("Stft is right beyond the frames that it plans for", "[.soak]") {
  const Gpu gpu;
  const StftOptions options{.length = 8192, .hop = 64, .channels = 2};
  const Stft<float> stft(gpu.device, options);
  stft.prepare();
  const Tensor signal = random_tensor(2, {20000}, false, 1);
  const Floats weights = random_window(8192);
  const auto window = gpu.queue.upload(weights);
  const auto samples = gpu.queue.upload(narrow_all<float>(signal.values));
  const Buffer<Complex> spectrum(gpu.device, stft.spectrum_size(samples.size()));
  const Buffer<float> back(gpu.device, samples.size());
  gpu.queue.submit([&](Commands& cmd) {
    stft.forward(cmd, samples, window, spectrum);
    stft.inverse(cmd, spectrum, window, back);
  });
  CHECK(is_near(gpu.queue.download(spectrum), reference_stft(signal, weights, options)));
  CHECK(is_near(gpu.queue.download(back), signal.values));
}

TEST_CASE("An Stft whose frames take Bluestein's passes is planned for fewer of them") {
  const Gpu gpu;
  const Stft<float> stft(gpu.device, {.length = 107, .hop = 50}, {.tile_bytes = 1024});
  CHECK(stft.scratch_bytes() > 0);
  CHECK(stft.scratch_bytes() <= 3 * sizeof(Complex) << 22U);
}

TEST_CASE("Stft refuses what it cannot do") {
  FakeDriver fake;
  const Gpu gpu(fake);
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  CHECK(refuses([&] { Stft<float>(gpu.device, {}); }, invalid, {"length is 0"}));
  const Stft<float> stft(gpu.device, {.length = 8, .hop = 6, .channels = 2});
  CHECK(stft.frame_count(24) == 3);
  CHECK(refuses([&] { static_cast<void>(stft.frame_count(8)); }, invalid, {"4 samples", "at least 5"}));
  CHECK(refuses([&] { static_cast<void>(stft.frame_count(25)); }, invalid, {"2 channels"}));
  CHECK(refuses([&] { static_cast<void>(stft.spectrum_size(SIZE_MAX - 1)); }, invalid, {"limit"}));
  const Buffer<float> samples(gpu.device, 24);
  const Buffer<float> window(gpu.device, 9);
  const Buffer<Complex> spectrum(gpu.device, 30);
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { stft.forward(cmd, samples, window, spectrum); }, invalid, {"window has 9"}));
    CHECK(
        refuses([&] { stft.forward(cmd, samples, window.subspan(1), spectrum.subspan(1)); }, invalid, {"at least 30"}));
    CHECK(refuses([&] { stft.power(cmd, samples, window.subspan(1), samples); }, invalid, {"overlaps"}));
    CHECK(refuses([&] { stft.inverse(cmd, spectrum, window.subspan(4), samples); }, invalid, {"hop of 6", "gaps"}));
    CHECK(
        refuses([&] { stft.inverse(cmd, spectrum.subspan(1), window.subspan(1), samples); }, invalid, {"10 for each"}));
  });
  CHECK(fake.calls("vkCmdDispatch") == 0);
}

}  // namespace
