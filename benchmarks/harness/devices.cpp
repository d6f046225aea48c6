#include "harness/devices.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <scoria/command/queue.hpp>

#include "harness/disguise.hpp"
#include "harness/result.hpp"

namespace bench {
namespace {

std::uint32_t graphics_family(const scoria::DeviceInfo& info) {
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (std::uint32_t family = 0; family < info.queue_families.size(); ++family) {
    if ((info.queue_families[family].queueFlags & needed) == needed) return family;
  }
  throw Skipped("this device has no graphics queue");
}

/// Compute queues first.
std::vector<scoria::HostQueue> queues_of(const scoria::Device& device) {
  const scoria::DeviceOptions defaults;
  std::vector<scoria::HostQueue> queues;
  const auto add = [&](scoria::QueueKind kind, std::uint32_t count) {
    for (std::uint32_t index = 0; index < count; ++index) {
      const scoria::Queue queue(device, {kind, index});
      const auto is_same = [&](const scoria::HostQueue& known) { return known.queue == queue.handle(); };
      if (std::none_of(queues.begin(), queues.end(), is_same)) queues.push_back({queue.handle(), queue.family()});
    }
  };
  add(scoria::QueueKind::compute, defaults.compute_queues);
  add(scoria::QueueKind::transfer, defaults.transfer_queues);
  return queues;
}

}  // namespace

scoria::Device Devices::make(Mode mode) {
  return mode == Mode::host ? make_host() : mode == Mode::plain ? plain_device(own_) : own_;
}

scoria::Device Devices::make_host() {
  const scoria::PhysicalDevice& physical = own_.physical_device();
  const scoria::Requirements needs = scoria::requirements(physical);
  const scoria::FeatureChain chain(needs.features);
  const std::vector<const char*> extensions = needs.extension_names();
  const std::uint32_t family = graphics_family(physical.info());
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  VkDeviceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
  info.pNext = chain.head();
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue_info;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  VkDevice device = VK_NULL_HANDLE;
  const VkResult result = physical.functions().vkCreateDevice(physical.handle(), &info, nullptr, &device);
  require(result == VK_SUCCESS, "creating a device with a graphics queue gave VkResult " + std::to_string(result));
  const scoria::detail::DeviceFunctions vk(physical.functions().vkGetDeviceProcAddr, device);
  hosts_handle_ = {device, [destroy = vk.vkDestroyDevice](VkDevice made) { destroy(made, nullptr); }};
  VkQueue queue = VK_NULL_HANDLE;
  vk.vkGetDeviceQueue(device, family, 0, &queue);
  return scoria::Device::wrap(instance_, {.physical_device = physical.handle(),
                                          .device = device,
                                          .queue = {queue, family},
                                          .features = needs.features,
                                          .extensions = needs.extensions});
}

scoria::Device plain_device(const scoria::Device& own, const std::filesystem::path& cache_directory) {
  const scoria::Instance instance = disguised_instance(own.physical_device());
  const scoria::PhysicalDevice physical = instance.physical_device(own.physical_device().handle());
  const scoria::DeviceInfo& seen = physical.info();
  require(seen.vendor == scoria::Vendor::unknown && seen.architecture <= scoria::Architecture::cpu &&
              seen.uuid == own.info().uuid && seen.compute_units == own.info().compute_units,
          "the disguise hides too little or too much");
  const scoria::Requirements needs = scoria::requirements(physical);
  const std::vector<scoria::HostQueue> queues = queues_of(own);
  return scoria::Device::wrap(instance, {.physical_device = physical.handle(),
                                         .device = own.handle(),
                                         .queue = queues.front(),
                                         .features = needs.features,
                                         .extensions = needs.extensions,
                                         .more_queues = {queues.begin() + 1, queues.end()},
                                         .cache_directory = cache_directory});
}

}  // namespace bench
