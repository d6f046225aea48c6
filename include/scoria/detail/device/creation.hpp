#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/selection.hpp>
#include <scoria/detail/device/spirv_features.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/device/requirements.hpp>

namespace scoria::detail {

/// The family of each queue to create, compute queues first.
[[nodiscard]] inline Vector<std::uint32_t> plan_queues(const DeviceInfo& info, const DeviceOptions& options) {
  if (options.compute_queues == 0 || std::uint64_t{options.compute_queues} + options.transfer_queues > queue_limit) {
    fail(ErrorKind::invalid_argument, "DeviceOptions asks for ", options.compute_queues, " compute and ",
         options.transfer_queues, " transfer queues. Ask for at least one compute queue and at most ", queue_limit,
         " queues in all.");
  }
  Vector<std::uint32_t> plan;
  const auto take = [&](std::uint32_t wanted, auto fits) {
    for (std::uint32_t family = 0; family < info.queue_families.size(); ++family) {
      if (!fits(info.queue_families[family])) continue;
      for (std::uint32_t i = 0; i < info.queue_families[family].queueCount && wanted != 0; ++i, --wanted)
        plan.push_back(family);
    }
  };
  // Once a device has a graphics queue, NVIDIA's driver leaves all its compute work 48 KiB of shared memory a
  // multiprocessor, a fraction of what there is.
  if (info.vendor == Vendor::nvidia) {
    take(options.compute_queues, [](const VkQueueFamilyProperties& family) {
      return can_compute(family) && (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0;
    });
  }
  if (plan.empty()) take(options.compute_queues, can_compute);
  take(options.transfer_queues, [](const VkQueueFamilyProperties& family) {
    return (family.queueFlags & ~VkQueueFlags{VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT}) ==
           VK_QUEUE_TRANSFER_BIT;
  });
  return plan;
}

[[nodiscard]] inline std::shared_ptr<DeviceState> create_device(const PhysicalDevice& physical,
                                                                const DeviceOptions& options) {
  const Requirements needs = requirements(physical, options);
  const Vector<std::uint32_t> plan = plan_queues(physical.info(), options);
  std::array<float, queue_limit> priorities{};
  priorities.fill(1.0F);
  Vector<VkDeviceQueueCreateInfo> families;
  for (const std::uint32_t family : plan) {
    if (families.empty() || families.back().queueFamilyIndex != family) {
      families.push_back({VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 0, priorities.data()});
    }
    ++families.back().queueCount;
  }

  const FeatureChain chain(needs.features, options.feature_chain);
  const std::vector<const char*> extensions = needs.extension_names();
  VkDeviceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
  info.pNext = chain.head();
  info.queueCreateInfoCount = static_cast<std::uint32_t>(families.size());
  info.pQueueCreateInfos = families.data();
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  HostDevice made;
  made.features = chain.enabled();
  made.extensions = needs.extensions;
  made.allocation_callbacks = physical.instance_state().callbacks;
  made.cache_directory = options.cache_directory;
  made.more_queues = std::vector<HostQueue>(plan.size() - 1);
  check(physical.functions().vkCreateDevice(physical.handle(), &info, made.allocation_callbacks, &made.device),
        concat("Creating the device \"", physical.info().name, "\""));
  const DeviceFunctions vk(physical.functions().vkGetDeviceProcAddr, made.device);
  RootHandle<VkDevice> owner = own_root(made.device, vk.vkDestroyDevice, made.allocation_callbacks);
  std::size_t more = 0;
  for (const VkDeviceQueueCreateInfo& family : families) {
    for (std::uint32_t i = 0; i < family.queueCount; ++i) {
      HostQueue& queue = made.queue.queue == VK_NULL_HANDLE ? made.queue : made.more_queues[more++];
      queue.family = family.queueFamilyIndex;
      vk.vkGetDeviceQueue(made.device, queue.family, i, &queue.queue);
    }
  }
  auto state = new_shared<DeviceState>(physical, made, false);
  state->handle = std::move(owner);
  state->spirv_features = spirv_features_in(chain.head());
  return state;
}

inline void check_host_queue(const DeviceInfo& info, const HostQueue& queue) {
  if (queue.queue == VK_NULL_HANDLE) fail(ErrorKind::invalid_argument, "A VkQueue of the host's device is null.");
  if (queue.family >= info.queue_families.size()) {
    fail(ErrorKind::invalid_argument, "The host's queue is said to be of family ", queue.family, ", but \"", info.name,
         "\" has ", info.queue_families.size(), " families.");
  }
  if (static_cast<bool>(queue.lock) != static_cast<bool>(queue.unlock)) {
    fail(ErrorKind::invalid_argument, "The host's queue has only one of lock and unlock. Give both or neither.");
  }
}

[[nodiscard]] inline std::shared_ptr<DeviceState> host_device(const PhysicalDevice& physical, const HostDevice& host,
                                                              bool owned) {
  const DeviceInfo& info = physical.info();
  if (host.device == VK_NULL_HANDLE) fail(ErrorKind::invalid_argument, "The host's VkDevice is null.");
  if (info.api_version < VK_API_VERSION_1_2) {
    fail(ErrorKind::unsupported, "The host's device \"", info.name, "\" is older than Vulkan 1.2.");
  }
  if (is_old_moltenvk(info)) {
    fail(ErrorKind::unsupported, "The host's device \"", info.name, "\" ", shortcomings(info, {}), ".");
  }
  for (const FeatureRow& row : feature_table) {
    if (baseline_features.contains(row.feature) && !(host.features.contains(row.feature) && info.has(row.feature))) {
      fail(ErrorKind::unsupported, "The host's device lacks Feature::", row.name,
           ". Enable what scoria::requirements lists, and pass it as HostDevice::features.");
    }
    if (trusted_features.contains(row.feature)) continue;
    const bool is_core =
        row.extension == nullptr || (row.gathered.struct_bytes != 0 && info.api_version >= VK_API_VERSION_1_3);
    if (host.features.contains(row.feature) && !is_core && !contains(host.extensions, row.extension)) {
      fail(ErrorKind::unsupported, "The host's Feature::", row.name, " needs ", row.extension,
           ". Enable it, and name it in HostDevice::extensions.");
    }
  }
  if (host.features.contains(Feature::memory_model) && !host.features.contains(Feature::memory_model_device_scope)) {
    fail(ErrorKind::unsupported,
         "With Feature::memory_model, Scoria's atomics need Feature::memory_model_device_scope. ",
         "Enable both or neither.");
  }
  if (host.more_queues.size() >= queue_limit) {
    fail(ErrorKind::invalid_argument, "The host gives ", host.more_queues.size() + 1, " queues; the limit is ",
         queue_limit, ".");
  }
  check_host_queue(info, host.queue);
  for (const HostQueue& queue : host.more_queues) check_host_queue(info, queue);
  if (!can_compute(info.queue_families[host.queue.family])) {
    fail(ErrorKind::invalid_argument, "The host's first queue is of family ", host.queue.family,
         ", which cannot compute. Give a compute queue first.");
  }
  return new_shared<DeviceState>(physical, host, owned);
}

}  // namespace scoria::detail
