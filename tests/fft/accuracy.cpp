#include <algorithm>
#include <array>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <scoria/fft/helpers.hpp>

#include "fft/problem.hpp"
#include "support/environment.hpp"
#include "support/gpu.hpp"
#include "support/temporary_folder.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

constexpr FftTuning stockham{.generator = FftGenerator::stockham};
constexpr FftTuning vkfft{.generator = FftGenerator::vkfft};

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool one_in(std::size_t n) { return below(n) == 0; }
  std::size_t number_bytes() { return std::array<std::size_t, 5>{2, 4, 4, 8, 8}.at(below(5)); }

  /// Of about `elements` at most; lengths are spread evenly in their logarithm.
  Shape shape(std::size_t rank, std::size_t elements) {
    Shape lengths;
    while (lengths.size() < rank) {
      const double share = static_cast<double>(below(1000)) / 1000;
      auto length = static_cast<std::size_t>(std::pow(static_cast<double>(elements), share));
      if (one_in(4)) length = std::bit_floor(length);
      lengths.insert(lengths.begin() + static_cast<std::ptrdiff_t>(below(lengths.size() + 1)), length);
      elements /= length;
    }
    return lengths;
  }

  std::vector<int> order(std::size_t count) {
    std::vector<int> axes;
    for (std::size_t i = 0; i < count; ++i) {
      axes.insert(axes.begin() + static_cast<std::ptrdiff_t>(below(i + 1)), static_cast<int>(i));
    }
    return axes;
  }

  /// The axes and the batch nested in any order, with gaps.
  FftLayout layout(Shape shape, std::size_t batch) {
    shape.emplace_back(batch);
    Shape strides = shape;
    std::size_t stride = 1 + below(2);
    for (const int axis : order(shape.size())) {
      strides[static_cast<std::size_t>(axis)] = stride;
      stride = stride * shape[static_cast<std::size_t>(axis)] + below(3);
    }
    return {Shape(strides.begin(), strides.end() - 1), strides.back()};
  }

 private:
  std::mt19937 random_;
};

Problem random_problem(std::uint32_t seed, std::size_t elements) {
  Dice dice(seed);
  Problem problem{static_cast<Family>(seed % 4), dice.number_bytes()};
  problem.type = static_cast<int>(seed / 4 % 4) + 1;
  FftOptions& options = problem.options;
  options.batch = 1 + dice.below(5);
  options.shape = dice.shape(1 + dice.below(4), elements / options.batch);
  for (Length& length : options.shape) {
    if (problem.family == Family::dct && problem.type == 1 && length == 1) length = 2;
  }
  const std::size_t rank = options.shape.size();
  if (dice.one_in(2)) {
    options.axes = dice.order(rank);
    options.axes.resize(1 + dice.below(rank));
  }
  // Half has no range to spare.
  options.scaling = problem.number_bytes == 2 ? Scaling::ortho : static_cast<Scaling>(dice.below(4));
  options.centered = problem.family <= Family::real && dice.one_in(4);

  const std::size_t halved = options.axes.empty() ? rank - 1 : static_cast<std::size_t>(options.axes.back());
  problem.in_place = dice.one_in(2) && (problem.family != Family::real || halved == rank - 1);
  if (problem.family == Family::real && problem.in_place) {
    options.signal = padded_layout(options.shape);
    return problem;
  }
  Shape bins = options.shape;
  if (problem.family == Family::real) bins[halved] = bins[halved] / 2 + 1;
  if (dice.one_in(2)) options.signal = dice.layout(options.shape, options.batch);
  if (dice.one_in(2)) options.spectrum = dice.layout(bins, options.batch);
  if (problem.in_place) options.spectrum = options.signal;
  return problem;
}

ConvolutionProblem random_convolution(std::uint32_t seed, std::size_t elements) {
  Dice dice(seed);
  ConvolutionProblem problem{seed / 4 % 2 == 0, dice.number_bytes()};
  ConvolutionOptions& options = problem.options;
  options.mode = static_cast<ConvolutionMode>(seed % 4);
  options.correlate = dice.one_in(2);
  options.batch = 1 + dice.below(3);
  options.shape = dice.shape(1 + dice.below(3), elements / options.batch);
  options.kernel_shape = dice.shape(options.shape.size(), 30);
  const bool must_fit = options.mode == ConvolutionMode::circular || options.mode == ConvolutionMode::valid;
  for (std::size_t i = 0; must_fit && i < options.shape.size(); ++i) {
    options.kernel_shape[i] = std::min<std::size_t>(options.kernel_shape[i], options.shape[i]);
  }
  problem.in_place =
      (options.mode == ConvolutionMode::circular || options.mode == ConvolutionMode::same) && dice.one_in(2);
  return problem;
}

template <class Make>
auto make_all(std::uint32_t first, std::uint32_t end, Make make) {
  std::vector<decltype(make(first))> problems;
  for (std::uint32_t i = first; i < end; ++i) problems.push_back(make(i));
  return problems;
}

std::vector<Problem> on_vkfft(std::vector<Problem> problems) {
  for (Problem& problem : problems) problem.tuning = vkfft;
  return problems;
}

/// Works in rounds, and prints the errors so far after each.
template <class AnyProblem>
void soak(const char* title, const std::vector<AnyProblem>& problems) {
  const Gpu gpu;
  std::array<std::vector<double>, 3> errors;
  for (auto next = problems.begin(); next != problems.end();) {
    auto problem = std::exchange(next, next + std::min<std::ptrdiff_t>(128, problems.end() - next));
    for (const double error : check_all(gpu.queue, std::vector(problem, next))) {
      errors.at(problem++->number_bytes / 4).push_back(error);
    }
    std::printf("%s, %td of %zu:", title, next - problems.begin(), problems.size());
    for (std::size_t i = 0; i < errors.size(); ++i) {
      std::vector<double>& own = errors.at(i);
      std::sort(own.begin(), own.end());
      if (!own.empty()) std::printf(" %u bytes, median %.2g, largest %.2g;", 2U << i, own[own.size() / 2], own.back());
    }
    std::puts("");
    std::fflush(stdout);
  }
}

/// The lengths 1 to 512 in float, and then in double.
Problem of_length(Family family, std::uint32_t i) {
  return {family, i < 512 ? 4U : 8U, {.shape = {i % 512 + 1}, .batch = 3}};
}

TEST_CASE("Lengths that VkFFT's users have reported match FFTW") {
  const Gpu gpu;
  const FftLayout padded_rows{.strides = {1028, 1}};
  check_all(gpu.queue, on_vkfft({{Family::complex, 8, {.shape = {3146}}},
                                 {Family::complex, 8, {.shape = {3718}}, true},
                                 {Family::complex, 4, {.shape = {107}}},
                                 {Family::complex, 4, {.shape = {4369}}, true},
                                 {Family::real, 4, {.shape = {263, 263}}},
                                 {Family::real, 4, {.shape = {256, 243}}},
                                 {Family::real, 4, {.shape = {13000}, .batch = 10}},
                                 {Family::complex, 4, {.shape = {1}, .batch = 3}},
                                 {Family::real, 4, {.shape = {1}, .batch = 3}},
                                 {Family::complex, 4, {.shape = {3, 1, 2, 2}}},
                                 // The soak test has all 1024 columns.
                                 {Family::complex,
                                  8,
                                  {.shape = {4096, 12}, .axes = {0}, .signal = padded_rows, .spectrum = padded_rows},
                                  true}}));
}

TEST_CASE("Eight threads plan under a decimal comma and leave it in place") {
  const ScopedVariable path("LOCPATH", TEST_LOCALES);
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) SKIP("There is no German locale.");
  {
    const Gpu gpu;
    const std::array lengths{8, 17, 1000};
    check_all(gpu.queue, make_all(0, 8, [&](std::uint32_t i) {
                return Problem{.options = {.shape = {lengths.at(i % 3)}}, .tuning = i < 2 ? stockham : vkfft};
              }));
  }
  CHECK(*std::localeconv()->decimal_point == ',');
  CHECK(std::setlocale(LC_ALL, "C") != nullptr);
}

TEST_CASE("Random transforms match FFTW") {
  const Gpu gpu;
  check_all(gpu.queue, make_all(0, 16, [](std::uint32_t seed) { return random_problem(seed, 400); }));
}

TEST_CASE("VkFFT's plans for AMD and Intel match FFTW") {
  const std::uint32_t vendor = GENERATE(0x1002U, 0x8086U);
  CAPTURE(vendor);
  FakeDriver fake(FakeDevice{.vendor = vendor});
  const Gpu gpu(fake);
  check_all(gpu.queue,
            on_vkfft(make_all(vendor, vendor + 3, [](std::uint32_t seed) { return random_problem(seed, 400); })));
}

TEST_CASE("Random convolutions match their definition") {
  const Gpu gpu;
  auto problems = make_all(0, 8, [](std::uint32_t seed) { return random_convolution(seed, 300); });
  // For NVIDIA, VkFFT's fused shader for 21 rows does not compile.
  problems.push_back({true, 4, {.shape = {21, 63}, .kernel_shape = {2, 2}}, false, vkfft});
  // A kernel that is longer than the signal changes places with it.
  problems.push_back({false, 4, {.shape = {5}, .kernel_shape = {50}, .mode = ConvolutionMode::valid}});
  problems.push_back({true,
                      8,
                      {.shape = {3}, .kernel_shape = {6}, .mode = ConvolutionMode::valid, .correlate = true},
                      false,
                      stockham});
  check_all(gpu.queue, problems);
}

/// The sources of the FFT's shaders that were compiled with this cache.
std::vector<std::string> shaders_in(const TemporaryFolder& cache) {
  std::vector<std::string> shaders;
  for (const auto& file : cache.entries()) {
    std::string text = (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
    if (text.find("prelude.glsl") != std::string::npos) shaders.push_back(std::move(text));
  }
  return shaders;
}

std::ptrdiff_t count_with(const std::vector<std::string>& shaders, std::initializer_list<std::string_view> words) {
  return std::ranges::count_if(shaders, [&](const std::string& text) {
    return std::ranges::all_of(words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
  });
}

TEST_CASE("Butterflies of over 32 points match FFTW where a thread has room for them") {
  const TemporaryFolder cache;
  const Gpu gpu({.cache_directory = cache.path()});
  constexpr FftTuning roomy{.thread_bytes = 480, .tile_bytes = 128 << 10};
  // They pay once every compute unit has several tiles.
  const int columns = gpu.device.info().type == DeviceType::cpu ? 64 : 8000;
  check_all(gpu.queue,
            std::vector<Problem>{{Family::complex, 4, {.shape = {1680, columns}, .axes = {0}}, true, 2, roomy}});
  CHECK(count_with(shaders_in(cache), {"FIRST_RADIX 42u", "LAST_RADIX 40u"}) > 0);
}

TEST_CASE("Scoria's own generator matches FFTW in every radix and kind of pass") {
  const TemporaryFolder cache;
  const Gpu gpu({.cache_directory = cache.path()});
  // Tiles of 128 points make the longer axes take several passes.
  constexpr FftTuning small{.generator = FftGenerator::stockham, .tile_bytes = 1024};
  constexpr FftTuning in_rounds{.twiddles = FftTwiddles::driver, .thread_bytes = 128, .shared_bytes = 1024};
  std::vector<Problem> problems{{Family::complex, 8, {.shape = {210}, .batch = 3}, true},
                                {Family::complex, 4, {.shape = {143, 5}, .axes = {0}}},
                                {Family::complex, 4, {.shape = {12, 10}, .batch = 3, .centered = true}},
                                {Family::complex, 8, {.shape = {17}, .batch = 2}},
                                {Family::real, 4, {.shape = {90}, .batch = 5, .signal = padded_layout({90})}, true},
                                {Family::real, 8, {.shape = {6, 16}, .batch = 3}},
                                {Family::real, 4, {.shape = {5, 9}, .batch = 2}},
                                {Family::real, 4, {.shape = {1260}, .batch = 2}},
                                {Family::real, 4, {.shape = {6, 64}, .batch = 2}},
                                {Family::real, 4, {.shape = {315}, .batch = 2}},
                                {Family::real, 4, {.shape = {19}, .batch = 3}},
                                {Family::real, 4, {.shape = {134}, .batch = 2}}};
  for (Problem& problem : problems) problem.tuning = small;
  problems.push_back({Family::complex, 4, {.shape = {1440}, .batch = 2}, true, 2, in_rounds});
  problems.push_back({Family::complex, 4, {.shape = {24, 30}, .batch = 9}, true, 2, in_rounds});
  check_all(gpu.queue, problems);
  check_all(gpu.queue,
            {ConvolutionProblem{true, 4, {.shape = {24, 5}, .kernel_shape = {3, 2}}, true, small},
             ConvolutionProblem{true, 4, {.shape = {23}, .kernel_shape = {4}, .correlate = true}, true, small}});

  const std::vector<std::string> shaders = shaders_in(cache);
  CHECK(count_with(shaders, {"stockham_main"}) == std::ssize(shaders));
  for (const auto words : std::initializer_list<std::initializer_list<std::string_view>>{
           {"complex_pass", "HEIGHT 12u"},
           {"complex_pass", "CONVOLVES true", "LOADS_ACROSS true"},
           {"SEPARATES_BINS 1", "MIRRORS true"},
           {"SEPARATES_BINS 1", "HEIGHT 6u"},
           {"inverse_real_pass", "HEIGHT 6u"},
           {"inverse_real_pass", "IS_FIRST 0"},
           {"odd_real_pass", "HEIGHT 5u"},
           {"odd_real_pass", "IS_LAST 0"},
           {"short_bluestein_pass", "TO_REAL true"},
           {"short_bluestein_pass", "CORRELATES 1"},
           {"long_bluestein_pass", "FROM_REAL true"},
           {"SPLITS_COMPLEX 1", "TABLES 0", "HEIGHT 1u"},
           {"SPLITS_COMPLEX 1", "HEIGHT 24u"}}) {
    CAPTURE(*words.begin(), *std::rbegin(words));
    CHECK(count_with(shaders, words) > 0);
  }
}

TEST_CASE("VkFFT takes the lengths whose largest prime factor is from 17 to 83") {
  const auto is_stockhams = [](int length) {
    const TemporaryFolder cache;
    const Gpu gpu({.cache_directory = cache.path()});
    check_all(gpu.queue, {Problem{.options = {.shape = {length}}}});
    return count_with(shaders_in(cache), {"stockham_main"}) > 0;
  };
  CHECK(is_stockhams(13));
  CHECK(!is_stockhams(17));
  CHECK(is_stockhams(89));
}

TEST_CASE("Every length up to 512: complex", "[.soak]") {
  soak("complex", make_all(0, 1024, [](std::uint32_t i) { return of_length(Family::complex, i); }));
}

TEST_CASE("Every length up to 512: real", "[.soak]") {
  soak("real", make_all(0, 1024, [](std::uint32_t i) { return of_length(Family::real, i); }));
}

TEST_CASE("Every length up to 512 on each generator", "[.soak]") {
  const FftGenerator generator = GENERATE(FftGenerator::stockham, FftGenerator::vkfft);
  soak(generator == FftGenerator::stockham ? "stockham" : "vkfft", make_all(0, 2048, [&](std::uint32_t i) {
         Problem problem = of_length(i < 1024 ? Family::complex : Family::real, i % 1024);
         problem.tuning.generator = generator;
         return problem;
       }));
}

TEST_CASE("Hundreds of random transforms of fast lengths, on Scoria's own generator", "[.soak]") {
  soak("stockham, random", make_all(0, 400, [](std::uint32_t i) {
         Dice dice(i);
         Problem problem{i % 2 == 0 ? Family::complex : Family::real, dice.one_in(4) ? 8U : 4U};
         problem.options = {.shape = dice.shape(1 + dice.below(3), 100000), .batch = 1 + dice.below(3)};
         for (Length& length : problem.options.shape) length = next_fast_length(length);
         problem.options.centered = dice.one_in(4);
         problem.tuning = stockham;
         // Small bounds give the passes and rounds of longer axes.
         if (dice.one_in(2)) problem.tuning.tile_bytes = 1024U << dice.below(6);
         if (dice.one_in(2)) problem.tuning.shared_bytes = 2048U << dice.below(4);
         if (dice.one_in(2)) problem.tuning.twiddles = FftTwiddles::tables;
         return problem;
       }));
}

TEST_CASE("Primes above a million", "[.soak]") {
  soak("large primes",
       std::vector<Problem>{{Family::complex, 4, {.shape = {1048583}}, true}, {Family::real, 8, {.shape = {1048589}}}});
}

TEST_CASE("Every length up to 512: cosine and sine", "[.soak]") {
  // The lengths 2 to 16 get every type. Then they take turns, such that each type meets odd and even lengths.
  soak("cosine and sine", make_all(8, 128 + 1008, [](std::uint32_t i) {
         const std::uint32_t kind = (i + i / 8) % 8;
         Problem problem = of_length(kind < 4 ? Family::dct : Family::dst, i < 128 ? i / 8 : i - 112);
         problem.type = static_cast<int>(kind % 4) + 1;
         if (problem.options.shape[0] == 1) problem.family = Family::dst;
         return problem;
       }));
}

TEST_CASE("Hundreds of random transforms", "[.soak]") {
  soak("random", make_all(1000, 1400, [](std::uint32_t seed) { return random_problem(seed, 100000); }));
}

TEST_CASE("Hundreds of random convolutions", "[.soak]") {
  soak("convolution", make_all(1000, 1200, [](std::uint32_t seed) { return random_convolution(seed, 12000); }));
}

TEST_CASE("Fused convolutions of every power of two", "[.soak]") {
  std::vector<ConvolutionProblem> problems;
  for (std::size_t length = 16; length <= 1 << 15; length *= 2) {
    problems.push_back({true, 4, {.shape = {length}, .kernel_shape = {7}, .batch = 3}, true});
    if (length >= 128 && length <= 8192) problems.push_back({true, 4, {.shape = {length, 5}, .kernel_shape = {3, 2}}});
  }
  soak("fused", problems);
}

TEST_CASE("Primes below powers of two and above them", "[.soak]") {
  std::vector<Problem> problems;
  for (const std::size_t length : {127U, 509U, 1009U, 2039U, 4093U, 4099U, 8191U}) {
    problems.push_back({Family::complex, 4, {.shape = {length}, .batch = 5, .centered = length % 4 == 1}, true});
  }
  soak("primes", problems);
}

TEST_CASE("Long axes", "[.soak]") {
  const FftLayout padded_rows{.strides = {1028, 1}};
  std::vector<Problem> problems{
      {Family::complex, 8, {.shape = {4096, 1024}, .axes = {0}, .signal = padded_rows, .spectrum = padded_rows}, true},
      {Family::complex, 4, {.shape = {1 << 21}}, true}};
  // With enough points for the tuning table to apply.
  for (std::size_t length = 128; length <= 1 << 20; length *= 2) {
    const std::size_t lines = (1 << 20) / length + 1;
    if (length >= 4096) problems.push_back({Family::complex, 4, {.shape = {length}, .batch = lines}, true});
    if (length <= 1 << 14) problems.push_back({Family::complex, 4, {.shape = {length, lines}, .axes = {0}}, true});
  }
  int turn = 0;
  for (const std::size_t length : {4099U, 8198U, 12289U, 19683U, 30030U, 65537U, 100000U, 1U << 17U}) {
    for (const Family family : {Family::complex, Family::real, Family::dct, Family::dst}) {
      for (const std::size_t columns : {1U, 5U}) {
        ++turn;
        problems.push_back({family,
                            turn % 3 == 0 ? 8U : 4U,
                            {.shape = {length, columns}, .axes = {0}},
                            false,
                            (turn + turn / 8) % 4 + 1});
      }
    }
  }
  soak("long", problems);
}

}  // namespace
