// The physical devices that the fake driver makes up, and creating a device on one.

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <span>

#include "support/fake_state.hpp"

namespace scoria::test::fake {
namespace {

/// Answers a Vulkan call that is made twice, for a count and then for the items.
template <class T>
VkResult hand_out(const std::vector<T>& items, std::uint32_t* count, T* out) {
  const auto total = static_cast<std::uint32_t>(items.size());
  *count = out == nullptr ? total : std::min(*count, total);
  if (out != nullptr) std::copy_n(items.begin(), *count, out);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

template <class T, class Call>
std::vector<T> collect(Call call) {
  std::uint32_t count = 0;
  call(&count, nullptr);
  std::vector<T> items(count);
  call(&count, items.data());
  return items;
}

template <class T>
T typed(VkStructureType type, void* next = nullptr) {
  T value{};
  value.sType = type;
  value.pNext = next;
  return value;
}

void VKAPI_CALL get_properties(VkPhysicalDevice handle, VkPhysicalDeviceProperties2* out) {
  const Physical& physical = state().physicals.at(handle);
  const FakeDevice& spec = *physical.spec;
  real().vkGetPhysicalDeviceProperties2(physical.real, out);
  VkPhysicalDeviceProperties& core = out->properties;
  if (!spec.name.empty()) std::snprintf(core.deviceName, sizeof core.deviceName, "%s", spec.name.c_str());
  core.deviceType = spec.type.value_or(core.deviceType);
  core.vendorID = spec.vendor.value_or(core.vendorID);
  if (spec.limits) spec.limits(core.limits);
  if (spec.properties) spec.properties(*out);
}

void VKAPI_CALL get_features(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2* out) {
  const Physical& physical = state().physicals.at(handle);
  real().vkGetPhysicalDeviceFeatures2(physical.real, out);
  if (physical.spec->features) physical.spec->features(*out);
}

std::vector<VkExtensionProperties> extensions_of(const Physical& physical) {
  auto extensions = collect<VkExtensionProperties>([&](std::uint32_t* count, VkExtensionProperties* out) {
    real().vkEnumerateDeviceExtensionProperties(physical.real, nullptr, count, out);
  });
  const auto remove = [&](const std::string& name) {
    std::erase_if(extensions, [&](const VkExtensionProperties& e) { return name == e.extensionName; });
  };
  for (const std::string& name : physical.spec->hidden_extensions) remove(name);
  for (const FakeExtension& added : physical.spec->added_extensions) {
    remove(added.name);
    extensions.push_back({{}, 1});
    added.name.copy(extensions.back().extensionName, VK_MAX_EXTENSION_NAME_SIZE - 1);
  }
  return extensions;
}

void make_families(Physical& physical) {
  physical.families = collect<VkQueueFamilyProperties>([&](std::uint32_t* count, VkQueueFamilyProperties* out) {
    real().vkGetPhysicalDeviceQueueFamilyProperties(physical.real, count, out);
  });
  while ((physical.families.at(physical.real_family).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++physical.real_family;
  if (!physical.spec->families.empty()) physical.families.clear();
  for (const FakeFamily& family : physical.spec->families) {
    physical.families.push_back({family.flags, family.queues, family.timestamp_bits, {1, 1, 1}});
  }
}

void make_memory_types(Physical& physical) {
  real().vkGetPhysicalDeviceMemoryProperties(physical.real, &physical.memory);
  if (physical.spec->memory_types.empty()) return;
  const VkPhysicalDeviceMemoryProperties beneath = std::exchange(physical.memory, {});
  for (const FakeMemoryType& type : physical.spec->memory_types) {
    const VkMemoryPropertyFlags wanted = (type.flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0
                                             ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                             : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    std::uint32_t real_type = 0;
    while ((beneath.memoryTypes[real_type].propertyFlags & wanted) == 0) ++real_type;
    physical.real_memory_types.push_back(real_type);
    const bool local = (type.flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
    const std::uint32_t index = physical.memory.memoryHeapCount = ++physical.memory.memoryTypeCount;
    physical.memory.memoryTypes[index - 1] = {type.flags, index - 1};
    physical.memory.memoryHeaps[index - 1] = {type.heap_bytes,
                                              local ? VkMemoryHeapFlags{VK_MEMORY_HEAP_DEVICE_LOCAL_BIT} : 0};
  }
}

void make_physical(VkPhysicalDevice handle, VkPhysicalDevice beneath, const FakeDevice& spec) {
  Physical& physical = state().physicals[handle] = {};
  physical.real = beneath;
  physical.spec = &spec;
  auto v11 = typed<VkPhysicalDeviceVulkan11Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
  auto properties = typed<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11);
  get_properties(handle, &properties);
  physical.limits = properties.properties.limits;
  physical.largest_allocation = v11.maxMemoryAllocationSize;
  make_families(physical);
  make_memory_types(physical);
}

VkResult VKAPI_CALL enumerate_devices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* out) {
  const auto devices = collect<VkPhysicalDevice>(
      [&](std::uint32_t* n, VkPhysicalDevice* items) { real().vkEnumeratePhysicalDevices(instance, n, items); });
  VkPhysicalDevice beneath = devices.at(0);
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    real().vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) beneath = device;
  }
  // The first keeps the real handle, so that it also works with functions that the fake does not know.
  std::vector<VkPhysicalDevice> handles;
  for (const FakeDevice& spec : state().options.devices) {
    handles.push_back(reinterpret_cast<VkPhysicalDevice>(reinterpret_cast<char*>(beneath) + handles.size()));
    make_physical(handles.back(), beneath, spec);
  }
  return hand_out(handles, count, out);
}

/// Whether the flags of `wanted` from byte `first` on are all set in `offered`.
template <class T>
bool offers(const T& offered, const T* wanted, std::size_t first, std::size_t last) {
  for (std::size_t at = first; wanted != nullptr && at <= last; at += sizeof(VkBool32)) {
    VkBool32 has = VK_FALSE;
    VkBool32 wants = VK_FALSE;
    std::memcpy(&has, reinterpret_cast<const char*>(&offered) + at, sizeof has);
    std::memcpy(&wants, reinterpret_cast<const char*>(wanted) + at, sizeof wants);
    if (wants > has) return false;
  }
  return true;
}

bool offers_features(VkPhysicalDevice handle, const VkDeviceCreateInfo& info) {
  using V11 = VkPhysicalDeviceVulkan11Features;
  using V12 = VkPhysicalDeviceVulkan12Features;
  auto v12 = typed<V12>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  auto v11 = typed<V11>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12);
  auto v10 = typed<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11);
  get_features(handle, &v10);
  const auto* chained = find_in_chain<VkPhysicalDeviceFeatures2>(info.pNext, v10.sType);
  constexpr std::size_t header = sizeof(VkBaseInStructure);
  return offers(v10.features, chained != nullptr ? &chained->features : info.pEnabledFeatures, 0,
                offsetof(VkPhysicalDeviceFeatures, inheritedQueries)) &&
         offers(v11, find_in_chain<V11>(info.pNext, v11.sType), header, offsetof(V11, shaderDrawParameters)) &&
         offers(v12, find_in_chain<V12>(info.pNext, v12.sType), header, offsetof(V12, subgroupBroadcastDynamicId));
}

/// Creates the real device without the feature structs of made-up extensions, and leaves the caller's chain as it was.
VkResult create_without(std::span<const FakeExtension> made_up, VkPhysicalDevice beneath, VkDeviceCreateInfo& info,
                        const VkAllocationCallbacks* callbacks, VkDevice* device) {
  std::vector<std::pair<VkBaseOutStructure*, VkBaseOutStructure*>> cuts;
  for (const FakeExtension& extension : made_up) {
    for (auto* link = reinterpret_cast<VkBaseOutStructure*>(&info); link->pNext != nullptr; link = link->pNext) {
      if (link->pNext->sType != extension.features) continue;
      cuts.emplace(cuts.begin(), link, link->pNext);
      link->pNext = link->pNext->pNext;
      break;
    }
  }
  const VkResult result = real().vkCreateDevice(beneath, &info, callbacks, device);
  for (const auto& [link, next] : cuts) link->pNext = next;
  return result;
}

VkResult VKAPI_CALL create_device(VkPhysicalDevice handle, const VkDeviceCreateInfo* asked,
                                  const VkAllocationCallbacks* callbacks, VkDevice* device) {
  const Physical& physical = state().physicals.at(handle);
  if (!offers_features(handle, *asked)) return VK_ERROR_FEATURE_NOT_PRESENT;
  const std::vector<VkExtensionProperties> offered = extensions_of(physical);
  const std::vector<FakeExtension>& made_up = physical.spec->added_extensions;
  std::vector<const char*> extensions;
  for (const char* name : std::span(asked->ppEnabledExtensionNames, asked->enabledExtensionCount)) {
    const auto is_offered = [&](const VkExtensionProperties& e) { return std::strcmp(e.extensionName, name) == 0; };
    if (std::none_of(offered.begin(), offered.end(), is_offered)) return VK_ERROR_EXTENSION_NOT_PRESENT;
    if (std::none_of(made_up.begin(), made_up.end(), [&](const FakeExtension& e) { return e.name == name; })) {
      extensions.push_back(name);
    }
  }
  for (const VkDeviceQueueCreateInfo& queues : std::span(asked->pQueueCreateInfos, asked->queueCreateInfoCount)) {
    check_limit("the family's queueCount", queues.queueCount, physical.families.at(queues.queueFamilyIndex).queueCount);
  }

  VkDeviceCreateInfo info = *asked;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  VkDeviceQueueCreateInfo one_queue = *asked->pQueueCreateInfos;
  one_queue.queueFamilyIndex = physical.real_family;
  one_queue.queueCount = 1;
  if (!physical.spec->families.empty()) {
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &one_queue;
  }
  const VkResult result = create_without(made_up, physical.real, info, callbacks, device);
  if (result == VK_SUCCESS) state().devices[*device] = &physical;
  return result;
}

}  // namespace

void hook_physical_devices(Functions& hooks) {
  hooks.vkEnumeratePhysicalDevices = enumerate_devices;
  hooks.vkCreateDevice = create_device;
  hooks.vkGetPhysicalDeviceProperties2 = get_properties;
  hooks.vkGetPhysicalDeviceFeatures2 = get_features;
  hooks.vkGetPhysicalDeviceProperties = [](VkPhysicalDevice handle, VkPhysicalDeviceProperties* out) {
    auto all = typed<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
    get_properties(handle, &all);
    *out = all.properties;
  };
  hooks.vkGetPhysicalDeviceFeatures = [](VkPhysicalDevice handle, VkPhysicalDeviceFeatures* out) {
    auto all = typed<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    get_features(handle, &all);
    *out = all.features;
  };
  hooks.vkEnumerateDeviceExtensionProperties = [](VkPhysicalDevice handle, const char*, auto* count, auto* out) {
    return hand_out(extensions_of(state().physicals.at(handle)), count, out);
  };
  hooks.vkGetPhysicalDeviceQueueFamilyProperties = [](VkPhysicalDevice handle, auto* count, auto* out) {
    hand_out(state().physicals.at(handle).families, count, out);
  };
  hooks.vkGetPhysicalDeviceQueueFamilyProperties2 = [](VkPhysicalDevice handle, std::uint32_t* count, auto* out) {
    const auto& families = state().physicals.at(handle).families;
    if (out == nullptr || *count > families.size()) *count = static_cast<std::uint32_t>(families.size());
    for (std::uint32_t i = 0; out != nullptr && i < *count; ++i) out[i].queueFamilyProperties = families[i];
  };
  hooks.vkGetPhysicalDeviceMemoryProperties = [](VkPhysicalDevice handle, auto* out) {
    *out = state().physicals.at(handle).memory;
  };
  hooks.vkGetPhysicalDeviceMemoryProperties2 = [](VkPhysicalDevice handle, auto* out) {
    real().vkGetPhysicalDeviceMemoryProperties2(state().physicals.at(handle).real, out);
    out->memoryProperties = state().physicals.at(handle).memory;
  };
}

}  // namespace scoria::test::fake
