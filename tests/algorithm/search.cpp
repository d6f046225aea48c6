#include <scoria/algorithm/search.hpp>

#include <catch2/catch_template_test_macros.hpp>

#include "algorithm/trial.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

template <class T>
void check_search(Trials& trials, const Search<T>& search, std::size_t sorted_size, std::size_t size) {
  const Count count = trials.count(size);
  const Count sorted_count = trials.count(sorted_size);
  CAPTURE(sorted_size, size, count.value, sorted_count.value);
  // Drawn together, so that many values are among the sorted keys.
  std::vector<T> sorted = trials.keys<T>(sorted_size + size);
  const std::vector<T> values(sorted.data() + sorted_size, sorted.data() + sorted.size());
  sorted.resize(sorted_size);
  const T* first = sorted.data();
  const T* end = first + sorted_count.value;
  std::sort(sorted.data(), sorted.data() + sorted_count.value, comes_before<T>);

  std::vector<uint32_t> expected_lower = Trials::blank<uint32_t>(size);
  std::vector<uint32_t> expected_upper = expected_lower;
  const Span<const T> in_sorted = trials.guarded(sorted).span();
  const Span<const T> in_values = trials.guarded(values).span();
  const Guarded<uint32_t> lower = trials.guarded(expected_lower);
  const Guarded<uint32_t> upper = trials.guarded(expected_upper);
  const Guarded<std::byte> scratch(trials.queue, std::vector<std::byte>(search.scratch_bytes(sorted_size, size)), 64);
  trials.queue.submit([&](Commands& cmd) {
    search.lower_bound(cmd, in_sorted, in_values, lower.span(), {count.span, sorted_count.span});
    search.upper_bound(cmd, in_sorted, in_values, upper.span(), {count.span, sorted_count.span, scratch.span()});
  });
  static_cast<void>(scratch.download());

  for (std::size_t i = 0; i < count.value; ++i) {
    const auto [low, high] = std::equal_range(first, end, values[i], comes_before<T>);
    expected_lower[i] = static_cast<uint32_t>(low - first);
    expected_upper[i] = static_cast<uint32_t>(high - first);
  }
  REQUIRE(first_difference(lower.download(), expected_lower) == nowhere);
  REQUIRE(first_difference(upper.download(), expected_upper) == nowhere);
}

TEMPLATE_TEST_CASE("Search equals std::equal_range", "[search]", uint32_t, std::int32_t, float, std::uint64_t,
                   std::int64_t, double) {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Search<TestType> search(gpu.device);
  for (const std::size_t sorted_size : {0U, 1U, 2U}) {
    for (const std::size_t size : {0U, 128U, 129U}) check_search(trials, search, sorted_size, size);
  }
  for (int i = 0; i < 15; ++i) check_search(trials, search, trials.size(3000), trials.size(1000));

  const Search<TestType> indexed(gpu.device, {.indexed_from = 8});
  for (const std::size_t sorted_size : {8U, 63U, 64U, 65U, 511U, 512U, 4103U, 5000U}) {
    REQUIRE(indexed.scratch_bytes(sorted_size, 300) != 0);
    for (int i = 0; i < 2; ++i) check_search(trials, indexed, sorted_size, 300);
  }
}

}  // namespace
