#include <scoria/algorithm/scan.hpp>

#include <catch2/catch_template_test_macros.hpp>
#include <numeric>

#include "algorithm/trial.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

template <class T>
void check_scan(Trials& trials, const Scan<T>& scan, std::size_t size) {
  const bool inclusive = trials.below(2) == 0;
  const bool in_place = trials.below(2) == 0;
  const Count count = trials.count(size);
  CAPTURE(size, inclusive, in_place, count.value);
  const std::vector<T> input = trials.terms<T>(size);
  std::vector<T> expected = in_place ? input : Trials::blank<T>(size);
  const Guarded<T> out = trials.guarded(expected);
  const Span<const T> in = in_place ? out.span() : trials.guarded(input).span();

  const T* end = input.data() + count.value;
  if (inclusive) {
    std::inclusive_scan(input.data(), end, expected.data(), wrapping_sum<T>);
    trials.queue.submit([&](Commands& cmd) { scan.inclusive(cmd, in, out.span(), {.count = count.span}); });
  } else {
    std::exclusive_scan(input.data(), end, expected.data(), T{0}, wrapping_sum<T>);
    trials.queue.submit([&](Commands& cmd) { scan.exclusive(cmd, in, out.span(), {.count = count.span}); });
  }
  REQUIRE(first_difference(out.download(), expected) == nowhere);
}

TEMPLATE_TEST_CASE("Scan equals the standard library's", "[scan]", std::int32_t, float, std::uint64_t, double) {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Scan<TestType> scan(gpu.device, tiny_tiles);
  for (const std::size_t size : {0U, 1U, 3U, 5U, 95U, 96U, 97U, 191U, 192U, 193U, 769U, 1536U, 1537U, 1729U})
    check_scan(trials, scan, size);
  for (int i = 0; i < 20; ++i) check_scan(trials, scan, trials.size(5000));
}

TEST_CASE("Scan is right with the device's own tuning and with the default", "[scan][subgroups]") {
  const Gpu gpu;
  Trials trials(gpu, 2);
  for (const Scan<std::uint32_t>& scan : {Scan<std::uint32_t>(gpu.device), Scan<std::uint32_t>(gpu.device, {})}) {
    for (const std::size_t size : {1000U, 30000U, 100003U, 100003U}) check_scan(trials, scan, size);
  }
}

TEST_CASE("A 64-bit scan is right with the device's own tuning", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 7);
  const Scan<double> scan(gpu.device);
  for (int i = 0; i < 4; ++i) check_scan(trials, scan, 50'003);
}

TEMPLATE_TEST_CASE("Scan needs no other workgroup to make progress", "[scan]", std::uint32_t, std::uint64_t) {
  const Gpu gpu;
  Trials trials(gpu, 3);
  ScanTuning tuning = impatient;
  // Without tickets, a CPU's threads start far apart, so tiles are also read while their owners overwrite them.
  tuning.tickets = sizeof(TestType) == 4;
  const Scan<TestType> scan(gpu.device, tuning);
  for (int i = 0; i < 16; ++i) check_scan(trials, scan, 2000 + trials.below(2000));
}

/// Floats of both signs and many magnitudes, whose sums depend on the order of adding.
std::vector<float> rough_floats(Trials& trials, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values)
    value = (static_cast<float>(trials.below(2001)) - 900) / static_cast<float>(1 + trials.below(999));
  return values;
}

std::vector<float> scanned(const Gpu& gpu, const Scan<float>& scan, const Buffer<float>& in) {
  const Buffer<float> out(gpu.device, in.size());
  gpu.queue.submit([&](Commands& cmd) { scan.inclusive(cmd, in, out); });
  return gpu.queue.download(out);
}

TEST_CASE("A float scan is close, and the same however tiles are timed", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 4);
  const std::vector<float> input = rough_floats(trials, 4000);
  const Buffer<float> in = gpu.queue.upload(input);
  const std::vector<float> sums = scanned(gpu, Scan<float>(gpu.device, tiny_tiles), in);
  CHECK(first_difference(scanned(gpu, Scan<float>(gpu.device, impatient), in), sums) == nowhere);

  double sum = 0;
  double magnitude = 0;
  double worst = 0;
  for (std::size_t i = 0; i < input.size(); ++i) {
    sum += input[i];
    magnitude += std::abs(input[i]);
    worst = std::max(worst, std::abs(sums[i] - sum) / magnitude);
  }
  CHECK(worst < 1e-6);
}

TEST_CASE("A recorded scan reads its count anew on each replay", "[scan]") {
  const Gpu gpu;
  const Scan<std::uint32_t> scan(gpu.device, tiny_tiles);
  const Buffer<std::uint32_t> data(gpu.device, 1000);
  const Buffer<std::uint32_t> count(gpu.device, 1);
  const CommandList list = gpu.queue.record([&](Commands& cmd) {
    cmd.fill(data, 1U);
    scan.inclusive(cmd, data, data, {.count = count});
  });
  for (const std::uint32_t length : {1000U, 3U, 0U, 500U}) {
    gpu.queue.upload(std::vector{length}, count);
    gpu.queue.submit(list);
    std::vector<std::uint32_t> expected(1000, 1);
    std::iota(expected.data(), expected.data() + length, 1U);
    CHECK(gpu.queue.download(data) == expected);
  }
}

TEMPLATE_TEST_CASE("Scan soak", "[.soak]", std::uint32_t, float, std::int64_t, double) {
  const Gpu gpu;
  Trials trials(gpu, 5);
  const ScanTuning hasty{.patience = 1};
  for (const Scan<TestType>& scan :
       {Scan<TestType>(gpu.device), Scan<TestType>(gpu.device, {}), Scan<TestType>(gpu.device, hasty)}) {
    for (int i = 0; i < 8; ++i) check_scan(trials, scan, trials.below(2'000'000));
  }
}

TEST_CASE("A large float scan repeats", "[.soak]") {
  const Gpu gpu;
  Trials trials(gpu, 6);
  const Buffer<float> in = gpu.queue.upload(rough_floats(trials, 4'000'000));
  const Scan<float> scan(gpu.device);
  const std::vector<float> first = scanned(gpu, scan, in);
  for (int i = 0; i < 10; ++i) CHECK(first_difference(scanned(gpu, scan, in), first) == nowhere);
}

}  // namespace
