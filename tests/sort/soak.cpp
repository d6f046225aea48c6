// Long runs for a real GPU, with its own row of the tuning table. They need no validation layers. Run them by name or
// with "[soak]"; Catch2's --rng-seed varies them, so that several processes can share the work.
//
//   SCORIA_SOAK_SECONDS  how long the random sorts go on (120)
//   SCORIA_SOAK_KEYS     the most keys of a random sort (2^25)
//
// "[soak]~[huge]" leaves out the few sorts of up to 10^9 keys, which neither variable bounds.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <scoria/detail/sort/plan.hpp>
#include <scoria/sort/radix_sort.hpp>

#include "sort/trial.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortKernels;
using Kind = SortTypes::Kind;
using Clock = std::chrono::steady_clock;
using Indices = std::vector<std::uint32_t>;

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : usual;
}

/// The device's argsort, verified in linear time, since std::stable_sort would leave the GPU idle.
Oracle verified_argsort(const Queue& queue, const SortKernels& kernels) {
  return [&](const SortTypes& types, const Bits& keys, const SortOptions& options, const Indices& bounds) {
    Indices order(bounds.back());
    if (order.empty()) return order;
    std::vector<std::byte> packed(order.size() * types.key_bytes);
    for (std::size_t i = 0; i < order.size(); ++i) std::memcpy(&packed[i * types.key_bytes], &keys[i], types.key_bytes);
    const Buffer<std::byte> source = queue.upload(packed);
    const Buffer<std::uint32_t> indices(queue.device(), order.size());
    const Segments segments = Segments::offsets(queue.upload(bounds));
    const bool whole = bounds.size() == 2 && bounds.front() == 0;
    queue.submit([&](Commands& cmd) {
      detail::record_sort(kernels, cmd, {{source}, {{}, indices.as<std::byte>()}, true}, whole ? nullptr : &segments,
                          options);
    });
    queue.download(indices, order);
    for (std::size_t segment = 1; segment < bounds.size(); ++segment) {
      for (std::uint32_t i = bounds[segment - 1]; i < bounds[segment]; ++i) order[i] += bounds[segment - 1];
    }
    REQUIRE(is_stable_order(types, keys, options, bounds, order));
    return order;
  };
}

/// Sizes at boundaries and of every magnitude; whole spans, and segments with a heavy tail.
Trial draw_large(const SortKernels& kernels, std::size_t most, std::mt19937_64& random) {
  const std::vector<std::size_t> boundaries = boundary_sizes(kernels, most);
  const std::size_t bound = std::max<std::size_t>(most >> random() % 8, 1);
  const std::size_t size = random() % 2 == 0 ? boundaries[random() % boundaries.size()] : bound - random() % bound / 2;
  if (size < 2 || random() % 3 != 0) return draw_trial(kernels.types(), size, random);
  const std::size_t longest = random() % 2 == 0 ? size : std::max<std::size_t>(size >> random() % 20, 2);
  return draw_segments(kernels.types(), size, static_cast<std::uint32_t>(longest), random);
}

/// The commonest types first, then any.
SortTypes types_of_round(std::size_t round, std::mt19937_64& random) {
  const std::vector<SortTypes> first{
      {4, Kind::unsigned_integer, 0}, {4, Kind::floating, 4}, {8, Kind::unsigned_integer, 4}, {4, Kind::floating, 0}};
  if (round < first.size()) return first[round];
  const std::uint32_t key_bytes = 1U << random() % 4;
  return {key_bytes, static_cast<Kind>(random() % (key_bytes == 1 ? 2 : 3)), Indices{0, 0, 4, 4, 8, 20}[random() % 6]};
}

TEST_CASE("Soak: random sorts until the time is up", "[.soak]") {
  const Device device{Instance()};
  const Queue queue(device);
  std::mt19937_64 random(Catch::getSeed());
  const std::size_t most = setting("SCORIA_SOAK_KEYS", 1U << 25U);
  const Clock::time_point end = Clock::now() + std::chrono::seconds(setting("SCORIA_SOAK_SECONDS", 120));
  for (std::size_t round = 0; Clock::now() < end; ++round) {
    const SortTypes types = types_of_round(round, random);
    // Every third type gets the row of the devices that have none of their own.
    const auto tuning_for = [&](std::uint32_t value_bytes) {
      DeviceInfo info = device.info();
      if (round % 3 == 2) info.architecture = Architecture::unknown;
      return sort_tuning(info, types.key_bytes, value_bytes);
    };
    const SortKernels kernels(device, types, tuning_for(types.value_bytes));
    const SortKernels indexing(device, {types.key_bytes, types.kind, 4}, tuning_for(4));
    const Oracle oracle = verified_argsort(queue, types.value_bytes == 4 ? kernels : indexing);
    Course total;
    int trials = 0;
    for (; trials < 30 && Clock::now() < end; ++trials)
      total += run_trial(queue, kernels, draw_large(kernels, most, random), random, oracle);
    std::cout << describe(types) << ", " << to_string(kernels.tuning().path) << ": " << trials << " trials, "
              << total.passes << " passes, " << total.even_tiles << " even tiles, " << total.splitter_tiles
              << " with splitters, " << total.oversize_buckets << " oversize buckets" << std::endl;
  }
}

/// A permutation of 0 to `count` - 1 in, times `step`, so the answer is known.
template <class Key>
void sort_known(std::size_t count, Key step, std::size_t (*key_at)(std::size_t index, std::size_t count)) {
  const Device device{Instance()};
  const Queue queue(device);
  std::vector<Key> host(count);
  for (std::size_t i = 0; i < count; ++i) host[i] = static_cast<Key>(key_at(i, count) * step);
  const Buffer<Key> keys = queue.upload(host);
  const RadixSort<Key> sort(device);
  queue.submit([&](Commands& cmd) { sort(cmd, keys); });
  queue.download(keys, host);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += host[i] != i * step ? 1 : 0;
  CHECK(wrong == 0);
}

std::size_t reversed(std::size_t index, std::size_t count) { return count - 1 - index; }
std::size_t shuffled(std::size_t index, std::size_t count) { return index * 618'033'989 % count; }

TEST_CASE("Soak: 2^29 + 1 reversed keys", "[.soak][huge]") { sort_known((std::size_t{1} << 29U) + 1, 1U, reversed); }

TEST_CASE("Soak: a billion shuffled keys", "[.soak][huge]") { sort_known(1'000'000'000, 1U, shuffled); }

TEST_CASE("Soak: keys all over the range, up to and past 2 GiB", "[.soak][huge]") {
  for (const std::uint32_t step : {128U, 16U, 8U}) sort_known((std::size_t{1} << 32U) / step, step, shuffled);
  sort_known((std::size_t{1} << 28U) + 1, std::uint64_t{1} << 35U, shuffled);
}

}  // namespace
