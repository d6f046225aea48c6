#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/architecture.hpp>
#include <scoria/device/features.hpp>

namespace scoria {

enum class DeviceType { other, cpu, virtual_gpu, integrated_gpu, discrete_gpu };

struct MemoryHeap {
  VkDeviceSize bytes = 0;
  bool device_local = false;
  /// What this process could use of it at the moment the device was listed.
  std::optional<VkDeviceSize> budget;
};

/// What a physical device is and can do, read before any Device is made. What its driver does not tell is empty.
struct DeviceInfo {
  std::string name;
  DeviceType type = DeviceType::other;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::uint32_t api_version = 0;  ///< The lower of the device's and the instance's.
  VkDriverId driver_id{};
  std::string driver;
  std::string driver_version;
  std::array<std::uint8_t, VK_UUID_SIZE> uuid{};
  std::array<std::uint8_t, VK_UUID_SIZE> pipeline_cache_uuid{};

  Vendor vendor = Vendor::unknown;
  Architecture architecture = Architecture::unknown;
  /// NVIDIA's multiprocessors, AMD's compute units, Arm's shader cores.
  std::optional<std::uint32_t> compute_units;
  std::optional<ComputeCapability> compute_capability;
  /// Vulkan has no query for it, so Scoria leaves it empty.
  std::optional<std::uint32_t> clock_mhz;
  /// The width of a shader's pointers; empty where shaders have none.
  std::optional<std::uint32_t> address_bits;

  std::uint32_t subgroup_size = 0;
  std::uint32_t smallest_subgroup_size = 0;
  std::uint32_t largest_subgroup_size = 0;
  bool can_require_subgroup_size = false;          ///< In compute shaders.
  std::uint32_t most_required_subgroups = 0;       ///< In a workgroup that requires their size.
  VkSubgroupFeatureFlags subgroup_operations = 0;  ///< In compute shaders.

  VkPhysicalDeviceLimits limits{};
  VkDeviceSize largest_allocation = 0;  ///< What the driver promises. It may give more.
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<MemoryHeap> heaps;
  std::vector<VkQueueFamilyProperties> queue_families;
  std::vector<std::string> extensions;
  FeatureSet features;
  /// `maxBufferSize` in whole words, or `largest_allocation` where the driver does not tell it.
  VkDeviceSize largest_buffer = 0;

  [[nodiscard]] bool has(Feature feature) const noexcept { return features.contains(feature); }
  [[nodiscard]] bool has_extension(std::string_view extension) const;

  /// The size of the largest device-local heap.
  [[nodiscard]] VkDeviceSize local_memory() const noexcept;

  /// Equal for one device under one driver, from whichever instance. The greater is the one that a Device prefers: by
  /// type, then by memory.
  friend std::strong_ordering operator<=>(const DeviceInfo& a, const DeviceInfo& b) noexcept;
  friend bool operator==(const DeviceInfo& a, const DeviceInfo& b) noexcept { return std::is_eq(a <=> b); }
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/info.ipp>
#endif
