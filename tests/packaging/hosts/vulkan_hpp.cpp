#include <vulkan/vulkan.hpp>

#include "../sorts.hpp"

int main() {
  const vk::ApplicationInfo application("host", 0, nullptr, 0, VK_API_VERSION_1_2);
  const vk::UniqueInstance instance = vk::createInstanceUnique({{}, &application});
  const vk::PhysicalDevice gpu = instance->enumeratePhysicalDevices().at(0);

  const scoria::Requirements needs =
      scoria::requirements({.instance = *instance, .get_instance_proc_addr = vkGetInstanceProcAddr}, gpu);
  const scoria::FeatureChain features(needs.features);
  const std::vector<const char*> extensions = needs.extension_names();
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queues({}, 0, 1, &priority);
  const vk::UniqueDevice device =
      gpu.createDeviceUnique(vk::DeviceCreateInfo({}, queues, {}, extensions).setPNext(features.head()));

  const scoria::Device wrapped = scoria::Device::wrap({.instance = *instance,
                                                       .physical_device = gpu,
                                                       .device = *device,
                                                       .queue = {.queue = device->getQueue(0, 0), .family = 0},
                                                       .features = needs.features,
                                                       .extensions = needs.extensions,
                                                       .get_instance_proc_addr = vkGetInstanceProcAddr});
  return sorts(wrapped) ? 0 : 1;
}
