// Long runs for a real GPU, with its own row of the tuning table. They need no validation layers, and an optimised
// build. "[soak]" takes about a minute; Catch2's --rng-seed varies it.
//
//   SCORIA_SOAK_SECONDS  how long it goes on (55)
//   SCORIA_SOAK_KEYS     the keys of its largest sorts (2^24 + 3); the random ones have up to a quarter of that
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
#include <scoria/detail/sort/launcher.hpp>
#include <scoria/sort/radix_sort.hpp>

#include "sort/trial.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortKernels;
using Kind = ScalarKind;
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
    std::vector<std::byte> packed(order.size() * types.key.bytes);
    for (std::size_t i = 0; i < order.size(); ++i) std::memcpy(&packed[i * types.key.bytes], &keys[i], types.key.bytes);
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

/// One sort for each route that only a large input takes. 32-bit integers without values have the most.
std::vector<Trial> largest_trials(const SortTypes& types, std::size_t size) {
  if (types.key.bytes < 4) return {};
  if (types.value_bytes != 0) return {{.size = size, .spread = Spread::rare_special}};
  if (types.key.bytes == 8 || types.key.is_float()) return {};
  return {{.size = size},
          {.size = size, .spread = Spread::hidden_crowd, .form = Form::copy, .order = Order::descending},
          {.size = size / 4, .offsets = {0, 3000, 7000, 7100, 15'000, 900'000, UINT32_MAX}}};
}

void soak(const Queue& queue, const SortKernels& kernels, const SortKernels& indexing, Clock::time_point end,
          std::mt19937_64& random) {
  const std::size_t most = setting("SCORIA_SOAK_KEYS", (1U << 24U) + 3);
  const Oracle oracle = verified_argsort(queue, indexing);
  Course total;
  int trials = 0;
  const auto run = [&](const Trial& trial) {
    total += run_trial(queue, kernels, trial, random, oracle);
    ++trials;
  };
  for (const Trial& trial : largest_trials(kernels.types(), most)) run(trial);
  while (trials == 0 || Clock::now() < end) run(draw_large(kernels, most / 4, random));
  std::cout << describe(kernels.types()) << ", " << to_string(kernels.tuning().path) << ": " << trials << " trials, "
            << total.merges << " merges, " << total.sweeps << " sweeps, " << total.bare_windows << " bare windows, "
            << total.overflows << " overflows, " << total.passes << " passes, " << total.splitter_tiles
            << " tiles with splitters, " << total.oversize_buckets << " oversize buckets, " << total.piece_steps
            << " in pieces" << std::endl;
}

TEST_CASE("Soak: random sorts until the time is up", "[.soak]") {
  const Device device{Instance()};
  const Queue queue(device);
  std::mt19937_64 random(Catch::getSeed());
  const Clock::time_point start = Clock::now();
  const std::chrono::milliseconds time = std::chrono::seconds(setting("SCORIA_SOAK_SECONDS", 55));
  struct Round {
    SortTypes types;
    /// Whether it gets the row of the devices that have none of their own.
    bool default_row;
    /// The percentage of the time after which it ends.
    int until;
  };
  // Each also sorts with values of 4 bytes, for which the oracle needs the kernels anyway.
  int begin = 0;
  for (const auto& [types, default_row, until] :
       {Round{{{4, Kind::unsigned_integer}, 0}, false, 30}, Round{{{4, Kind::floating}, 0}, false, 50},
        Round{{{8, Kind::floating}, 8}, false, 68}, Round{{{4, Kind::signed_integer}, 0}, true, 90},
        Round{{{2, Kind::signed_integer}, 0}, false, 100}}) {
    DeviceInfo info = device.info();
    if (default_row) info.architecture = Architecture::unknown;
    const SortKernels pairs(device, {types.key, 4}, sort_tuning(info, types.key.bytes, 4));
    const SortKernels kernels(device, types, sort_tuning(info, types.key.bytes, types.value_bytes));
    soak(queue, pairs, pairs, start + time * (begin + until) / 200, random);
    soak(queue, kernels, pairs, start + time * until / 100, random);
    begin = until;
  }
}

}  // namespace
