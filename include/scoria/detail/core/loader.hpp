#pragma once

#include <scoria/core/error.hpp>
#include <scoria/core/vulkan.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria::detail {

/// Where `vkGetInstanceProcAddr` comes from when the caller gives none. It reaches constructors as a default
/// argument, so no type or function body differs between the volk mode and SCORIA_NO_VOLK.
struct Loader {
  VkResult (*initialize)() = nullptr;
  PFN_vkGetInstanceProcAddr* entry_point = nullptr;

  /// Initialises volk unless the host has.
  [[nodiscard]] PFN_vkGetInstanceProcAddr open() const;
};

#if defined(SCORIA_NO_VOLK)
#define SCORIA_DETAIL_LOADER \
  ::scoria::detail::Loader {}
#elif !defined(SCORIA_DETAIL_VOLK_AFTER_PROTOTYPES)
#define SCORIA_DETAIL_LOADER \
  ::scoria::detail::Loader { &::volkInitialize, &::vkGetInstanceProcAddr }
#elif defined(__GNUC__)
// The name of volk's variable is taken by a prototype, so it is reached by its symbol.
#define SCORIA_DETAIL_QUOTE(text) #text
#define SCORIA_DETAIL_SYMBOL(prefix, name) SCORIA_DETAIL_QUOTE(prefix) name
extern VkResult volk_initialize() __asm__(SCORIA_DETAIL_SYMBOL(__USER_LABEL_PREFIX__, "volkInitialize"));
extern PFN_vkGetInstanceProcAddr volk_entry_point __asm__(SCORIA_DETAIL_SYMBOL(__USER_LABEL_PREFIX__,
                                                                               "vkGetInstanceProcAddr"));
#define SCORIA_DETAIL_LOADER \
  ::scoria::detail::Loader { &::scoria::detail::volk_initialize, &::scoria::detail::volk_entry_point }
#else
#error "Define VK_NO_PROTOTYPES to load Vulkan with volk, or SCORIA_NO_VOLK if this program links the loader."
#endif

}  // namespace scoria::detail

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/core/loader.ipp>
#endif
