#include <scoria/algorithm/select.hpp>

#include <catch2/catch_template_test_macros.hpp>
#include <numeric>

#include "algorithm/any_type.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

/// Zeros among any other words, from all of them to none.
std::vector<uint32_t> random_flags(Trials& trials, std::size_t size) {
  const std::size_t kept_in_16 = trials.below(5) * trials.below(5);
  std::vector<uint32_t> flags(size);
  for (uint32_t& flag : flags) flag = trials.below(16) < kept_in_16 ? 1U << trials.below(32) : 0;
  return flags;
}

enum By { word_flags, byte_flags, runs };

template <class T>
std::vector<T> elements_to_select(Trials& trials, std::size_t size) {
  if constexpr (RealNumber<T>) {
    return trials.keys<T>(size, 1 + trials.size(200));
  } else {
    return random_elements<T>(trials, size);
  }
}

template <class T>
void check_select(Trials& trials, const Select<T>& select, std::size_t size, By by, bool partition = false) {
  const bool with_positions = trials.below(3) != 0;
  const bool is_bounded = !partition && trials.below(3) == 0;
  const std::size_t room = is_bounded ? trials.size(size + 1) : size;
  const Count count = trials.count(size);
  CAPTURE(size, by, partition, with_positions, room, count.value);
  const std::vector<T> input = elements_to_select<T>(trials, size);
  const std::vector<uint32_t> flags = random_flags(trials, size);
  std::vector<std::uint8_t> bytes(size);
  std::ranges::transform(flags, bytes.begin(), [](uint32_t flag) { return static_cast<std::uint8_t>(flag % 255); });
  std::vector<T> expected = Trials::blank<T>(room + trials.below(2));
  std::vector<uint32_t> expected_positions = Trials::blank<uint32_t>(room + (by == runs ? 1 : 0));
  const Guarded<T> in = trials.guarded(input);
  const SelectFlags marks = by == byte_flags ? SelectFlags(trials.guarded(bytes).span()) : trials.guarded(flags).span();
  const Guarded<T> out = trials.guarded(expected);
  const Guarded<uint32_t> positions = trials.guarded(expected_positions);
  const Guarded<uint32_t> kept = trials.guarded(Trials::blank<uint32_t>(1));

  SelectOptions options{.count = count.span, .positions = with_positions ? positions.span() : Span<uint32_t>()};
  if (is_bounded) options.capacity = room;
  trials.queue.submit([&](Commands& cmd) {
    if constexpr (RealNumber<T>) {
      if (by == runs) return select.runs(cmd, in.span(), out.span(), kept.span(), options);
    }
    if (partition) return select.partition(cmd, in.span(), marks, out.span(), kept.span(), options);
    select.flagged(cmd, in.span(), marks, out.span(), kept.span(), options);
  });

  std::vector<uint32_t> order(count.value);
  std::iota(order.begin(), order.end(), 0U);
  const auto others = std::stable_partition(order.begin(), order.end(), [&](uint32_t i) {
    if constexpr (RealNumber<T>) {
      if (by == runs) return i == 0 || !is_same_key(input[i - 1], input[i]);
    }
    return flags[i] != 0;
  });
  REQUIRE(kept.download()[0] == static_cast<uint32_t>(others - order.begin()));
  if (!partition) order.erase(others, order.end());
  for (std::size_t i = 0; i < std::min(order.size(), room); ++i) expected[i] = input[order[i]];
  if (by == runs) order.push_back(static_cast<uint32_t>(count.value));
  std::copy_n(order.begin(), std::min(order.size(), expected_positions.size()), expected_positions.begin());
  REQUIRE(first_difference(out.download(), expected) == nowhere);
  if (with_positions) REQUIRE(first_difference(positions.download(), expected_positions) == nowhere);
}

TEMPLATE_TEST_CASE("Select equals a loop on the host", "[select]", float, std::int16_t, double) {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Select<TestType> select(gpu.device, tiny_tiles);
  for (const By by : {word_flags, runs}) {
    for (const std::size_t size : {0U, 0U, 1U, 3U, 32U, 33U, 191U, 192U, 193U, 1536U, 1537U})
      check_select(trials, select, size, by);
    for (int i = 0; i < 12; ++i) check_select(trials, select, trials.size(5000), by);
  }
}

TEST_CASE("Select and partition move any type by byte flags", "[select]") {
  FakeDriver fake;
  const Gpu gpu(fake);
  Trials trials(gpu, 5);
  const Select<std::array<uint32_t, 3>> words(gpu.device, tiny_tiles);
  const Select<std::array<std::uint8_t, 3>> bytes(gpu.device, tiny_tiles);
  const Select<std::array<std::uint64_t, 4>> quads(gpu.device, tiny_tiles);
  for (const std::size_t size : {0U, 1U, 191U, 192U, 193U, 1000U, 3000U, 3001U}) {
    check_select(trials, words, size, byte_flags);
    check_select(trials, words, size, byte_flags, true);
    check_select(trials, bytes, size, word_flags, true);
    check_select(trials, quads, size, word_flags);
  }
}

TEST_CASE("Select is right with the device's own tuning", "[select][subgroups]") {
  const Gpu gpu;
  Trials trials(gpu, 2);
  const Select<uint32_t> select(gpu.device);
  for (int i = 0; i < 6; ++i) check_select(trials, select, 50'003, i % 2 == 0 ? runs : word_flags);
}

TEST_CASE("Select needs no other workgroup to make progress", "[select]") {
  const Gpu gpu;
  Trials trials(gpu, 3);
  ScanTuning tuning = impatient;
  tuning.items = 9;  // two words of marks a thread
  const Select<uint32_t> select(gpu.device, tuning);
  for (int i = 0; i < 10; ++i) check_select(trials, select, 5000 + trials.below(5000), i % 2 == 0 ? runs : word_flags);
}

TEST_CASE("Both zeros are one run, and so are all NaNs", "[select]") {
  const Gpu gpu;
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float infinity = std::numeric_limits<float>::infinity();
  const Buffer<float> in = gpu.queue.upload(std::vector{-0.0F, 0.0F, 1e-45F, infinity, -nan, nan, 0.0F});
  const Buffer<float> out(gpu.device, 7);
  const Buffer<uint32_t> offsets(gpu.device, 8);
  const Buffer<uint32_t> runs(gpu.device, 1);
  const Select<float> select(gpu.device, tiny_tiles);
  gpu.queue.submit([&](Commands& cmd) { select.runs(cmd, in, out, runs, {.positions = offsets}); });
  CHECK(gpu.queue.download(runs)[0] == 5);
  CHECK(gpu.queue.download(offsets.subspan(0, 6)) == std::vector<uint32_t>{0, 2, 3, 4, 6, 7});
  CHECK(first_difference(gpu.queue.download(out.subspan(0, 5)), {-0.0F, 1e-45F, infinity, -nan, 0.0F}) == nowhere);
}

TEMPLATE_TEST_CASE("Select soak", "[.soak]", float, std::int64_t) {
  const Gpu gpu;
  Trials trials(gpu, 4);
  for (const Select<TestType>& select : {Select<TestType>(gpu.device), Select<TestType>(gpu.device, {})}) {
    for (int i = 0; i < 6; ++i) check_select(trials, select, trials.below(2'000'000), i % 2 == 0 ? runs : word_flags);
  }
}

}  // namespace
