#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <scoria/device/allocator.hpp>
#include <scoria/device/features.hpp>

namespace scoria {

struct DeviceOptions {
  /// A device without one of these is turned down.
  FeatureSet required = {};
  /// Enabled where the device has them.
  FeatureSet optional = {};
  std::vector<std::string> required_extensions = {};
  std::vector<std::string> optional_extensions = {};
  /// Chooses by position in `Instance::physical_devices()`. With neither this nor `name`, SCORIA_DEVICE chooses, and
  /// without that the best device that fits.
  std::optional<std::size_t> index = {};
  /// Chooses by a part of the name, in any case.
  std::string name = {};
  /// The caller's own feature structures. Scoria switches on what it needs in them: see FeatureChain.
  void* feature_chain = nullptr;
  /// How many queues of each kind to create, if the device has that many.
  std::uint32_t compute_queues = 2;
  std::uint32_t transfer_queues = 2;
  /// Where compiled pipelines and FFT plans are kept between runs. Empty: in SCORIA_CACHE_DIR, if that is set.
  std::filesystem::path cache_directory = {};
  /// Enables what the device has of `profiling_features` and `profiling_extensions`. Timing works without it.
  bool profiling = false;
};

/// A queue of the host's device.
struct HostQueue {
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t family = 0;
  /// If the host uses the queue from other threads, these take and release its lock around each of Scoria's uses.
  /// The host must not hold that lock while it calls Scoria.
  std::function<void()> lock = {};
  std::function<void()> unlock = {};
};

/// A device that the host made.
struct HostDevice {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// Must be able to compute. Set-up work is submitted here.
  HostQueue queue = {};
  /// What the host enabled, usually from `requirements`. Scoria uses nothing else.
  FeatureSet features = {};
  std::vector<std::string> extensions = {};
  /// The instance's `apiVersion` and extensions.
  std::uint32_t api_version = VK_API_VERSION_1_2;
  std::vector<std::string> instance_extensions = {};
  /// Null: volk's.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  std::vector<HostQueue> more_queues = {};
  /// Null: Scoria's own MemoryPool.
  std::shared_ptr<Allocator> allocator = {};
  /// These two must outlive the Device.
  const VkAllocationCallbacks* allocation_callbacks = nullptr;
  VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
  /// As in DeviceOptions.
  std::filesystem::path cache_directory = {};
};

}  // namespace scoria
