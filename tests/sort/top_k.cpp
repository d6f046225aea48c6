#include <scoria/sort/top_k.hpp>

#include <numeric>
#include <set>

#include <catch2/catch_template_test_macros.hpp>

#include "algorithm/any_type.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

/// A k of up to 6 has the short descent and of up to 30 the other; small inputs have pyramids of several levels.
/// A whole span has enough workgroups for the longer digits, and several segments have not.
constexpr TopKTuning tiny_top{.segment = {64, 4}, .short_segment = {16, 4}, .shared = {32, 2}, .groups = 9};

using Kernels = std::set<std::string>;

template <class T>
std::vector<T> draw_input(Trials& trials, std::size_t size) {
  std::vector<T> keys = any_keys<T>(trials, size);
  const std::size_t way = trials.below(6);
  if (way < 2) std::sort(keys.begin(), keys.end(), comes_before<T>);
  if (way == 1) std::reverse(keys.begin(), keys.end());
  // All equal, or masked but for a few.
  const std::size_t spared_one_in = way == 2 ? 1 + trials.size(20'000) : 1;
  for (T& key : keys) key = trials.below(spared_one_in) == 0 ? key : keys[0];
  return keys;
}

template <class T>
T padding(Order order) {
  if constexpr (std::integral<T>) {
    return order == Order::descending ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
  } else {
    return static_cast<T>(order == Order::descending ? -HUGE_VALF : NAN);
  }
}

/// The whole span, rows or offsets, by `way`.
struct Cuts {
  Cuts(Trials& trials, std::size_t way, std::size_t most) {
    const std::size_t count = way == 0 ? 1 : 1 + trials.size(20);
    const std::size_t length = 1 + trials.size(most / count);
    offsets.push_back(way == 2 ? static_cast<uint32_t>(trials.below(100)) : 0);
    for (std::size_t i = 0; i < count; ++i) {
      offsets.push_back(offsets.back() + static_cast<uint32_t>(way == 2 ? trials.size(2 * length) : length));
    }
    size = way == 2 ? offsets.back() - trials.below(offsets.back() / 8 + 1) + trials.below(99) : offsets.back();
    most_k = way == 2 ? 2 * length : length;
    if (way != 0) segments = way == 1 ? Segments::rows(length) : Segments::offsets(trials.guarded(offsets).span());
  }

  std::vector<uint32_t> offsets;
  std::size_t size;
  std::size_t most_k;
  std::optional<Segments> segments;
};

/// The first k of a stable sort of each segment, as positions in it.
std::vector<uint32_t> best_indices(const std::vector<uint32_t>& offsets, std::size_t count, std::size_t k,
                                   const std::function<bool(std::size_t, std::size_t)>& before) {
  std::vector<uint32_t> best;
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    const std::size_t first = std::min<std::size_t>(offsets[segment], count);
    std::vector<uint32_t> order(std::min<std::size_t>(offsets[segment + 1], count) - first);
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return before(first + a, first + b); });
    order.resize(k, no_position);
    best.insert(best.end(), order.begin(), order.end());
  }
  return best;
}

/// Draws k from `ks`, and the first `ways` of Cuts. Returns the kernels that were recorded.
template <class T>
Kernels check_top_k(const Gpu& gpu, const TopK<T>& top, std::pair<std::size_t, std::size_t> ks, std::size_t trial_count,
                    std::size_t ways = 3) {
  const auto [least_k, most_k] = ks;
  Trials trials(gpu, most_k);
  const auto names = std::make_shared<CommandNames>();
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    const Cuts cuts(trials, trial % ways, 30'000);
    const std::size_t k = std::min(least_k + trials.size(most_k - least_k), cuts.most_k);
    const std::vector<T> keys = draw_input<T>(trials, cuts.size);
    const Count count = trials.count(cuts.size);
    const Order order = trials.below(2) == 0 ? Order::ascending : Order::descending;
    CAPTURE(trial, cuts.size, cuts.offsets, k, count.value, order);
    const std::vector<uint32_t> expected =
        best_indices(cuts.offsets, count.value, k, [&](std::size_t a, std::size_t b) {
          return order == Order::ascending ? comes_before(keys[a], keys[b]) : comes_before(keys[b], keys[a]);
        });

    const Span<const T> in = trials.guarded(keys).span();
    const Guarded<T> values = trials.guarded(random_elements<T>(trials, expected.size()));
    const Guarded<uint32_t> indices = trials.guarded(Trials::blank<uint32_t>(expected.size()));
    const std::size_t bytes =
        cuts.segments ? top.scratch_bytes(cuts.size, *cuts.segments, k) : top.scratch_bytes(cuts.size, k);
    const Guarded<std::byte> scratch(gpu.queue, std::vector(trial % 2 * bytes, std::byte{0xEE}), 64);
    const TopKOptions options{order, count.span, trial % 2 != 0 ? scratch.span() : Span<std::byte>()};
    gpu.queue.submit([&](Commands& cmd) {
      cmd.observe(names);
      cuts.segments ? top(cmd, in, *cuts.segments, k, values.span(), indices.span(), options)
                    : top(cmd, in, k, values.span(), indices.span(), options);
    });
    static_cast<void>(scratch.download());
    REQUIRE(first_difference(indices.download(), expected) == nowhere);

    const std::vector<T> got = values.download();
    std::vector<T> expected_values;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const T filler = is_same_key(got[i], padding<T>(order)) ? got[i] : padding<T>(order);
      expected_values.push_back(expected[i] == no_position ? filler : keys[cuts.offsets[i / k] + expected[i]]);
    }
    REQUIRE(first_difference(got, expected_values) == nowhere);
  }
  return {names->seen.begin(), names->seen.end()};
}

TEMPLATE_TEST_CASE("Top-k for a small k equals the start of a stable sort", "[top_k]", std::int8_t, float,
                   std::int64_t) {
  FakeDriver fake;
  const Gpu gpu(fake);
  const TopK<TestType> top(gpu.device, tiny_top);
  CHECK(std::ranges::includes(check_top_k(gpu, top, {0, sizeof(TestType) == 1 ? 14 : 30}, 36),
                              Kernels{"top-k descent", "top-k pyramid", "top-k short descent"}));
}

// The sort of the results takes long to compile, so only one type has segments and every size.
TEST_CASE("Top-k for a large k equals the start of a stable sort", "[top_k]") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const Kernels expected{"top-k pyramid", "top-k select"};
  const TopK<float> top(gpu.device, tiny_top);
  CHECK(std::ranges::includes(check_top_k(gpu, top, {31, 60}, 24), expected));
  CHECK(check_top_k(gpu, top, {200, 100'000}, 9).contains("top-k select"));
  CHECK(std::ranges::includes(check_top_k(gpu, TopK<half>(gpu.device, tiny_top), {31, 60}, 10, 1), expected));
  CHECK(std::ranges::includes(check_top_k(gpu, TopK<std::int64_t>(gpu.device, tiny_top), {31, 60}, 10, 1), expected));
}

TEST_CASE("Top-k is right in the device's own shape", "[top_k][subgroups]") {
  const Gpu gpu;
  CHECK(check_top_k(gpu, TopK<half>(gpu.device, {}), {1, 100}, 18).contains("top-k descent"));
}

TEST_CASE("Top-k refuses spans that do not fit", "[top_k]") {
  const Gpu gpu;
  const TopK<float> top(gpu.device);
  const Buffer<float> in(gpu.device, 12);
  const Buffer<float> values(gpu.device, 4);
  const Buffer<uint32_t> indices(gpu.device, 4);
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { top(cmd, in.subspan(9), 4, values, indices); }, invalid, {"k is 4", "input has only 3"}));
    CHECK(refuses([&] { top(cmd, in, Segments::rows(3), 4, values, indices); }, invalid, {"a row has only 3"}));
    CHECK(refuses([&] { top(cmd, in, Segments::rows(4), 2, values, indices); }, invalid, {"values has 4", "needs 6"}));
    CHECK(refuses([&] { top(cmd, in, 4, in.subspan(8), indices); }, invalid, {"overlaps the input"}));
  });
  CHECK(refuses([&] { static_cast<void>(TopK<float>(gpu.device, {.shared = {16, 1}})); }, invalid, {"tile is 16"}));
}

}  // namespace
