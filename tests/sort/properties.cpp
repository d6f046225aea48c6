// Seeded random sorts against std::stable_sort.
#include <algorithm>
#include <array>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "sort/trial.hpp"
#include "support/gpu.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortKernels;
using Kind = SortTypes::Kind;

constexpr SortTypes u32_pairs{4, Kind::unsigned_integer, 4};

void run_boundaries(const Queue& queue, const SortKernels& kernels, std::size_t largest, std::mt19937_64& random) {
  for (const std::size_t size : boundary_sizes(kernels.tuning(), largest)) {
    run_trial(queue, kernels, draw_trial(kernels.types(), size, random), random);
  }
}

/// Each spread within a workgroup, through passes, and through top passes with a finish.
void run_spreads(const Queue& queue, const SortKernels& kernels, std::mt19937_64& random) {
  for (int spread = 0; spread < spread_count; ++spread) {
    const auto kind = static_cast<Spread>(spread);
    for (const std::size_t size : {101UL, 2003UL, kind == Spread::clustered ? 20011UL : 5003UL}) {
      run_trial(queue, kernels, {.size = size, .spread = kind}, random);
    }
  }
}

/// No bin overflows in a tile of `small_tuning`. In a larger one these keys take radix passes within the workgroup.
void run_full_bins(const Gpu& gpu, const SortTypes& types, SortPath path, detail::SortFaults faults,
                   std::mt19937_64& random) {
  SortTuning tuning = small_tuning(gpu.device, path);
  tuning.large_local = {128, 8};
  run_trial(gpu.queue, SortKernels(gpu.device, types, tuning, faults), {.size = 1021, .spread = Spread::special},
            random);
}

void run_segments(const Queue& queue, const SortKernels& kernels, int trials, std::mt19937_64& random) {
  for (int i = 0; i < trials; ++i) {
    run_trial(queue, kernels, draw_segments(kernels.types(), 3000, i % 2 == 0 ? 2500 : 20, random), random);
  }
}

TEST_CASE("Each path sorts pairs stably at every boundary", "[subgroups]") {
  const SortPath path = GENERATE(SortPath::atomic_sweep, SortPath::ballot_sweep, SortPath::portable);
  const Gpu gpu;
  const SortKernels kernels(gpu.device, u32_pairs, small_tuning(gpu.device, path));
  std::mt19937_64 random(static_cast<std::uint64_t>(path));
  run_boundaries(gpu.queue, kernels, 10000, random);
  run_spreads(gpu.queue, kernels, random);
  run_segments(gpu.queue, kernels, 4, random);
  run_full_bins(gpu, u32_pairs, path, {}, random);
}

TEST_CASE("Every type of key and size of value sorts") {
  const auto [types, path] = GENERATE(table<SortTypes, SortPath>({
      {{4, Kind::unsigned_integer, 0}, SortPath::atomic_sweep},
      {{4, Kind::floating, 0}, SortPath::atomic_sweep},
      {{4, Kind::signed_integer, 12}, SortPath::ballot_sweep},
      {{8, Kind::unsigned_integer, 4}, SortPath::atomic_sweep},
      {{8, Kind::signed_integer, 0}, SortPath::portable},
      {{8, Kind::floating, 8}, SortPath::atomic_sweep},
      {{2, Kind::floating, 4}, SortPath::atomic_sweep},
      {{2, Kind::signed_integer, 0}, SortPath::portable},
      {{1, Kind::unsigned_integer, 4}, SortPath::ballot_sweep},
      {{1, Kind::signed_integer, 0}, SortPath::portable},
  }));
  const Gpu gpu;
  const SortKernels kernels(gpu.device, types, small_tuning(gpu.device, path));
  std::mt19937_64 random(types.key_bytes * 100 + types.value_bytes);
  run_boundaries(gpu.queue, kernels, 10000, random);
  run_spreads(gpu.queue, kernels, random);
  run_segments(gpu.queue, kernels, 4, random);
  run_full_bins(gpu, types, path, {}, random);
}

TEST_CASE("The device's own tuning sorts at every boundary") {
  const Gpu gpu;
  const SortTypes types = GENERATE(SortTypes{4, Kind::floating, 4}, SortTypes{8, Kind::unsigned_integer, 0});
  const SortKernels kernels(gpu.device, types, sort_tuning(gpu.device.info(), types.key_bytes, types.value_bytes));
  std::mt19937_64 random(3);
  run_boundaries(gpu.queue, kernels, 80000, random);
}

TEST_CASE("The standby passes end in the result, whatever the number of places") {
  const Gpu gpu;
  const SortKernels kernels(gpu.device, {8, Kind::unsigned_integer, 4},
                            small_tuning(gpu.device, SortPath::atomic_sweep));
  std::mt19937_64 random(4);
  for (const Form form : {Form::in_place, Form::copy, Form::argsort}) {
    for (const std::uint32_t end_bit : {40U, 48U, 56U, 64U}) {
      run_trial(gpu.queue, kernels, {.size = 20011, .spread = Spread::clustered, .form = form, .end_bit = end_bit},
                random);
    }
  }
}

TEST_CASE("Crowds of keys sort in bins, and in crowded and oversize windows") {
  const Gpu gpu;
  const SortTypes types = GENERATE(SortTypes{4, Kind::unsigned_integer, 0}, SortTypes{8, Kind::unsigned_integer, 4});
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.local.rows = 4;
  tuning.large_local = {2 * tuning.local.threads, 4};
  const SortKernels kernels(gpu.device, types, tuning);
  std::mt19937_64 random(8);
  for (std::size_t round = 0; round < 10; ++round) {
    for (const Spread spread : {Spread::repeats, Spread::groups}) {
      for (const std::size_t size : {std::size_t{tuning.large_local.keys()} - round, 5000 + round})
        run_trial(gpu.queue, kernels, {.size = size, .spread = spread}, random);
    }
    run_trial(gpu.queue, kernels, {.size = 16000 + 2000 * round, .spread = Spread::clustered}, random);
  }
}

TEST_CASE("Buckets too large for the local tile are finished in the large one") {
  const Gpu gpu;
  SortTuning tuning = sort_tuning(gpu.device);
  const std::uint32_t threads = std::max(tuning.lanes, 16U);
  tuning.small_local = tuning.local = {threads, 32 / std::min(threads, 32U)};
  tuning.large_local = {2 * threads, 16};
  tuning.finish_from = 0;
  std::mt19937_64 random(9);
  run_trial(gpu.queue, SortKernels(gpu.device, {4, Kind::unsigned_integer, 0}, tuning),
            {.size = std::size_t{65536} * (tuning.local.keys() / 2 + 1)}, random);
}

TEST_CASE("Tiles that never publish are counted by the tiles after them", "[subgroups]") {
  const std::uint32_t period = GENERATE(1U, 3U);
  const Gpu gpu;
  const SortKernels kernels(gpu.device, u32_pairs,
                            small_tuning(gpu.device, period == 1 ? SortPath::ballot_sweep : SortPath::atomic_sweep),
                            {.silent_tiles = period});
  std::mt19937_64 random(period);
  for (const Spread spread : {Spread::uniform, Spread::few_values, Spread::low_bits}) {
    run_trial(gpu.queue, kernels, {.size = 3900, .spread = spread}, random);
  }
}

TEST_CASE("Atomics that serve lanes out of order are caught, and the tile is ranked again", "[subgroups]") {
  const SortTypes types = GENERATE(u32_pairs, SortTypes{4, Kind::unsigned_integer, 0});
  const Gpu gpu;
  const SortKernels kernels(gpu.device, types, small_tuning(gpu.device, SortPath::atomic_sweep), {.lane_order = true});
  std::mt19937_64 random(5);
  run_spreads(gpu.queue, kernels, random);
  run_full_bins(gpu, types, SortPath::atomic_sweep, {.lane_order = true}, random);
}

TEST_CASE("A tuning that names the wrong subgroup size still sorts") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::ballot_sweep);
  // Where the device has a range of sizes, the smallest can be had and is simply used.
  const DeviceInfo& info = gpu.device.info();
  tuning.lanes = info.smallest_subgroup_size / (info.smallest_subgroup_size == info.largest_subgroup_size ? 2 : 1);
  std::mt19937_64 random(6);
  run_trial(gpu.queue, SortKernels(gpu.device, u32_pairs, tuning), {.size = 2000, .spread = Spread::few_values},
            random);
}

TEST_CASE("A workgroup with more threads than counters still has a bin for each") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::portable);
  tuning.lanes = 256;
  tuning.pass = tuning.short_pass = tuning.histogram = tuning.small_local = tuning.local = {256, 1};
  tuning.large_local = {512, 2};
  std::mt19937_64 random(10);
  run_trial(gpu.queue, SortKernels(gpu.device, u32_pairs, tuning), {.size = 1000}, random);
}

TEST_CASE("The barriers of a sort order every access") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const SortPath path = GENERATE(SortPath::ballot_sweep, SortPath::portable);
  const SortKernels kernels(gpu.device, u32_pairs, small_tuning(gpu.device, path));
  std::mt19937_64 random(7);
  for (const std::size_t size : {100UL, 1400UL, 2000UL, 5000UL})
    run_trial(gpu.queue, kernels, draw_trial(u32_pairs, size, random), random);
  run_segments(gpu.queue, kernels, 1, random);
}

}  // namespace
