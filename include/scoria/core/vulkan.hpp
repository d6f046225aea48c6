#pragma once

// Brings in Vulkan's types in the way that suits what the host has already included. Scoria itself calls Vulkan only
// through the tables of functions.hpp, so it needs no prototypes.

#if defined(SCORIA_NO_VOLK)
#include <vulkan/vulkan_core.h>
#elif defined(VULKAN_CORE_H_) && !defined(VK_NO_PROTOTYPES)
// volk.h cannot follow Vulkan's prototypes; loader.hpp declares the two names it needs from volk.
#define SCORIA_DETAIL_VOLK_AFTER_PROTOTYPES
#else
#include <volk.h>
#endif

#include <scoria/core/version.hpp>

static_assert(VK_HEADER_VERSION_COMPLETE >= VK_MAKE_API_VERSION(0, 1, 3, 239),
              "Scoria needs Vulkan headers 1.3.239 or later");
