#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <complex>
#include <filesystem>
#include <functional>
#include <memory>
#include <numbers>
#include <set>
#include <string>
#include <vector>

#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/fft/axis_plan.hpp>
#include <scoria/fft.hpp>
#include <scoria/sort/tuning.hpp>

#include "fft/problem.hpp"
#include "support/gpu.hpp"
#include "support/guarded.hpp"
#include "support/memory_limits.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

template <class T>
bool near(const std::vector<T>& actual, const std::vector<T>& expected) {
  return is_near(actual, widen_all(expected));
}

TEST_CASE("One plan serves many buffers, lists and replays") {
  FakeDriver fake(FakeOptions{.slow = true});
  const Gpu gpu(fake);
  std::vector<Fft<float>> plans;
  for (int i = 0; i < 20; ++i) plans.push_back({gpu.device, {.shape = {4}}});  // NOLINT(performance-*): they must move
  const Fft<float>& fft = plans.front();
  const Complexes spectrum{10, {-2, 2}, -2, {-2, -2}};

  const auto a = gpu.queue.upload(Complexes{1, 2, 3, 4});
  const auto b = gpu.queue.upload(Complexes{1, 0, 0, 0});
  gpu.queue.submit([&](Commands& cmd) {
    fft.forward(cmd, a);
    fft.forward(cmd, b);
  });
  CHECK(near(gpu.queue.download(a), spectrum));
  CHECK(near(gpu.queue.download(b), Complexes(4, 1)));

  const CommandList back_a = gpu.queue.record([&](Commands& cmd) { fft.inverse(cmd, a); });
  const CommandList back_b = gpu.queue.record([&](Commands& cmd) { fft.inverse(cmd, b); });
  for (const CommandList* list : {&back_a, &back_b, &back_b}) gpu.queue.submit(*list);
  CHECK(near(gpu.queue.download(a), Complexes{1, 2, 3, 4}));
  CHECK(near(gpu.queue.download(b), Complexes(4, 0.25F)));

  for (std::size_t i = 1; i <= 100; ++i) {
    const auto k = static_cast<float>(i);
    const auto data = gpu.queue.upload(Complexes{k, 0, 0, 0});
    gpu.queue.submit([&](Commands& cmd) { plans[i % 20].forward(cmd, data); });
    CHECK(near(gpu.queue.download(data), Complexes(4, k)));
  }

  // A span of complex numbers need only be aligned to a float, and a plan may die before its work has run.
  const Guarded<float> odd(gpu.queue, {1, 0, 2, 0, 3, 0, 4, 0});
  gpu.queue.submit([&](Commands& cmd) {
    fft.forward(cmd, odd.span().as<Complex>());
    plans.clear();
  });
  CHECK(near(odd.download(), Floats{10, 0, -2, 2, -2, 0, -2, -2}));
}

TEST_CASE("Real transforms take exact sizes and leave their input alone") {
  const Gpu gpu;
  const RealFft<float> rows(gpu.device, {.shape = {8}, .batch = 3});
  REQUIRE((rows.signal_size() == 24 && rows.spectrum_size() == 15));
  Floats samples;
  for (const float value : {1.0F, 2.0F, 3.0F}) samples.insert(samples.end(), 8, value);
  const Buffer<Complex> bins(gpu.device, 15);
  gpu.queue.submit([&](Commands& cmd) { rows.forward(cmd, gpu.queue.upload(samples), bins); });
  CHECK(near(gpu.queue.download(bins), Complexes{8, 0, 0, 0, 0, 16, 0, 0, 0, 0, 24, 0, 0, 0, 0}));

  const RealFft<float> square(gpu.device, {.shape = {2, 2}});
  const Buffer<float> back(gpu.device, 4);
  gpu.queue.submit([&](Commands& cmd) {
    square.forward(cmd, gpu.queue.upload(Floats{0, 1, 2, 3}), bins);
    square.inverse(cmd, bins, back);
  });
  CHECK(near(gpu.queue.download(bins.subspan(0, 4)), Complexes{6, -2, -4, 0}));
  CHECK(near(gpu.queue.download(back), Floats{0, 1, 2, 3}));
}

TEST_CASE("Frames that overlap can be read but not written") {
  const Gpu gpu;
  const RealFft<float> frames(gpu.device, {.shape = {4}, .batch = 3, .signal = {.distance = 1}});
  const auto samples = gpu.queue.upload(Floats{1, 2, 3, 4, 0, 0});
  const Buffer<Complex> bins(gpu.device, frames.spectrum_size());
  gpu.queue.submit([&](Commands& cmd) {
    frames.forward(cmd, samples, bins);
    CHECK(refuses([&] { frames.inverse(cmd, bins, samples); }, ErrorKind::invalid_argument, {"overlap"}));
    // In place, each row's last bin would be read after the next row has replaced it.
    const RealFft<float> rows(gpu.device, {.shape = {4}, .batch = 3, .spectrum = {.distance = 2}});
    CHECK(
        refuses([&] { rows.inverse(cmd, bins, bins.as<float>()); }, ErrorKind::invalid_argument, {"overlaps itself"}));
  });
  CHECK(near(gpu.queue.download(bins), Complexes{10, {-2, 2}, -2, 9, {-2, -3}, 3, 7, {3, -4}, -1}));
}

TEST_CASE("An inverse real transform ignores the imaginary parts that no real signal has") {
  const Gpu gpu;
  const RealFft<float> fft(gpu.device, {.shape = {4}});
  const auto bins = gpu.queue.upload(Complexes{{10, NAN}, {-2, 2}, {-2, INFINITY}});
  const Buffer<float> samples(gpu.device, 4);
  gpu.queue.submit([&](Commands& cmd) { fft.inverse(cmd, bins, samples); });
  CHECK(near(gpu.queue.download(samples), Floats{1, 2, 3, 4}));
}

TEST_CASE("A real output at an odd element never holds complex numbers between two steps") {
  struct Readers : Observer {
    void begin_command(Commands& /*cmd*/, const CommandInfo& command) override {
      for (const BufferAccess& use : command.accesses) {
        if (use.access != Access::write && use.range.size != 0)
          misaligned += use.range.address() % sizeof(Complex) != 0 ? 1 : 0;
      }
    }
    int misaligned = 0;
  };
  const Gpu gpu;
  const std::size_t length = GENERATE(8192U, 8198U);
  CAPTURE(length);
  const RealFft<float> fft(gpu.device, {.shape = {length}, .scaling = Scaling::none});
  Complexes constant(fft.spectrum_size());
  constant[0] = 3;
  const auto bins = gpu.queue.upload(constant);
  const Guarded<float> samples(gpu.queue, Floats(length));
  const auto readers = std::make_shared<Readers>();
  gpu.queue.submit([&](Commands& cmd) {
    cmd.observe(readers);
    fft.inverse(cmd, bins, samples.span());
  });
  CHECK(readers->misaligned == 0);
  CHECK(near(samples.download(), Floats(length, 3)));
}

TEST_CASE("Convolution gives known results") {
  const Gpu gpu;
  const auto convolve = [&](const auto& signal, const auto& kernel, ConvolutionOptions options) {
    options.shape = {signal.size()};
    options.kernel_shape = {kernel.size()};
    using T = std::remove_cvref_t<decltype(signal[0])>;
    const Convolution<T> plan(gpu.device, options);
    const Buffer<T> output(gpu.device, plan.output_size());
    gpu.queue.submit([&](Commands& cmd) {
      plan(cmd, gpu.queue.upload(signal), plan.transform_kernel(cmd, gpu.queue.upload(kernel)), output);
    });
    return gpu.queue.download(output);
  };
  CHECK(near(convolve(Floats{1, 2, 3, 0}, Floats{1, 1, 0, 0}, {}), {1, 3, 5, 3}));
  // From the documentation of numpy.correlate.
  CHECK(near(convolve(Floats{1, 2, 3}, Floats{0, 1, 0.5}, {.mode = ConvolutionMode::full, .correlate = true}),
             {0.5, 2, 3.5, 3, 0}));
  for (const std::size_t length : {32U, 449U, 4096U}) {
    const Complexes signal = narrow_all<Complex>(random_tensor(1, {length}, true, 1).values);
    Complexes impulse(length);
    impulse[0] = 1;
    CHECK(near(convolve(signal, impulse, {}), signal));
  }
}

TEST_CASE("A kernel's spectrum serves a convolution and a correlation") {
  const Gpu gpu;
  const Convolution<float> convolve(gpu.device, {.shape = {4}});
  const Convolution<float> correlate(gpu.device, {.shape = {4}, .correlate = true});
  const auto signal = gpu.queue.upload(Floats{1, 2, 3, 0});
  gpu.queue.submit([&](Commands& cmd) {
    correlate(cmd, signal, convolve.transform_kernel(cmd, gpu.queue.upload(Floats{1, 1, 0, 0})), signal);
  });
  CHECK(near(gpu.queue.download(signal), Floats{3, 5, 3, 1}));
}

/// Whether a NaN and a huge number in array 2 of 9 leave every bit of the other arrays' results as it was.
template <class In, class Out>
bool keeps_arrays_apart(const Gpu& gpu, std::size_t in_size, std::size_t out_size,
                        const std::function<void(Commands&, const Span<In>&, const Span<Out>&)>& record) {
  const auto others = [&](float poison) {
    std::vector<In> input = narrow_all<In>(random_tensor(9, {in_size}, true, 1).values);
    input[2 * in_size + 1] = poison;
    const Buffer<Out> output(gpu.device, 9 * out_size);
    gpu.queue.submit([&](Commands& cmd) { record(cmd, gpu.queue.upload(input), output); });
    std::vector<Out> result = gpu.queue.download(output);
    std::fill_n(&result[2 * out_size], out_size, Out());
    return result;
  };
  const std::vector<Out> clean = others(0);
  return others(NAN) == clean && others(1e30F) == clean;
}

TEST_CASE("No array of a batch depends on another") {
  const Gpu gpu;
  const Shape shape = GENERATE(Shape{16}, Shape{101}, Shape{256}, Shape{3, 4}, Shape{2, 5});
  const FftTuning tuning{GENERATE(FftGenerator::stockham, FftGenerator::vkfft)};
  CAPTURE(detail::shape_text(shape), tuning.generator);
  const RealFft<float> real(gpu.device, {.shape = shape, .batch = 9}, tuning);
  const std::size_t size = real.signal_size() / 9;
  const std::size_t bins = real.spectrum_size() / 9;
  CHECK(keeps_arrays_apart<float, Complex>(gpu, size, bins,
                                           [&](Commands& cmd, auto in, auto out) { real.forward(cmd, in, out); }));
  CHECK(keeps_arrays_apart<Complex, float>(gpu, bins, size,
                                           [&](Commands& cmd, auto in, auto out) { real.inverse(cmd, in, out); }));
  if (size > 16 || tuning.generator == FftGenerator::stockham) return;
  const Dct<float> dct(gpu.device, TrigType::ii, {.shape = shape, .batch = 9});
  CHECK(keeps_arrays_apart<float, float>(gpu, size, size,
                                         [&](Commands& cmd, auto in, auto out) { dct.forward(cmd, in, out); }));
  const Convolution<float> convolve(gpu.device, {.shape = shape, .batch = 9}, tuning);
  CHECK(keeps_arrays_apart<float, float>(gpu, size, size, [&](Commands& cmd, auto in, auto out) {
    convolve(cmd, in, convolve.transform_kernel(cmd, in), out);
  }));
}

TEST_CASE("No line along an axis that is not transformed depends on another") {
  const Gpu gpu;
  const Dst<float> dst(gpu.device, TrigType::i, {.shape = {18, 7}, .axes = {1}});
  CHECK(keeps_arrays_apart<float, float>(gpu, 14, 14,
                                         [&](Commands& cmd, auto in, auto out) { dst.forward(cmd, in, out); }));
  const RealFft<float> real(gpu.device, {.shape = {9, 7}, .axes = {1}}, {FftGenerator::vkfft});
  CHECK(keeps_arrays_apart<float, Complex>(gpu, 7, 4,
                                           [&](Commands& cmd, auto in, auto out) { real.forward(cmd, in, out); }));
}

TEST_CASE("NVIDIA's GPUs from Maxwell on take the H100's rows in every table, but for its trust in sines") {
  const auto rows_of = [](Architecture architecture) {
    DeviceInfo info;
    info.architecture = architecture;
    info.subgroup_size = 32;
    info.subgroup_operations = VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    info.limits.maxComputeWorkGroupInvocations = info.limits.maxComputeWorkGroupSize[0] = 1024;
    info.limits.maxComputeSharedMemorySize = 48 * 1024;
    const FftTuning fft = detail::table_fft_tuning(info);
    CHECK((fft.twiddles == FftTwiddles::driver) == (architecture == Architecture::nvidia_hopper));
    return std::vector{fft.tile_bytes, algorithm_tuning(info).scan.threads, sort_tuning(info, 4, 0).pass.rows};
  };
  const std::vector hopper = rows_of(Architecture::nvidia_hopper);
  CHECK(rows_of(Architecture::nvidia_maxwell) == hopper);
  CHECK(rows_of(Architecture::nvidia_blackwell) == hopper);
  const std::vector usual = rows_of(Architecture::unknown);
  CHECK(rows_of(Architecture::nvidia_kepler) == usual);
  for (std::size_t i = 0; i < usual.size(); ++i) CHECK(usual[i] != hopper[i]);
}

TEST_CASE("Only a tuning that trusts the driver calls its sines") {
  const Gpu gpu;
  CHECK(Fft<float>(gpu.device, {.shape = {1}}).tuning().twiddles ==
        (gpu.device.info().architecture == Architecture::nvidia_hopper ? FftTwiddles::driver : FftTwiddles::tables));
  const detail::AxisTuning tuning =
      GENERATE(detail::AxisTuning{}, detail::AxisTuning{detail::TileBudget{.thread_bytes = 64}});
  for (const bool needs_tables : {false, true}) {
    const detail::FftArray array = detail::make_array(4, true, {1 << 17}, 1);
    detail::ArrangedAxis problem = detail::arrange({detail::FftKind::complex, 0, 1, array, array});
    problem.lines.needs_tables = needs_tables;
    const detail::FftPass pass = detail::generate(gpu.device, problem, tuning).passes.at(1);
    const std::vector<std::uint32_t> spirv = compile_glsl(detail::fft_shader(pass, {}));
    bool calls_sine = false;
    // OpExtInst is 12, and GLSL.std.450 has Sin and Cos at 13 and 14.
    for (std::size_t at = 5; at < spirv.size(); at += spirv[at] >> 16U) {
      calls_sine = calls_sine || ((spirv[at] & 0xFFFFU) == 12 && (spirv[at + 4] == 13 || spirv[at + 4] == 14));
    }
    CHECK(calls_sine != needs_tables);
  }
}

TEST_CASE("The host makes only small tables for a large prime") {
  const Gpu gpu;
  const detail::FftArray array = detail::make_array(4, true, {100'000'007}, 1);
  const detail::ArrangedAxis problem = detail::arrange({detail::FftKind::complex, 0, 1, array, array});
  const detail::FftCode code = detail::generate(
      gpu.device, problem, detail::fallback_tunings(problem.lines, {}, FftGenerator::automatic).front());
  CHECK(code.passes.size() >= 3);
  CHECK(code.temporary_bytes < 1'700'000'000);
  for (const std::string& table : code.buffers) CHECK(table.size() < 1 << 20);
}

TEST_CASE("A batch beyond the device's limits is split, with every barrier in place") {
  FakeDriver fake(FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) {
    limits.maxStorageBufferRange = 64 << 10;
    limits.maxComputeWorkGroupCount[0] = 7;
  }});
  const Gpu gpu(fake);
  check_all(gpu.queue, std::vector<Problem>{{Family::real, 4, {.shape = {4, 4}, .batch = 1501}}});
  CHECK(RealFft<float>(gpu.device, {.shape = {4, 4}, .batch = 1501}).scratch_bytes() <= 64 << 10);
}

TEST_CASE("A batch of type I is split by the scratch that it needs") {
  FakeDriver fake(
      FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) { limits.maxStorageBufferRange = 512 << 20; }});
  const Gpu gpu(fake);
  // Its complex transform has a large prime factor: 2 * (6202 + 1) points.
  CHECK(Dst<float>(gpu.device, TrigType::i, {.shape = {6202}, .batch = 14'000}).scratch_bytes() <= std::size_t{1}
                                                                                                       << 31U);
}

/// Transforms `batch` rows in place. Those that it looks at have an impulse at a place of their own.
void check_large_batch(const Queue& queue, std::size_t length, std::size_t batch) {
  const Fft<float> fft(queue.device(), {.shape = {length}, .batch = batch});
  const Buffer<Complex> data(queue.device(), fft.signal_size());
  const auto row = [&](std::size_t i) { return data.subspan(i * length, length); };
  const auto impulse = [&](std::size_t i) {
    Tensor signal{{1, length}, std::vector<Value>(length)};
    signal.values[(i + 1) % length] = {1, 2};
    return signal;
  };
  const std::set<std::size_t> rows{0, batch / 4, batch / 2, batch / 4 * 3, batch - 1};
  queue.submit([&](Commands& cmd) { cmd.fill(data, {7, 7}); });
  for (const std::size_t i : rows) queue.upload(narrow_all<Complex>(impulse(i).values), row(i));
  queue.submit([&](Commands& cmd) { fft.forward(cmd, data); });
  for (const std::size_t i : rows) {
    CAPTURE(length, i);
    CHECK(is_near(queue.download(row(i)),
                  reference_transform(impulse(i), Family::complex, 0, {.shape = {length}}, false).values));
  }
}

TEST_CASE("A batch may fill a buffer beyond the promised allocation, and so may scratch") {
  constexpr std::size_t mib = 1 << 20;
  FakeDevice generous = with_limits(mib / 2, 2 * mib);
  generous.exceeds_promise = true;
  FakeDriver fake(generous);
  const Gpu gpu(fake);
  if (gpu.device.info().largest_buffer != 2 * mib) SKIP("The driver does not tell maxBufferSize.");
  check_large_batch(gpu.queue, 16, 2 * mib / sizeof(Complex) / 16);
  CHECK(fake.calls("vkCmdDispatch") > 4);
  check_large_batch(gpu.queue, mib / sizeof(Complex), 2);
  CHECK(refuses([&] { Fft<float>(gpu.device, {.shape = {mib / 2}}); }, ErrorKind::unsupported, {"scratch", "2097152"}));
}

// Without validation, whose newer releases report an allocation above the promise.
TEST_CASE("A batch is right past 2^32 bytes and 2^31 elements", "[.soak]") {
  constexpr std::size_t elements = (std::size_t{1} << 31U) + (1U << 27U);
  const Device device;
  if (std::min(device.info().largest_buffer, device.info().local_memory() / 2) < elements * sizeof(Complex))
    SKIP("The device cannot hold a buffer of 17 GiB.");
  for (const std::size_t length : {1000U, 100000U}) check_large_batch(Queue(device), length, elements / length);
}

TEST_CASE("A real transform of 268738560 points is right", "[.soak]") {
  const Gpu gpu;
  constexpr std::size_t length = 268'738'560;
  constexpr std::size_t shift = 123'456'789;
  const RealFft<float> fft(gpu.device, {.shape = {length}, .signal = padded_layout({length})});
  const Buffer<Complex> data(gpu.device, fft.spectrum_size());
  gpu.queue.submit([&](Commands& cmd) {
    cmd.fill(data, {0, 0});
    cmd.fill(data.as<float>().subspan(shift, 1), 1.0F);
    fft.forward(cmd, data.as<float>());
  });
  for (const std::size_t first : {std::size_t{0}, length / 4 - 500, length / 2 - 999}) {
    std::vector<Value> expected;
    for (std::size_t k = first; k < first + 1000; ++k)
      expected.push_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (k * shift % length) / length));
    CHECK(is_near(gpu.queue.download(data.subspan(first, 1000)), expected));
  }
  gpu.queue.submit([&](Commands& cmd) { fft.inverse(cmd, data.as<float>()); });
  CHECK(is_near(gpu.queue.download(data.as<float>().subspan(shift - 1, 3)), {0, 1, 0}));
}

TEST_CASE("What cannot be planned is refused by name") {
  FakeDriver fake(FakeDevice{.features = [](VkPhysicalDeviceFeatures2& f) { f.features.shaderFloat64 = VK_FALSE; }});
  const Gpu gpu(fake);
  const auto invalid = [&](const FftOptions& options, std::string_view word) {
    return refuses([&] { Fft<float>(gpu.device, options); }, ErrorKind::invalid_argument, {word});
  };
  CHECK(invalid({.shape = {4, 0}}, "length 0"));
  CHECK(invalid({}, "1 to 4 axes"));
  CHECK(invalid({.shape = {2, 2, 2, 2, 2}}, "1 to 4 axes"));
  CHECK(invalid({.shape = {4}, .batch = 0}, "batch"));
  CHECK(invalid({.shape = {4}, .axes = {1}}, "no axis 1"));
  CHECK(invalid({.shape = {4, 4}, .axes = {1, -1}}, "twice"));
  CHECK(invalid({.shape = {4, 4}, .signal = {.strides = {1}}}, "2 strides"));
  CHECK(invalid({.shape = {4}, .spectrum = {.strides = {0}}}, "stride of axis 0"));
  CHECK(invalid({.shape = {4}, .batch = 2, .signal = {.distance = 3}, .spectrum = {.distance = 3}}, "overlap"));
  CHECK(invalid({.shape = {1ULL << 40U, 1ULL << 40U}}, "64 bits"));
  CHECK(refuses([] { Shape{-4}; }, ErrorKind::invalid_argument, {"negative"}));
  CHECK(refuses(
      [&] {
        Fft<float>(gpu.device, {.shape = {1 << 15, 1 << 15}});
      },
      ErrorKind::unsupported, {"4294967296"}));
  CHECK(refuses([&] { Fft<float>(gpu.device, {.shape = {(1 << 29) - 3}}); }, ErrorKind::unsupported,
                {"scratch", "limit"}));
  for (const int length : {1'000'000'007, 536'870'923}) {
    CHECK(refuses([&] { RealFft<float>(gpu.device, {.shape = {length}}); }, ErrorKind::unsupported,
                  {"scratch", "next_fast_length"}));
  }
  CHECK(refuses([&] { Dct<float>(gpu.device, TrigType::i, {.shape = {1 << 29}}); }, ErrorKind::unsupported,
                {"scratch", "one more"}));
  CHECK(refuses([&] { Dct<float>(gpu.device, TrigType::ii, {.shape = {1 << 30}}); }, ErrorKind::unsupported,
                {"Try a smaller shape"}));
  CHECK(refuses(
      [&] {
        Convolution<float>(gpu.device, {.shape = {4, 4}, .kernel_shape = {5, 3}, .mode = ConvolutionMode::valid});
      },
      ErrorKind::invalid_argument, {"inside the other"}));
  CHECK(refuses([&] { Fft<double>(gpu.device, {.shape = {4}}); }, ErrorKind::unsupported, {"float64"}));
  CHECK(refuses([&] { Dct<float>(gpu.device, TrigType::i, {.shape = {1}}); }, ErrorKind::invalid_argument, {"type I"}));
  CHECK(refuses([&] { Convolution<float>(gpu.device, {.shape = {4}, .kernel_shape = {5}}); },
                ErrorKind::invalid_argument, {"kernel of 5", "signal of 4"}));
}

TEST_CASE("Unsuitable spans are refused before anything is recorded") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const Fft<float> fft(gpu.device, {.shape = {4}});
  const RealFft<float> real(gpu.device, {.shape = {2, 2}});
  const Buffer<Complex> data(gpu.device, 6);
  gpu.queue.submit([&](Commands& cmd) {
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    CHECK(refuses([&] { fft.forward(cmd, data.subspan(3)); }, invalid, {"has 3 elements", "needs 4"}));
    CHECK(refuses([&] { fft.inverse(cmd, data, {}); }, invalid, {"output has 0"}));
    CHECK(refuses([&] { fft.forward(cmd, data, data.subspan(2)); }, invalid, {"overlap in part"}));
    CHECK(refuses([&] { real.forward(cmd, data.as<float>()); }, invalid, {"padded_layout"}));
  });
  CHECK(fake.calls("vkCmdDispatch") == 0);
}

TEST_CASE("A call works in the caller's scratch, and checks it") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const RealFft<float> fft(gpu.device, {.shape = {2, 2}}, {});
  CHECK(fft.tuning().generator == FftGenerator::automatic);
  const auto bins = gpu.queue.upload(Complexes{6, -2, -4, 0});
  const Buffer<float> signal(gpu.device, 4);
  const std::size_t bytes = fft.scratch_bytes();
  const std::vector<std::byte> before(bytes + 16, std::byte{0xFF});
  const auto scratch = gpu.queue.upload(before);
  gpu.queue.submit([&](Commands& cmd) {
    const auto refused = [&](const Span<std::byte>& given, std::string_view words) {
      return refuses([&] { fft.inverse(cmd, bins, signal, {.scratch = given}); }, ErrorKind::invalid_argument, {words});
    };
    CHECK(refused(scratch.subspan(0, bytes - 1), "scratch_bytes"));
    CHECK(refused(scratch.subspan(8), "multiple of 16"));
    CHECK(refused(bins.as<std::byte>(), "overlaps"));
    fft.inverse(cmd, bins, signal, {.scratch = scratch.subspan(0, bytes)});
  });
  CHECK(near(gpu.queue.download(signal), Floats{0, 1, 2, 3}));
  CHECK(gpu.queue.download(scratch) != before);
  CHECK(gpu.queue.download(scratch.subspan(bytes)) == std::vector(16, std::byte{0xFF}));
}

TEST_CASE("Measured choices and shaders are cached, and damaged ones rebuilt") {
  const TemporaryFolder folder;
  FakeDriver fake;
  const auto timings_made = [&] {
    const Gpu gpu(fake, {.cache_directory = folder.path()});
    const std::uint64_t before = fake.calls("vkCreateQueryPool");
    check_all(gpu.queue, std::vector<Problem>{{Family::complex, 4, {.shape = {16}, .planning = Planning::measure}}});
    return fake.calls("vkCreateQueryPool") - before;
  };
  // A candidate for which there is no memory is passed over, and the choice made without it is not kept. The first
  // query pool times the usual settings, and the second the first candidate.
  fake.fail_call(1, VK_ERROR_OUT_OF_DEVICE_MEMORY, "vkCreateQueryPool");
  CHECK(timings_made() > 2);
  CHECK(fake.take_failure() == "vkCreateQueryPool");
  CHECK(timings_made() > 2);
  CHECK(timings_made() == 0);
  for (const auto& file : folder.entries()) std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  CHECK(timings_made() > 2);
  CHECK(fake.live_objects().empty());
}

TEST_CASE("Plans with tables and scratch leave nothing behind") {
  FakeDriver fake;
  {
    const Gpu gpu(fake);
    const Fft<float> with_tables(gpu.device, {.shape = {71, 1500}});
    CHECK(RealFft<float>(gpu.device, {.shape = {1 << 17}}).scratch_bytes() >= 4 << 17);
  }
  CHECK(fake.live_objects().empty());
}

TEST_CASE("The helpers follow NumPy") {
  CHECK(spectrum_shape({5, 7}) == Shape{5, 4});
  CHECK(padded_layout({3, 5, 8}).strides == Shape{50, 10, 1});
  CHECK(padded_layout({7}).distance == 8);
  CHECK(fft_frequencies(4, 0.125) == std::vector<double>{0, 2, -4, -2});
  CHECK(fft_frequencies(5, 0.2) == std::vector<double>{0, 1, 2, -2, -1});
  CHECK(real_fft_frequencies(4, 0.125) == std::vector<double>{0, 2, 4});
  CHECK(fft_shift(std::vector{0, 1, 2, 3, 4, 5}, {2, 3}) == std::vector{5, 3, 4, 2, 0, 1});
  CHECK(inverse_fft_shift(std::vector{5, 3, 4, 2, 0, 1}, {2, 3}) == std::vector{0, 1, 2, 3, 4, 5});
  for (std::size_t length = 1100, next = 0; length > 0; --length) {
    std::size_t rest = length;
    for (const std::size_t prime : {2U, 3U, 5U, 7U}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) next = length;
    if (next != 0) REQUIRE(next_fast_length(length) == next);
  }
}

}  // namespace
