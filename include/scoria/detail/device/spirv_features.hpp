#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/spirv_tables.hpp>
#include <scoria/device/features.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::size_t member_offset(const SpirvWay& way) noexcept {
  return sizeof(VkBaseOutStructure) + way.index * sizeof(VkBool32);
}

/// Reads the way's member of a structure of features or properties.
[[nodiscard]] inline bool is_set(const SpirvWay& way, const void* structure) noexcept {
  VkBool32 flag = VK_FALSE;
  std::memcpy(&flag, static_cast<const std::byte*>(structure) + member_offset(way), sizeof flag);
  return flag != VK_FALSE;
}

/// For each of `spirv_ways`, whether a chain for `VkDeviceCreateInfo` switches its feature on.
[[nodiscard]] inline Vector<bool> spirv_features_in(const void* chain) {
  Vector<bool> on;
  for (const SpirvWay& way : spirv_ways) {
    const auto* link = way.test == SpirvTest::feature ? static_cast<const VkBaseInStructure*>(chain) : nullptr;
    // The type may be newer than the enumeration.
    for (std::uint32_t type = 0; link != nullptr; link = link->pNext) {
      std::memcpy(&type, link, sizeof type);
      if (type == way.structure_type) break;
    }
    on.push_back(link != nullptr && is_set(way, link));
  }
  return on;
}

/// The Feature that stands for the way's, if there is one.
[[nodiscard]] inline std::optional<Feature> feature_of(const SpirvWay& way) noexcept {
  for (const FeatureRow& row : feature_table) {
    for (const FeatureField& field : {row.own, row.gathered}) {
      if (way.test == SpirvTest::feature && static_cast<std::uint32_t>(field.type) == way.structure_type &&
          field.offset == member_offset(way)) {
        return row.feature;
      }
    }
  }
  return std::nullopt;
}

}  // namespace scoria::detail
