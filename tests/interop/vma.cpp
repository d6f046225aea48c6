#define VMA_IMPLEMENTATION
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#include <scoria/interop/vma.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/scoria.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

/// A host with a VmaAllocator. The device of `gpu` stands in for the host's own.
class VmaHost {
 public:
  explicit VmaHost(const Gpu& gpu, VkDeviceSize heap_limit = VK_WHOLE_SIZE, VmaVulkanFunctions functions = {})
      : gpu_(gpu) {
    functions.vkGetInstanceProcAddr = gpu.instance.functions().vkGetInstanceProcAddr;
    functions.vkGetDeviceProcAddr = gpu.instance.functions().vkGetDeviceProcAddr;
    const std::vector<VkDeviceSize> limits(VK_MAX_MEMORY_HEAPS, heap_limit);
    VmaAllocatorCreateInfo info{};
    info.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
    info.instance = gpu.instance.handle();
    info.physicalDevice = gpu.device.physical_device().handle();
    info.device = gpu.device.handle();
    info.vulkanApiVersion = VK_API_VERSION_1_2;
    info.pVulkanFunctions = &functions;
    info.preferredLargeHeapBlockSize = 8U << 20U;
    info.pHeapSizeLimit = limits.data();
    REQUIRE(vmaCreateAllocator(&info, &vma_) == VK_SUCCESS);
  }
  VmaHost(const VmaHost&) = delete;
  VmaHost& operator=(const VmaHost&) = delete;
  ~VmaHost() {
    CHECK(statistics().allocationCount == 0);
    vmaDestroyAllocator(vma_);
  }

  [[nodiscard]] Device wrap() const {
    return Device::wrap({.instance = gpu_.instance.handle(),
                         .physical_device = gpu_.device.physical_device().handle(),
                         .device = gpu_.device.handle(),
                         .queue = {.queue = gpu_.queue.handle(), .family = gpu_.queue.family()},
                         .features = {Feature::timeline_semaphore, Feature::buffer_device_address},
                         .get_instance_proc_addr = gpu_.instance.functions().vkGetInstanceProcAddr,
                         .allocator = vma_allocator(vma_)});
  }

  [[nodiscard]] VmaStatistics statistics() const {
    VmaTotalStatistics all{};
    vmaCalculateStatistics(vma_, &all);
    return all.total.statistics;
  }

 private:
  const Gpu& gpu_;
  VmaAllocator vma_ = nullptr;
};

std::vector<std::uint32_t> random_keys(std::size_t count) {
  std::vector<std::uint32_t> keys(count);
  std::generate(keys.begin(), keys.end(), std::mt19937(7));
  return keys;
}

TEST_CASE("a sort takes all its memory from the host's VMA and gives it back", "[vma]") {
  const Gpu gpu;
  const VmaHost host(gpu);
  const Device device = host.wrap();
  const Queue queue(device);
  std::vector<std::uint32_t> expected = random_keys(20'011);
  const Buffer<std::uint32_t> keys = queue.upload(expected);
  const RadixSort<std::uint32_t> sort(device);
  queue.submit([&](Commands& cmd) { sort(cmd, keys); });
  std::sort(expected.begin(), expected.end());
  CHECK(queue.download(keys) == expected);
  CHECK(host.statistics().allocationBytes >= keys.size_bytes());
  CHECK(MemoryPool(device).statistics().reserved_bytes == 0);
}

TEST_CASE("odd sizes cross VMA's non-coherent memory intact", "[vma]") {
  constexpr VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  FakeDriver fake(FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) { limits.nonCoherentAtomSize = 256; },
                             .memory_types = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}, {mapped}}});
  const Gpu gpu(fake);
  const VmaHost host(gpu);
  const Queue queue(host.wrap());
  for (const Memory memory : {Memory::device, Memory::upload, Memory::readback}) {
    const std::vector<std::uint32_t> values = random_keys(67);
    CHECK(queue.download(queue.upload(values, {.memory = memory})) == values);
  }
}

TEST_CASE("the host's VMA budget binds Scoria, which goes on after a refusal", "[vma]") {
  const Gpu gpu;
  const VmaHost host(gpu, 16U << 20U);
  const Device device = host.wrap();
  CHECK(refuses([&] { return Buffer<std::byte>(device, 32U << 20U); }, ErrorKind::out_of_memory, {"VmaAllocator"}));
  const Buffer<std::byte> small(device, 1000);
  CHECK(host.statistics().allocationCount == 1);
}

TEST_CASE("VMA binds what it allocates", "[vma]") {
  const Gpu gpu;
  VmaVulkanFunctions functions{};
  functions.vkBindBufferMemory = [](auto... /*all*/) { return VK_ERROR_UNKNOWN; };
  functions.vkBindImageMemory = [](auto... /*all*/) { return VK_ERROR_UNKNOWN; };
  const VmaHost host(gpu, VK_WHOLE_SIZE, functions);
  const Device device = host.wrap();
  CHECK(refuses([&] { return Buffer<float>(device, 4); }, ErrorKind::vulkan, {"vmaBindBufferMemory"}));
  CHECK(refuses([&] { return Image<float, 2>(device, {4, 4}); }, ErrorKind::vulkan, {"vmaBindImageMemory"}));
}

TEST_CASE("VMA gives the host's memory as device memory only on an integrated GPU", "[vma]") {
  const bool integrated = GENERATE(true, false);
  FakeDriver fake(
      FakeDevice{.type = integrated ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                 .memory_types = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 1U << 20U},
                                  {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT}}});
  const Gpu gpu(fake);
  const VmaHost host(gpu, 64U << 20U);
  const Device device = host.wrap();
  const auto make = [&] { return Buffer<std::byte>(device, 2U << 20U); };
  if (integrated) {
    CHECK_NOTHROW(make());
  } else {
    CHECK(refuses(make, ErrorKind::out_of_memory, {"VmaAllocator"}));
  }
}

TEST_CASE("a null VmaAllocator is refused", "[vma]") {
  CHECK(refuses([] { return vma_allocator(nullptr); }, ErrorKind::invalid_argument, {"null"}));
}

}  // namespace
