#define VOLK_IMPLEMENTATION
#include <volk.h>

// A common name in hosts. Scoria must not find it in place of its own.
void check(VkResult result, const char* what) = delete;

#include "../sorts.hpp"

int main() {
  if (volkInitialize() != VK_SUCCESS) return 2;
  VkInstanceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) return 2;
  volkLoadInstance(instance);

  const PFN_vkQueueSubmit before = vkQueueSubmit;
  const bool sorted = sorts(scoria::Device());
  const bool untouched = volkGetLoadedInstance() == instance && vkQueueSubmit == before;
  vkDestroyInstance(instance, nullptr);
  return sorted && untouched ? 0 : 1;
}
