// The table's rows on devices that are only described. The fake driver stops each kernel once Scoria has accepted it.
#include <cstdint>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <scoria/sort/kernels.hpp>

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

TEST_CASE("The default tuning fits each device, however little its host enabled") {
  const Chip chip = GENERATE(Chip{"NVIDIA", 0x10DE, VK_DRIVER_ID_NVIDIA_PROPRIETARY, 49152, 32},
                             Chip{"NVIDIA under Mesa", 0x10DE, VK_DRIVER_ID_MESA_LLVMPIPE, 49152, 32},
                             Chip{"RDNA", 0x1002, VK_DRIVER_ID_MESA_RADV, 65536, 64, 32},
                             Chip{"4 lanes", 0x13B5, VK_DRIVER_ID_ARM_PROPRIETARY, 16384, 4},
                             Chip{"128 lanes", 0x5143, VK_DRIVER_ID_QUALCOMM_PROPRIETARY, 16384, 128});
  const bool hosted = GENERATE(false, true);
  CAPTURE(chip.name, hosted);
  FakeDriver fake(described(chip));
  fake.replace<PFN_vkCreateShaderModule>("vkCreateShaderModule", [](auto...) { return VK_ERROR_UNKNOWN; });
  Host host(fake, baseline);
  const Device device = hosted ? Device::wrap(host.about) : Device(Instance({.get_instance_proc_addr = fake.loader()}));

  for (const std::uint32_t key_bytes : {4U, 8U}) {
    for (const std::uint32_t value_bytes : {0U, 4U}) {
      const detail::SortKernels kernels(device, {key_bytes, detail::SortTypes::Kind::floating, value_bytes},
                                        sort_tuning(device, key_bytes, value_bytes));
      // Without size control a shader runs with the device's own size.
      CHECK(kernels.tuning().lanes == (hosted ? chip.lanes : chip.fewest_lanes));
      for (const SortKernel kernel : {SortKernel::histogram, SortKernel::pass, SortKernel::large_local}) {
        CAPTURE(key_bytes, value_bytes, kernel);
        CHECK(refuses([&] { static_cast<void>(kernels[kernel]); }, ErrorKind::vulkan, {"vkCreateShaderModule"}));
      }
    }
  }
}

TEST_CASE("NVIDIA's own driver gets the row that was measured") {
  FakeDriver fake(described({"H100", 0x10DE, VK_DRIVER_ID_NVIDIA_PROPRIETARY, 49152, 32}));
  const Device device(Instance({.get_instance_proc_addr = fake.loader()}));
  CHECK(sort_tuning(device).pass == SortTile{256, 42});
  CHECK(sort_tuning(device, 8).pass == SortTile{256, 21});
  CHECK(sort_tuning(device) == sort_tuning(device.info()));
}

}  // namespace
