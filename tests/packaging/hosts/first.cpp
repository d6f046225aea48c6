// Vulkan's prototypes come before Scoria here, which volk.h alone would refuse.
#undef VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <scoria/glsl.hpp>

#include "../sorts.hpp"
#include "../transforms.hpp"
#include "parts.hpp"

bool run_first() {
  const scoria::Device device;
  return sorts(device) && run_second(device) && transforms(device);
}
