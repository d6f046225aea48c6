#include "../sorts.hpp"
#include "../transforms.hpp"

// After Scoria, which must have left the prototypes on.
#include <vulkan/vulkan.h>

int main() {
  const scoria::Instance instance({.get_instance_proc_addr = vkGetInstanceProcAddr});
  const scoria::Device device(instance);
  return sorts(device) && transforms(device) && vkDeviceWaitIdle(device.handle()) == VK_SUCCESS ? 0 : 1;
}
