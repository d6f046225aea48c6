#include <scoria/algorithm/reduce_by_key.hpp>

#include <catch2/catch_template_test_macros.hpp>
#include <complex>
#include <numeric>

#include "algorithm/trial.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

/// Tiles of 64 elements, or 32 of 64 bits, so that small inputs take several levels.
constexpr ReduceTuning tiny{.threads = 16, .items = 1};

using enum Operation;

/// One reduction's input and outputs, on the device and as the standard library computes them.
template <class T>
class Problem {
 public:
  Problem(Trials& trials, Operation operation, std::size_t size, std::size_t results)
      : count(trials.count(size)),
        operation_(operation),
        input_(operation == sum ? trials.terms<T>(size) : trials.keys<T>(size)),
        expected_(Trials::blank<T>(results)),
        expected_positions_(Trials::blank<uint32_t>(results)),
        in_(trials.guarded(input_)),
        out_(trials.guarded(expected_)),
        positions_(trials.guarded(expected_positions_)),
        with_positions_(operation != sum && trials.below(4) != 0) {}

  [[nodiscard]] Span<const T> in() const { return in_.span(); }
  [[nodiscard]] Span<T> out() const { return out_.span(); }
  [[nodiscard]] Span<uint32_t> positions() const { return with_positions_ ? positions_.span() : Span<uint32_t>(); }

  template <class Dispatcher, class... Arguments>
  void submit(const Queue& queue, const Dispatcher& reduce, const Arguments&... arguments) const {
    queue.submit([&](Commands& cmd) {
      if (operation_ == sum) reduce.sum(cmd, arguments...);
      if (operation_ == minimum) reduce.minimum(cmd, arguments...);
      if (operation_ == maximum) reduce.maximum(cmd, arguments...);
    });
  }

  void expect(std::size_t result, std::size_t first_index, std::size_t end_index) {
    const T* end = input_.data() + std::min(end_index, count.value);
    const T* first = std::min(input_.data() + std::min(first_index, count.value), end);
    if (operation_ == sum) {
      expected_[result] = std::accumulate(first, end, T{0}, wrapping_sum<T>);
      return;
    }
    const T* found = operation_ == minimum ? std::min_element(first, end, comes_before<T>)
                                           : std::max_element(first, end, comes_before<T>);
    expected_[result] = found != end ? *found : extreme_of_nothing();
    expected_positions_[result] = found != end ? static_cast<uint32_t>(found - input_.data()) : no_position;
  }

  void check() const {
    CAPTURE(operation_, input_.size(), count.value, expected_.size());
    REQUIRE(first_difference(out_.download(), expected_) == nowhere);
    if (with_positions_) REQUIRE(first_difference(positions_.download(), expected_positions_) == nowhere);
  }

  const Count count;

 private:
  [[nodiscard]] T extreme_of_nothing() const {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::has_infinity) return operation_ == minimum ? Limits::infinity() : -Limits::infinity();
    return operation_ == minimum ? Limits::max() : Limits::lowest();
  }

  Operation operation_;
  const std::vector<T> input_;
  std::vector<T> expected_;
  std::vector<uint32_t> expected_positions_;
  Guarded<T> in_;
  Guarded<T> out_;
  Guarded<uint32_t> positions_;
  bool with_positions_;
};

template <class T>
void check_whole(Trials& trials, const Reduce<T>& reduce, Operation operation, std::size_t size) {
  Problem<T> problem(trials, operation, size, 1);
  problem.submit(trials.queue, reduce, problem.in(), problem.out(),
                 ReduceOptions{problem.count.span, problem.positions()});
  problem.expect(0, 0, size);
  problem.check();
}

template <class T>
void check_segments(Trials& trials, const Reduce<T>& reduce, Operation operation, std::size_t size,
                    const Segments& segments, const std::vector<uint32_t>& offsets) {
  Problem<T> problem(trials, operation, size, offsets.size() - 1);
  const Count segment_count = trials.count(offsets.size() - 1);
  problem.submit(trials.queue, reduce, problem.in(), segments, problem.out(),
                 ReduceOptions{problem.count.span, problem.positions(), segment_count.span});
  for (std::size_t i = 0; i < segment_count.value; ++i) problem.expect(i, offsets[i], offsets[i + 1]);
  problem.check();
}

/// Segments from empty to most of the span, which need not cover it.
template <class T>
void check_offsets(Trials& trials, const Reduce<T>& reduce, Operation operation, std::size_t size) {
  std::vector<uint32_t> offsets(1 + trials.size(size / 8 + 3) / (1 + trials.below(2) * 100));
  const std::size_t crowded = 1 + trials.size(size);
  for (uint32_t& offset : offsets) offset = static_cast<uint32_t>(trials.below(crowded));
  offsets.push_back(static_cast<uint32_t>(size + 2 - trials.below(3)));
  std::sort(offsets.begin(), offsets.end());
  check_segments(trials, reduce, operation, size, Segments::offsets(trials.guarded(offsets).span()), offsets);
}

template <class T>
void check_rows(Trials& trials, const Reduce<T>& reduce, Operation operation, std::size_t rows, uint32_t length) {
  std::vector<uint32_t> offsets{0};
  while (offsets.size() <= rows) offsets.push_back(offsets.back() + length);
  check_segments(trials, reduce, operation, rows * length, Segments::rows(length), offsets);
}

template <class Key, class T>
void check_by_key(Trials& trials, const ReduceByKey<Key, T>& reduce, Operation operation, std::size_t size) {
  Problem<T> problem(trials, operation, size, size);
  const std::vector<Key> keys = trials.keys<Key>(size, 1 + trials.size(size / 4));
  std::vector<Key> expected_keys = Trials::blank<Key>(size);
  const Guarded<Key> run_keys = trials.guarded(expected_keys);
  const Guarded<uint32_t> runs = trials.guarded(Trials::blank<uint32_t>(1));
  problem.submit(trials.queue, reduce, trials.guarded(keys).span(), problem.in(), run_keys.span(), problem.out(),
                 runs.span(), ReduceByKeyOptions{problem.count.span, problem.positions()});

  uint32_t run = 0;
  for (std::size_t first = 0, end = 0; first < problem.count.value; first = end, ++run) {
    while (end < problem.count.value && is_same_key(keys[first], keys[end])) ++end;
    expected_keys[run] = keys[first];
    problem.expect(run, first, end);
  }
  REQUIRE(runs.download()[0] == run);
  REQUIRE(first_difference(run_keys.download(), expected_keys) == nowhere);
  problem.check();
}

TEMPLATE_TEST_CASE("Reduce equals the standard library's", "[reduce]", std::int32_t, float, std::uint64_t, std::int64_t,
                   double) {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Reduce<TestType> reduce(gpu.device, tiny);
  for (const Operation operation : {sum, minimum, maximum}) {
    for (const std::size_t size : {0U, 1U, 32U, 33U, 63U, 64U, 65U, 1025U, 4096U, 4097U})
      check_whole(trials, reduce, operation, size);
    for (const std::size_t size : {0U, 1U, 100U, 511U, 512U, 5000U}) check_offsets(trials, reduce, operation, size);
    for (const uint32_t length : {1U, 17U, 64U, 600U, 2100U})
      check_rows(trials, reduce, operation, trials.below(20), length);
  }
}

TEST_CASE("Reduce is right with the device's own tuning, and on long segments", "[reduce][subgroups]") {
  const Gpu gpu;
  Trials trials(gpu, 2);
  const Reduce<uint32_t> reduce(gpu.device);
  for (const Operation operation : {sum, minimum, maximum}) {
    check_whole(trials, reduce, operation, 0);
    check_whole(trials, reduce, operation, 100'003);
    for (int i = 0; i < 3; ++i) check_offsets(trials, reduce, operation, 70'001);
    check_rows(trials, reduce, operation, 3, 33'333);
    check_rows(trials, reduce, operation, 0, 5);
  }
}

TEST_CASE("Offsets that fall or leave the span give empty or clamped segments", "[reduce]") {
  const Gpu gpu;
  Trials trials(gpu, 3);
  const Reduce<uint32_t> reduce(gpu.device, tiny);
  const std::vector<uint32_t> offsets{900, 5, UINT32_MAX, 0, 1000, 1001, 999};
  for (int i = 0; i < 4; ++i)
    check_segments(trials, reduce, sum, 1000, Segments::offsets(gpu.queue.upload(offsets)), offsets);
}

TEST_CASE("One segment of millions among many empty ones is summed in full", "[reduce]") {
  const Gpu gpu;
  const Buffer<uint32_t> ones(gpu.device, 2'200'000);
  std::vector<uint32_t> offsets(200'000, 2'199'999);
  offsets[0] = 1;
  const Buffer<uint32_t> sums(gpu.device, offsets.size() - 1);
  const Segments segments = Segments::offsets(gpu.queue.upload(offsets));
  const Reduce<uint32_t> reduce(gpu.device, tiny);
  gpu.queue.submit([&](Commands& cmd) {
    cmd.fill(ones, 1U);
    reduce.sum(cmd, ones, segments, sums);
  });
  std::vector<uint32_t> expected(sums.size());
  expected[0] = 2'199'998;
  CHECK(first_difference(gpu.queue.download(sums), expected) == nowhere);
}

TEST_CASE("A float sum stays close where adding from left to right stalls", "[reduce]") {
  const Gpu gpu;
  std::vector<float> input(100'000, 0.25F);
  input[0] = 1e7F;
  const Buffer<float> in = gpu.queue.upload(input);
  const Buffer<float> result(gpu.device, 1);
  const Reduce<float> reduce(gpu.device, tiny);
  gpu.queue.submit([&](Commands& cmd) { reduce.sum(cmd, in, result); });
  CHECK(std::abs(gpu.queue.download(result)[0] - 10'025'000.0F) <= 4);
}

TEST_CASE("A reduction of few tiles takes one dispatch, and rounds as it does in two", "[reduce]") {
  const Gpu gpu;
  Trials trials(gpu, 9);
  const Reduce<float> reduce(gpu.device, tiny);
  std::vector<float> input(3000);
  for (float& term : input) term = 1 / static_cast<float>(1 + trials.below(999));
  const Buffer<float> in = gpu.queue.upload(input);
  const Buffer<float> sums(gpu.device, 3);
  const Buffer<std::byte> scratch(gpu.device, reduce.scratch_bytes(in.size()));
  const auto names = std::make_shared<CommandNames>();
  gpu.queue.submit([&](Commands& cmd) {
    cmd.observe(names);
    reduce.sum(cmd, in.subspan(1000), sums.subspan(0, 1));
    reduce.sum(cmd, in, sums.subspan(1, 1));
    CHECK(names->seen.size() == 2);
    reduce.sum(cmd, in, sums.subspan(2), {.scratch = scratch});
    CHECK(names->seen.size() == 4);
  });
  const std::vector<float> got = gpu.queue.download(sums);
  CHECK(got[1] == got[2]);
  CHECK(std::abs(got[1] / std::accumulate(input.begin(), input.end(), 0.0) - 1) < 1e-6);
}

TEST_CASE("ReduceByKey equals a loop on the host", "[reduce]") {
  const Gpu gpu;
  Trials trials(gpu, 4);
  const ReduceByKey<float, std::int64_t> reduce(gpu.device);
  for (const Operation operation : {sum, maximum}) {
    for (const std::size_t size : {0U, 1U, 2U, 500U, 3000U, 3000U, 40'000U})
      check_by_key(trials, reduce, operation, size);
  }
}

TEST_CASE("ReduceByKey carries runs across many tiles, silent ones too", "[reduce]") {
  const Gpu gpu;
  Trials trials(gpu, 6);
  const ReduceByKey<std::int32_t, float> reduce(gpu.device, impatient);
  for (const Operation operation : {sum, minimum}) {
    for (const std::size_t size : {1U, 191U, 192U, 193U, 194U, 2000U, 2001U, 4002U, 4003U})
      check_by_key(trials, reduce, operation, size);
  }
}

TEST_CASE("ReduceByKey counts the keys of each run, in scratch that follows the tiles", "[reduce][subgroups]") {
  const Gpu gpu;
  const ReduceByKey<half> by_key(gpu.device, tiny_tiles);
  std::vector<half> keys(500, half(2.5F));
  keys.insert(keys.end(), {half(-0.0F), half(0.0F), half::from_bits(0x7E01), half::from_bits(0xFE00), half(2.5F)});
  const Buffer<half> run_keys(gpu.device, keys.size());
  const Buffer<uint32_t> lengths(gpu.device, keys.size());
  const Buffer<uint32_t> runs(gpu.device, 1);
  const Buffer<half> in = gpu.queue.upload(keys);
  gpu.queue.submit([&](Commands& cmd) { by_key.count(cmd, in, run_keys, lengths, runs); });
  CHECK(gpu.queue.download(runs)[0] == 4);
  CHECK(gpu.queue.download(lengths.subspan(0, 4)) == std::vector<uint32_t>{500, 2, 2, 1});
  CHECK(first_difference(gpu.queue.download(run_keys.subspan(0, 4)), {keys[0], keys[500], keys[502], keys[0]}) ==
        nowhere);
  CHECK(by_key.scratch_bytes(192'000) < 21'000);
}

template <class T, class Sum>
void check_sums(Trials& trials, const Reduce<T, Sum>& reduce, const std::vector<T>& input) {
  const std::size_t row = input.size() / 2;
  const auto total = [&](std::size_t first, std::size_t end) {
    return std::accumulate(input.data() + first, input.data() + end, Sum{}, [](Sum a, T b) { return a + b; });
  };
  const Guarded<T> in = trials.guarded(input);
  const Guarded<Sum> out = trials.guarded(Trials::blank<Sum>(3));
  trials.queue.submit([&](Commands& cmd) {
    reduce.sum(cmd, in.span(), out.span().subspan(0, 1));
    reduce.sum(cmd, in.span(), Segments::rows(row), out.span().subspan(1));
  });
  CHECK(first_difference(out.download(), {total(0, 2 * row), total(0, row), total(row, 2 * row)}) == nowhere);
}

TEST_CASE("A sum of halves is rounded to the nearest, and overflows", "[reduce]") {
  const Gpu gpu;
  const std::vector<float> terms{60000, 60000, 2048, 3, -2048, -1, 65504, 15, 65504, 16};
  const Buffer<half> in = gpu.queue.upload(std::vector<half>(terms.begin(), terms.end()));
  const Buffer<half> out(gpu.device, terms.size() / 2);
  gpu.queue.submit([&](Commands& cmd) { Reduce<half>(gpu.device, tiny).sum(cmd, in, Segments::rows(2), out); });
  const std::vector<half> sums = gpu.queue.download(out);
  CHECK(std::vector<float>(sums.begin(), sums.end()) == std::vector<float>{INFINITY, 2052, -2048, 65504, INFINITY});
}

TEST_CASE("Reduce takes narrow and complex numbers, and sums into wider types", "[reduce]") {
  const Gpu gpu;
  Trials trials(gpu, 7);
  const std::vector<float> small = trials.terms<float>(5002);
  std::vector<std::complex<float>> points;
  points.reserve(small.size());
  for (const float x : small) points.emplace_back(x, 1);
  check_sums(trials, Reduce<uint32_t, std::uint64_t>(gpu.device, tiny), trials.terms<uint32_t>(5002));
  check_sums(trials, Reduce<half, float>(gpu.device, tiny), std::vector<half>(small.begin(), small.end()));
  check_sums(trials, Reduce<float, double>(gpu.device, tiny), small);
  check_sums(trials, Reduce<std::complex<float>>(gpu.device, tiny), points);
  check_sums(trials, Reduce<std::complex<double>>(gpu.device, tiny), {points.begin(), points.end()});
  // With a choice of tiles.
  const Reduce<std::int8_t> bytes(gpu.device, {.threads = 16, .items = 4, .fewest_tiles = 4});
  for (const std::size_t size : {0U, 100U, 300U, 3000U}) check_whole(trials, bytes, maximum, size);
  check_offsets(trials, bytes, sum, 1000);
}

TEST_CASE("Reduce soak", "[.soak]") {
  const Gpu gpu;
  Trials trials(gpu, 5);
  const Reduce<float> reduce(gpu.device);
  const Reduce<std::int64_t> wide(gpu.device);
  const ReduceByKey<float, std::int64_t> by_key(gpu.device);
  for (const Operation operation : {sum, minimum, maximum}) {
    check_whole(trials, reduce, operation, trials.below(2'000'000));
    check_whole(trials, wide, operation, trials.below(2'000'000));
    check_offsets(trials, reduce, operation, trials.below(2'000'000));
    check_rows(trials, wide, operation, 1'500'000, 1);
    check_by_key(trials, by_key, operation, trials.below(2'000'000));
  }
}

}  // namespace
