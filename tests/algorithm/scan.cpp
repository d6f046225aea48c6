#include <scoria/algorithm/scan.hpp>

#include <catch2/catch_template_test_macros.hpp>
#include <complex>
#include <numeric>

#include "algorithm/scan_trial.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

template <class T>
void check_scan(Trials& trials, const Scan<T>& scan, std::size_t size, Cut cut = Cut::none,
                Initial initial = Initial::none) {
  check_scan(trials, scan, {.combine = wrapping_sum<T>, .cut = cut, .initial = initial}, trials.terms<T>(size));
}

TEMPLATE_TEST_CASE("Scan equals the standard library's", "[scan]", std::int32_t, float, std::uint64_t, double) {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Scan<TestType> scan(gpu.device, tiny_tiles);
  for (const std::size_t size : edge_sizes) check_scan(trials, scan, size);
  for (int i = 0; i < 20; ++i) check_scan(trials, scan, trials.size(5000));
}

TEST_CASE("Scan starts afresh in each row, segment or run, and from an initial value", "[scan]") {
  FakeDriver fake;
  const Gpu gpu(fake);
  Trials trials(gpu, 8);
  const Scan<float> scan(gpu.device, tiny_tiles);
  const Scan<std::int64_t> wide(gpu.device, tiny_tiles);
  for (const std::size_t size : edge_sizes) {
    check_scan(trials, scan, size, Cut::none, Initial::device);
    check_scan(trials, scan, size, Cut::rows);
    check_scan(trials, scan, size, Cut::offsets, Initial::host);
    check_scan(trials, scan, size, Cut::keys);
    check_scan(trials, wide, size, Cut::wide_keys, Initial::host);
  }
}

TEST_CASE("Long rows of whole packets have tiles of their own", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 13);
  const Scan<std::uint32_t> scan(gpu.device, impatient);
  for (const auto& [row, kernel] : {std::pair{92U, "scan segments"},
                                    {96U, "scan"},
                                    {192U, "scan"},
                                    {196U, "scan"},
                                    {197U, "scan segments"},
                                    {2000U, "scan"}}) {
    for (const std::size_t rows : {1U, 2U, 5U}) {
      std::vector<std::uint32_t> terms = trials.terms<std::uint32_t>(rows * row);
      const Count count = trials.count(terms.size());
      CAPTURE(row, rows, count.value);
      const Guarded<std::uint32_t> data = trials.guarded(terms);
      const auto names = std::make_shared<CommandNames>();
      gpu.queue.submit([&, length = row](Commands& cmd) {
        cmd.observe(names);
        scan.exclusive(cmd, data.span(), Segments::rows(length), data.span(), {.count = count.span, .initial = 7U});
      });
      CHECK(names->seen == std::multiset<std::string>{kernel});
      for (std::size_t first = 0; first < count.value; first += row) {
        std::uint32_t* start = terms.data() + first;
        std::exclusive_scan(start, start + std::min<std::size_t>(row, count.value - first), start, 7U);
      }
      REQUIRE(first_difference(data.download(), terms) == nowhere);
    }
  }
}

template <class T>
ScanKind<T> extremes(Operation operation, T nothing, Cut cut) {
  const auto first_of = [=](T a, T b) {
    return (operation == Operation::minimum ? comes_before(b, a) : comes_before(a, b)) ? b : a;
  };
  return {first_of, nothing, operation, cut};
}

TEST_CASE("Running minima and maxima keep the bits of the first extreme", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 9);
  const Scan<float> scan(gpu.device, tiny_tiles);
  const Scan<double> wide(gpu.device, tiny_tiles);
  const Scan<std::int8_t> narrow(gpu.device, tiny_tiles);
  const double infinity = std::numeric_limits<double>::infinity();
  for (const std::size_t size : edge_sizes) {
    check_scan(trials, scan, extremes(Operation::minimum, static_cast<float>(infinity), Cut::rows),
               trials.keys<float>(size));
    check_scan(trials, wide, extremes(Operation::maximum, -infinity, Cut::none), trials.keys<double>(size));
    check_scan(trials, narrow, extremes<std::int8_t>(Operation::minimum, 127, Cut::none),
               trials.keys<std::int8_t>(size));
  }
}

template <class T, class Sum>
void check_conversion(Trials& trials, const Scan<T, Sum>& scan, const std::vector<T>& input) {
  const auto plus = [](Sum a, Sum b) { return static_cast<Sum>(a + b); };
  check_scan(trials, scan, {.combine = plus}, std::vector<Sum>(input.begin(), input.end()),
             Inputs(trials.guarded(input).span()));
}

TEST_CASE("Scan takes narrow and complex numbers, and sums into wider types", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 10);
  const Scan<std::int16_t, std::int64_t> widening(gpu.device, tiny_tiles);
  const Scan<half> halves(gpu.device, tiny_tiles);
  const Scan<std::complex<double>> complex(gpu.device, tiny_tiles);
  for (const std::size_t size : {0U, 3U, 193U, 1001U, 1002U}) {
    const std::vector<float> small = trials.terms<float>(size);
    std::vector<std::complex<double>> points;
    points.reserve(size);
    for (const float x : small) points.emplace_back(x, 1);
    check_conversion(trials, widening, trials.terms<std::int16_t>(size));
    check_conversion(trials, halves, std::vector<half>(small.begin(), small.end()));
    check_conversion(trials, complex, points);
  }
}

TEST_CASE("A short span takes smaller tiles, within the scratch of any longer one", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 11);
  // Tiles of 64, 192 or 320.
  const Scan<std::uint32_t> scan(gpu.device, {.threads = 16, .items = 5, .window = 8, .fewest_tiles = 8});
  for (std::size_t size = 1; size < 4000; ++size) REQUIRE(scan.scratch_bytes(size - 1) <= scan.scratch_bytes(size));
  // The board's first word counts two for each tile that has started. One tile has no board.
  const Buffer<std::uint32_t> data(gpu.device, 3000);
  const Buffer<std::byte> scratch(gpu.device, scan.scratch_bytes(data.size()));
  for (const auto& [size, tiles] :
       {std::pair{64U, 0U}, {192U, 0U}, {320U, 5U}, {512U, 8U}, {2304U, 8U}, {2240U, 12U}}) {
    check_scan(trials, scan, size);
    gpu.queue.submit([&, length = size](Commands& cmd) {
      cmd.fill(scratch, std::byte{0xFF});
      scan.inclusive(cmd, data.subspan(0, length), data.subspan(0, length), {.scratch = scratch});
    });
    const std::vector<std::uint32_t> board = gpu.queue.download(scratch.as<std::uint32_t>());
    CHECK(board[0] == (tiles == 0 ? UINT32_MAX : 2 * tiles));
  }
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

TEST_CASE("Sums of floats never fall at a term that is not negative, nor change at a zero", "[scan]") {
  const Gpu gpu;
  Trials trials(gpu, 12);
  std::vector<float> input = rough_floats(trials, 30'000);
  for (float& term : input)
    term = trials.below(3) == 0 ? 0 : std::ldexp(std::abs(term), -static_cast<int>(trials.below(30)));
  std::fill_n(input.begin(), 8, 0.1F);
  input[8] = 0;
  const Buffer<float> in = gpu.queue.upload(input);
  const Buffer<float> after(gpu.device, input.size());
  const Buffer<float> before(gpu.device, input.size());
  const Scan<float> scan(gpu.device);
  for (const std::size_t row : {input.size(), std::size_t{7500}, std::size_t{3750}}) {
    gpu.queue.submit([&](Commands& cmd) {
      const auto call = [&](const auto&... rows) {
        scan.inclusive(cmd, in, rows..., after);
        scan.exclusive(cmd, in, rows..., before);
      };
      row == input.size() ? call() : call(Segments::rows(row));
    });
    const std::vector<float> sums = gpu.queue.download(after);
    const std::vector<float> starts = gpu.queue.download(before);
    std::size_t faults = 0;
    for (std::size_t i = 0; i < input.size(); ++i) {
      const float previous = i % row == 0 ? 0 : sums[i - 1];
      faults += starts[i] != previous || sums[i] < previous || (input[i] == 0 && sums[i] != previous) ? 1 : 0;
    }
    CHECK(faults == 0);
    CHECK(std::abs(sums[row - 1] / std::accumulate(input.data(), input.data() + row, 0.0) - 1) < 1e-6);
  }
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
  for (const std::uint32_t length : {1000U, 3U, 0U, 500U, 999U, 200U, 1000U}) {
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
