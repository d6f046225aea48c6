// Long runs for a real GPU, with its own row of the tuning table. Run them by name or with "[soak]"; Catch2's
// --rng-seed varies them, so that several processes can share the work.
#include <cstdint>
#include <random>
#include <vector>

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <scoria/sort/radix_sort.hpp>

#include "sort/trial.hpp"
#include "support/gpu.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortKernels;
using Kind = SortTypes::Kind;

TEST_CASE("Soak: every type at every boundary of the device's tuning", "[.soak]") {
  const Gpu gpu;
  std::mt19937_64 random(Catch::getSeed());
  const std::uint32_t key_bytes = GENERATE(1U, 2U, 4U, 8U);
  for (const std::uint32_t value_bytes : {0U, 4U, 20U}) {
    DYNAMIC_SECTION(key_bytes << " and " << value_bytes << " bytes") {
      const SortTypes types{key_bytes, static_cast<Kind>(random() % (key_bytes == 1 ? 2 : 3)), value_bytes};
      const SortKernels kernels(gpu.device, types, sort_tuning(gpu.device.info(), key_bytes, value_bytes));
      for (const std::size_t size : boundary_sizes(kernels.tuning(), 1U << 22U)) {
        if (size < (1U << 20U) || random() % 3 == 0)
          run_trial(gpu.queue, kernels, draw_trial(types, size, random), random);
      }
      for (const std::uint32_t longest : {40U, 5000U, 1000000U}) {
        run_trial(gpu.queue, kernels, draw_segments(types, 1000000, longest, random), random);
      }
    }
  }
}

/// Whether `order` is the stable sort of `keys`. Linear, so that the GPU sets the pace.
template <class Key>
bool is_stable_order(const std::vector<Key>& keys, const std::vector<std::uint32_t>& order) {
  const Key* key = keys.data();
  const std::uint32_t* index = order.data();
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (index[i] >= order.size()) return false;
    if (i > 0 &&
        !(key[index[i - 1]] < key[index[i]] || (key[index[i - 1]] == key[index[i]] && index[i - 1] < index[i])))
      return false;
  }
  return true;
}

/// Random stretches of one pool of keys, each argsorted and sorted alone.
template <class Key>
void soak_large_sorts(const Gpu& gpu, Spread spread, int rounds, std::mt19937_64& random) {
  const Bits bits = make_keys({sizeof(Key), Kind::unsigned_integer, 0}, 3'000'000, spread, random);
  const std::vector<Key> pool(bits.begin(), bits.end());
  const Buffer<Key> all = gpu.queue.upload(pool);
  const Buffer<Key> sorted(gpu.device, pool.size());
  const Buffer<std::uint32_t> order(gpu.device, pool.size());
  SortTuning tuning = sort_tuning(gpu.device, sizeof(Key));
  tuning.finish_from = 1U << 20U;
  const RadixSort<Key> sort(gpu.device, tuning);
  for (int round = 0; round < rounds; ++round) {
    const std::size_t count = 270'000 + (random() % 2'700'000 >> random() % 4);
    const std::size_t first = random() % (pool.size() - count);
    INFO(sizeof(Key) << "-byte keys, spread " << static_cast<int>(spread) << ", " << count << " from " << first);
    gpu.queue.submit([&](Commands& cmd) {
      sort.argsort(cmd, all.subspan(first, count), order.subspan(0, count));
      sort.sort_copy(cmd, all.subspan(first, count), sorted.subspan(0, count));
    });
    const std::vector<Key> keys(pool.data() + first, pool.data() + first + count);
    const std::vector<std::uint32_t> found = gpu.queue.download(order.subspan(0, count));
    REQUIRE(is_stable_order(keys, found));
    std::vector<Key> expected(count);
    for (std::size_t i = 0; i < count; ++i) expected[i] = keys[found[i]];
    REQUIRE((gpu.queue.download(sorted.subspan(0, count)) == expected));
  }
}

TEST_CASE("Soak: a thousand large sorts", "[.soak]") {
  const Gpu gpu;
  std::mt19937_64 random(Catch::getSeed());
  for (int spread = 0; spread < spread_count; ++spread) {
    soak_large_sorts<std::uint32_t>(gpu, static_cast<Spread>(spread), 25, random);
    soak_large_sorts<std::uint64_t>(gpu, static_cast<Spread>(spread), 25, random);
  }
}

/// A permutation of 0 to `count` - 1 in, times `step`, so the answer is known.
void sort_known(std::size_t count, std::uint32_t step, std::uint32_t (*key_at)(std::size_t index, std::size_t count)) {
  const Gpu gpu;
  std::vector<std::uint32_t> host(count);
  for (std::size_t i = 0; i < count; ++i) host[i] = key_at(i, count) * step;
  const Buffer<std::uint32_t> keys = gpu.queue.upload(host);
  const RadixSort<std::uint32_t> sort(gpu.device);
  gpu.queue.submit([&](Commands& cmd) { sort(cmd, keys); });
  gpu.queue.download(keys, host);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += host[i] != i * step ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("Soak: 2^29 + 1 reversed keys", "[.soak]") {
  sort_known((std::size_t{1} << 29U) + 1, 1,
             [](std::size_t i, std::size_t count) { return static_cast<std::uint32_t>(count - 1 - i); });
}

std::uint32_t shuffled(std::size_t index, std::size_t count) {
  return static_cast<std::uint32_t>(index * 618'033'989 % count);
}

TEST_CASE("Soak: a billion shuffled keys", "[.soak]") { sort_known(1'000'000'000, 1, shuffled); }

TEST_CASE("Soak: keys all over the range, through each finish", "[.soak]") {
  for (const std::uint32_t step : {128U, 32U, 16U}) sort_known((std::size_t{1} << 32U) / step, step, shuffled);
}

}  // namespace
