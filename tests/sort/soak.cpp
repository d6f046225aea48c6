// Long runs for a real GPU, with its own row of the tuning table. Run them by name or with "[soak]"; Catch2's
// --rng-seed varies them, so that several processes can share the work.
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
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
  for (const std::uint32_t key_bytes : {1U, 2U, 4U, 8U}) {
    for (const std::uint32_t value_bytes : {0U, 4U, 20U}) {
      const SortTypes types{key_bytes, static_cast<Kind>(random() % (key_bytes == 1 ? 2 : 3)), value_bytes};
      const SortKernels kernels(gpu.device, types, sort_tuning(gpu.device.info(), key_bytes, value_bytes));
      for (const std::size_t size : boundary_sizes(kernels.tuning(), 1U << 22U)) {
        if (size < (1U << 20U) || random() % 8 == 0)
          run_trial(gpu.queue, kernels, draw_trial(types, size, random), random);
      }
      for (const std::uint32_t longest : {40U, 5000U, 1000000U}) {
        run_trial(gpu.queue, kernels, draw_segments(types, 1000000, longest, random), random);
      }
    }
  }
}

/// A permutation of 0 to `count` - 1 in, so the answer is known.
void sort_known(std::size_t count, std::uint32_t (*key_at)(std::size_t index, std::size_t count)) {
  const Gpu gpu;
  std::vector<std::uint32_t> host(count);
  for (std::size_t i = 0; i < count; ++i) host[i] = key_at(i, count);
  const Buffer<std::uint32_t> keys = gpu.queue.upload(host);
  const RadixSort<std::uint32_t> sort(gpu.device);
  gpu.queue.submit([&](Commands& cmd) { sort(cmd, keys); });
  gpu.queue.download(keys, host);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += host[i] != i ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("Soak: 2^29 + 1 reversed keys", "[.soak]") {
  sort_known((std::size_t{1} << 29U) + 1,
             [](std::size_t i, std::size_t count) { return static_cast<std::uint32_t>(count - 1 - i); });
}

TEST_CASE("Soak: a billion shuffled keys", "[.soak]") {
  sort_known(1'000'000'000,
             [](std::size_t i, std::size_t count) { return static_cast<std::uint32_t>(i * 618'033'989 % count); });
}

}  // namespace
