#include <scoria/sort/merge.hpp>

#include <numeric>

#include "algorithm/any_type.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

/// The positions in `keys` of the merge of its first `a_count` with the `b_count` from `b_first`.
template <class Before>
std::vector<std::size_t> merged_order(std::size_t a_count, std::size_t b_first, std::size_t b_count, Before before) {
  std::vector<std::size_t> all(b_first + b_count);
  std::iota(all.begin(), all.end(), std::size_t{0});
  std::vector<std::size_t> order(a_count + b_count);
  std::merge(all.data(), all.data() + a_count, all.data() + b_first, all.data() + all.size(), order.begin(), before);
  return order;
}

template <class Key, class Value>
void check_merge(const Gpu& gpu, const Merge<Key, Value>& merge) {
  using Item = std::conditional_t<std::is_void_v<Value>, uint32_t, Value>;
  Trials trials(gpu, sizeof(Key));
  const std::size_t tile = merge.tuning().size();
  for (std::size_t trial = 0; trial < 36; ++trial) {
    const std::size_t a_size = trial < 9 ? trial / 3 * tile : trials.size(40 * tile);
    const std::size_t b_size = trial < 9 ? trial % 3 : trials.size(40 * tile);
    const Count a_count = trials.count(a_size);
    const Count b_count = trials.count(b_size);
    const bool descends = trials.below(2) == 0;
    // The last trials' keys are in no order: the result is then unspecified, but the guards must hold.
    const bool is_sorted = trial < 32;
    CAPTURE(trial, a_size, b_size, a_count.value, b_count.value, descends);
    const auto before = [&](Key x, Key y) { return descends ? comes_before(y, x) : comes_before(x, y); };
    std::vector<Key> keys = trials.keys<Key>(a_size + b_size);
    if (is_sorted) {
      std::sort(keys.data(), keys.data() + a_count.value, before);
      std::sort(keys.data() + a_size, keys.data() + a_size + b_count.value, before);
    }
    const std::vector<Item> values = random_elements<Item>(trials, keys.size());
    std::vector<Key> expected_keys = Trials::blank<Key>(keys.size());
    std::vector<Item> expected_values(keys.size());

    const Span<Key> in_keys = trials.guarded(keys).span();
    const Span<Item> in_values = trials.guarded(values).span();
    const Guarded<Key> out_keys = trials.guarded(expected_keys);
    const Guarded<Item> out_values = trials.guarded(expected_values);
    const Guarded<std::byte> scratch(gpu.queue, std::vector(merge.scratch_bytes(keys.size()), std::byte{0xEE}), 64);
    const MergeOptions options{descends ? Order::descending : Order::ascending, a_count.span, b_count.span,
                               trial % 2 == 0 ? scratch.span() : Span<std::byte>()};
    gpu.queue.submit([&](Commands& cmd) {
      if constexpr (std::is_void_v<Value>) {
        merge(cmd, in_keys.subspan(0, a_size), in_keys.subspan(a_size), out_keys.span(), options);
      } else {
        merge(cmd, in_keys.subspan(0, a_size), in_values.subspan(0, a_size), in_keys.subspan(a_size),
              in_values.subspan(a_size), out_keys.span(), out_values.span(), options);
      }
    });
    static_cast<void>(scratch.download());
    const std::vector<Key> got_keys = out_keys.download();
    const std::vector<Item> got_values = out_values.download();
    if (!is_sorted) continue;

    std::size_t next = 0;
    const auto by_key = [&](std::size_t i, std::size_t j) { return before(keys[i], keys[j]); };
    for (const std::size_t from : merged_order(a_count.value, a_size, b_count.value, by_key)) {
      if (!std::is_void_v<Value>) expected_values[next] = values[from];
      expected_keys[next++] = keys[from];
    }
    REQUIRE(first_difference(got_keys, expected_keys) == nowhere);
    REQUIRE(first_difference(got_values, expected_values) == nowhere);
  }
}

TEST_CASE("Merge equals std::merge", "[merge][subgroups]") {
  const Gpu gpu;
  check_merge(gpu, Merge<float, uint32_t>(gpu.device, {}));
}

TEST_CASE("Merge takes wide keys, long values and none", "[merge]") {
  const Gpu gpu;
  check_merge(gpu, Merge<std::int64_t>(gpu.device, {.threads = 16, .items = 4}));
  check_merge(gpu, Merge<double, std::array<uint32_t, 3>>(gpu.device, {.threads = 16, .items = 3}));
}

TEST_CASE("Merge refuses spans that do not fit", "[merge]") {
  const Gpu gpu;
  const Merge<float, uint32_t> merge(gpu.device);
  const Buffer<float> keys(gpu.device, 4);
  const Buffer<uint32_t> values(gpu.device, 4);
  const Buffer<float> out(gpu.device, 8);
  const Buffer<uint32_t> out_values(gpu.device, 8);
  gpu.queue.submit([&](Commands& cmd) {
    const auto refused = [&](const Span<float>& b, const Span<uint32_t>& b_values, std::string_view words) {
      return refuses([&] { merge(cmd, keys, values, b, b_values, out, out_values); }, ErrorKind::invalid_argument,
                     {words});
    };
    CHECK(refused(keys.subspan(1), values.subspan(1), "the output has 8 elements, but needs 7"));
    CHECK(refused(keys, values.subspan(1), "the second span of values has 3"));
    CHECK(refused(out.subspan(4), values, "the output overlaps the second input"));
  });
}

}  // namespace
