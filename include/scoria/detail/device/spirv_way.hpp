#pragma once

#include <cstdint>

namespace scoria::detail {

inline constexpr std::uint32_t no_capability = UINT32_MAX;
inline constexpr std::uint32_t never_core = UINT32_MAX;

enum class SpirvTest { none, feature, subgroup, float_control };

/// One way in which a device comes to take a SPIR-V capability or extension: it has the version or the extension of
/// Vulkan, and passes the test. Structures go by number, since the Vulkan headers in use may not have them.
struct SpirvWay {
  const char* name;
  std::uint32_t capability;
  std::uint32_t core_since;  ///< The minor version.
  const char* extension;
  SpirvTest test = SpirvTest::none;
  const char* tested = "";
  std::uint32_t structure_type = 0;  ///< Of a feature.
  /// The member's position after `pNext`; for subgroup operations, their bit.
  std::uint32_t index = 0;
};

}  // namespace scoria::detail
