// Only this file sees the beta extensions, which change the layout of volk's tables and must not change Scoria's.
#define VK_ENABLE_BETA_EXTENSIONS

#include <scoria/glsl.hpp>

#include "../sorts.hpp"
#include "../transforms.hpp"
#include "parts.hpp"

bool run_second(const scoria::Device& from_first) {
  const scoria::Device own;
  return sorts(from_first) && transforms(from_first) && sorts(own);
}
