// The table's rows on devices that are only described. The fake driver stops each kernel once Scoria has accepted it.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <scoria/detail/sort/kernels.hpp>
#include <scoria/sort/radix_sort.hpp>
#include <scoria/sort/segmented_sort.hpp>

#include "support/host.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortKernel;

struct Chip {
  std::string name;
  std::uint32_t vendor;
  VkDriverId driver;
  std::uint32_t shared_bytes;
  std::uint32_t lanes;
  std::uint32_t fewest_lanes = lanes;
};

const Chip nvidia{"NVIDIA", 0x10DE, VK_DRIVER_ID_NVIDIA_PROPRIETARY, 49152, 32};

constexpr auto size_control = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
constexpr std::uint32_t h100 = 0x2330;

FakeDevice described(const Chip& chip) {
  return {
      .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
      .vendor = chip.vendor,
      .limits = [=](VkPhysicalDeviceLimits& limits) { limits.maxComputeSharedMemorySize = chip.shared_bytes; },
      .properties =
          [=](VkPhysicalDeviceProperties2& all) {
            all.properties.deviceID = h100;
            if (auto* v11 = find_in_chain<VkPhysicalDeviceVulkan11Properties>(
                    all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)) {
              v11->subgroupSize = chip.lanes;
              v11->subgroupSupportedOperations |= VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
            }
            if (auto* v12 = find_in_chain<VkPhysicalDeviceVulkan12Properties>(
                    all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES))
              v12->driverID = chip.driver;
            if (auto* sizes = find_in_chain<VkPhysicalDeviceSubgroupSizeControlProperties>(all.pNext, size_control)) {
              sizes->minSubgroupSize = chip.fewest_lanes;
              sizes->maxSubgroupSize = chip.lanes;
              sizes->maxComputeWorkgroupSubgroups = 1024;
              sizes->requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
            }
          }};
}

const Requirements baseline{{Feature::timeline_semaphore, Feature::buffer_device_address}, {}};

Chip any_chip() {
  return GENERATE(nvidia, Chip{"NVIDIA under Mesa", 0x10DE, VK_DRIVER_ID_MESA_LLVMPIPE, 49152, 32},
                  Chip{"RDNA", 0x1002, VK_DRIVER_ID_MESA_RADV, 65536, 64, 32},
                  Chip{"32 KiB", 0x8086, VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, 32768, 8},
                  Chip{"4 lanes", 0x13B5, VK_DRIVER_ID_ARM_PROPRIETARY, 16384, 4},
                  Chip{"128 lanes", 0x5143, VK_DRIVER_ID_QUALCOMM_PROPRIETARY, 16384, 128});
}

void stop_at_shader_modules(FakeDriver& fake) {
  fake.replace<PFN_vkCreateShaderModule>("vkCreateShaderModule", [](auto...) { return VK_ERROR_UNKNOWN; });
}

void check_kernels_fit(const Device& device, std::uint32_t key_bytes, std::uint32_t value_bytes,
                       const SortTuning& tuning) {
  const detail::SortKernels kernels(device, {{key_bytes, ScalarKind::floating}, value_bytes}, tuning);
  std::vector<SortKernel> largest{SortKernel::check_keys, SortKernel::small_segments, SortKernel::large_split,
                                  SortKernel::partition,  SortKernel::windows,        SortKernel::large_finish,
                                  SortKernel::oversize,   SortKernel::large_pieces};
  if (key_bytes <= 4)
    largest.insert(largest.end(), {SortKernel::histogram, SortKernel::sweep, SortKernel::short_sweep});
  for (const SortKernel bare : {SortKernel::bare_finish, SortKernel::large_bare_finish}) {
    if (key_bytes <= 4 && value_bytes == 0 && kernels.can_finish_bare(bare)) largest.push_back(bare);
  }
  for (const SortKernel kernel : largest) {
    CAPTURE(key_bytes, value_bytes, kernel);
    CHECK(refuses([&] { static_cast<void>(kernels[kernel]); }, ErrorKind::vulkan, {"vkCreateShaderModule"}));
  }
}

TEST_CASE("The default tuning fits each device, however little its host enabled") {
  const Chip chip = any_chip();
  const bool hosted = GENERATE(false, true);
  CAPTURE(chip.name, hosted);
  FakeDriver fake(described(chip));
  stop_at_shader_modules(fake);
  Host host(fake, baseline);
  const Device device = hosted ? Device::wrap(host.about) : Device(Instance({.get_instance_proc_addr = fake.loader()}));

  for (const std::uint32_t key_bytes : {4U, 8U}) {
    for (const std::uint32_t value_bytes : {0U, 4U}) {
      const SortTuning tuning = sort_tuning(device, key_bytes, value_bytes);
      // Without size control a shader runs with the device's own size.
      CHECK(tuning.lanes == (hosted ? chip.lanes : chip.fewest_lanes));
      check_kernels_fit(device, key_bytes, value_bytes, tuning);
    }
  }
}

TEST_CASE("NVIDIA's own driver gets the row that was measured") {
  FakeDriver fake(described(nvidia));
  const Device device(Instance({.get_instance_proc_addr = fake.loader()}));
  CHECK(sort_tuning(device).path == SortPath::atomic_sweep);
  CHECK(sort_tuning(device) == sort_tuning(device.info()));
}

TEST_CASE("NVIDIA's rows of the first release, which fill its shared memory, still fit") {
  FakeDriver fake(described(nvidia));
  stop_at_shader_modules(fake);
  const Device device(Instance({.get_instance_proc_addr = fake.loader()}));
  const auto [key_bytes, value_bytes, rows] = GENERATE(
      table<std::uint32_t, std::uint32_t, std::uint32_t>({{4, 0, 42}, {4, 4, 32}, {4, 4, 42}, {8, 0, 21}, {8, 4, 21}}));
  check_kernels_fit(device, key_bytes, value_bytes,
                    {.path = SortPath::atomic_sweep,
                     .lanes = 32,
                     .pass = {256, rows},
                     .short_pass = {256, 16},
                     .short_pass_below = 1U << 21U,
                     .pass_groups = 132,
                     .most_tiles = 0,
                     .look_ahead = 10,
                     .patience = 4096,
                     .tickets = false,
                     .histogram = {1024, 8},
                     .histogram_copies = 64 / key_bytes,
                     .histogram_groups = 132,
                     .small_local = {64, 8},
                     .local = {256, 16},
                     .large_local = {512, 16},
                     .short_segment = 16,
                     .merge_up_to = 1U << 17U,
                     .finish_from = 1U << 25U});
}

/// Sixteen round counts to each doubling, where plans change, with their neighbours.
std::set<std::uint64_t> telling_counts() {
  std::set<std::uint64_t> counts{0, sort_limit};
  for (std::uint64_t count = 16; count < sort_limit; count += std::bit_floor(count) / 16)
    counts.insert({count - 1, count, count + 1});
  return counts;
}

/// `bytes_for` never falls, and stays within 1 MiB of `tenths` of a byte for each key.
void check_scratch(const char* call, std::uint64_t tenths,
                   const std::function<std::uint64_t(std::uint64_t)>& bytes_for) {
  static const std::set<std::uint64_t> counts = telling_counts();
  std::uint64_t previous = 0;
  const auto first_wrong = std::find_if(counts.begin(), counts.end(), [&](std::uint64_t count) {
    const std::uint64_t bytes = bytes_for(count);
    return bytes < std::exchange(previous, bytes) || bytes > count * tenths / 10 + (1U << 20U);
  });
  CAPTURE(call, previous);
  INFO("count " << (first_wrong == counts.end() ? sort_limit : *first_wrong));
  CHECK(first_wrong == counts.end());
}

/// The manual's bounds.
template <class Key>
void check_scratch(const Device& device) {
  const std::uint64_t key = 10 * sizeof(Key);
  CAPTURE(key);
  const DeviceInfo& info = device.info();
  const bool little_shared = info.limits.maxComputeSharedMemorySize <= 16384;
  const std::uint64_t usual = std::max<std::uint64_t>(sizeof(Key), 4);
  const std::uint64_t extra = usual * (little_shared ? 3 : 1);
  const std::uint64_t for_segments = info.type == DeviceType::cpu ? 480 : usual * (little_shared ? 6 : 3);
  const RadixSort<Key> keys(device);
  const RadixSort<Key, double> pairs(device);
  check_scratch("sort", key + extra, [&](std::uint64_t count) { return keys.scratch_bytes(count); });
  check_scratch("pairs", key + 80 + extra, [&](std::uint64_t count) { return pairs.scratch_bytes(count); });
  check_scratch("argsort", 2 * key + 40 + extra,
                [&](std::uint64_t count) { return keys.argsort_scratch_bytes(count); });

  const SegmentedSort<Key> segmented(device);
  const Buffer<std::uint32_t> offsets(device, 100'001);
  for (const std::size_t segments : {1U, 100'000U}) {
    CAPTURE(segments);
    const Segments cuts = Segments::offsets(offsets.subspan(0, segments + 1));
    check_scratch("segments", key + for_segments,
                  [&](std::uint64_t count) { return segmented.scratch_bytes(count, cuts); });
    check_scratch("argsort of segments", 2 * key + 40 + for_segments,
                  [&](std::uint64_t count) { return segmented.argsort_scratch_bytes(count, cuts); });
  }
  for (const std::uint64_t length : {1U, 300U, 8193U, 1'000'000U}) {
    CAPTURE(length);
    check_scratch("rows", key + for_segments, [&](std::uint64_t count) {
      return segmented.scratch_bytes(count - count % length, Segments::rows(length));
    });
  }
}

TEST_CASE("On each device scratch grows with the count and stays near one copy") {
  const Chip chip = any_chip();
  CAPTURE(chip.name);
  FakeDriver fake(described(chip));
  const Device device(Instance({.get_instance_proc_addr = fake.loader()}));
  check_scratch<std::uint16_t>(device);
  check_scratch<float>(device);
  check_scratch<std::uint64_t>(device);
}

TEST_CASE("On this device scratch grows with the count, stays near one copy, and ends at the limit") {
  const Device device{Instance()};
  check_scratch<float>(device);
  check_scratch<std::uint64_t>(device);
  const RadixSort<std::uint32_t> sort(device);
  for (const std::uint64_t count : {1ULL << 32U, (1ULL << 32U) + 5}) {
    CHECK(refuses([&] { static_cast<void>(sort.scratch_bytes(count)); }, ErrorKind::invalid_argument, {"4294967295"}));
  }
}

}  // namespace
