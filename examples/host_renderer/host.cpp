#include "host.hpp"

#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                          VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                          const VkDebugUtilsMessengerCallbackDataEXT* message, void* count) {
  std::fprintf(stderr, "%s\n", message->pMessage);
  ++*static_cast<int*>(count);
  return VK_FALSE;
}

}  // namespace

void check(VkResult result, const char* what) {
  if (result < 0) throw std::runtime_error(std::string(what) + " failed with VkResult " + std::to_string(result) + ".");
}

Host::Host(int* messages) {
  check(volkInitialize(), "Loading Vulkan");
  create_instance(messages != nullptr);
  if (messages != nullptr) listen(messages);
  choose_gpu();
}

void Host::create_instance(bool validate) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &hazards, 0, nullptr};
  VkApplicationInfo application{};
  application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
  application.apiVersion = api_version;
  VkInstanceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  info.pApplicationInfo = &application;
  if (validate) {
    info.pNext = &checks;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.enabledExtensionCount = 2;
    info.ppEnabledExtensionNames = extensions;
  }
  check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  volkLoadInstance(instance);
  clean_up_.steps.emplace_back([made = instance] { vkDestroyInstance(made, nullptr); });
}

void Host::listen(int* messages) {
  VkDebugUtilsMessengerCreateInfoEXT info{};
  info.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT;
  info.messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  info.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
  info.pfnUserCallback = on_message;
  info.pUserData = messages;
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(vkCreateDebugUtilsMessengerEXT(instance, &info, nullptr, &messenger), "vkCreateDebugUtilsMessengerEXT");
  clean_up_.steps.emplace_back([=, owner = instance] { vkDestroyDebugUtilsMessengerEXT(owner, messenger, nullptr); });
}

void Host::choose_gpu() {
  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &gpu), "vkEnumeratePhysicalDevices");
  if (count == 0) throw std::runtime_error("There is no Vulkan device.");
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families.data());
  constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  while (family < count && (families[family].queueFlags & both) != both) ++family;
  if (family == count) throw std::runtime_error("The first Vulkan device has no queue that can draw and compute.");
}

void Host::create_device(const void* features, std::span<const char* const> extensions) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  VkDeviceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
  info.pNext = features;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queues;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  check(vkCreateDevice(gpu, &info, nullptr, &device), "vkCreateDevice");
  volkLoadDevice(device);
  clean_up_.steps.emplace_back([made = device] { vkDestroyDevice(made, nullptr); });
  vkGetDeviceQueue(device, family, 0, &queue);
}

VkDeviceMemory Host::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(gpu, &memory);
  const VkMemoryAllocateFlagsInfo addresses{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) != 0 &&
        (memory.memoryTypes[type].propertyFlags & properties) == properties) {
      return create(vkAllocateMemory, vkFreeMemory,
                    VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addresses, needs.size, type});
    }
  }
  throw std::runtime_error("No memory type fits.");
}

MappedBuffer Host::create_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage) {
  VkBufferCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  info.size = bytes;
  info.usage = usage;
  MappedBuffer buffer{create(vkCreateBuffer, vkDestroyBuffer, info)};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, buffer.handle, memory, 0), "vkBindBufferMemory");
  check(vkMapMemory(device, memory, 0, bytes, 0, &buffer.data), "vkMapMemory");
  return buffer;
}
