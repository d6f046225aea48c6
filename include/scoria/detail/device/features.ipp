#pragma once

#include <cstddef>

#include <scoria/detail/core/vector.hpp>
#include <scoria/device/features.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE FeatureChain::FeatureChain(FeatureSet features, void* callers_chain)
    : head_(static_cast<VkBaseOutStructure*>(callers_chain)) {
  for (const detail::FeatureRow& row : detail::feature_table) {
    if (!features.contains(row.feature)) continue;
    if (find(row) == nullptr) prepend(row.own);
    *find(row) = VK_TRUE;
  }
}

SCORIA_DETAIL_INLINE FeatureSet FeatureChain::enabled() const {
  FeatureSet result;
  for (const detail::FeatureRow& row : detail::feature_table) {
    if (const VkBool32* flag = find(row); flag != nullptr && *flag != VK_FALSE) result.insert(row.feature);
  }
  return result;
}

SCORIA_DETAIL_INLINE VkBool32* FeatureChain::find(const detail::FeatureRow& row) const noexcept {
  for (VkBaseOutStructure* link = head_; link != nullptr; link = link->pNext) {
    for (const detail::FeatureField& field : {row.own, row.gathered}) {
      if (link->sType == field.type) {
        return reinterpret_cast<VkBool32*>(reinterpret_cast<std::byte*>(link) + field.offset);
      }
    }
  }
  return nullptr;
}

SCORIA_DETAIL_INLINE void FeatureChain::prepend(const detail::FeatureField& field) {
  void* zeros = blocks_.push_back(detail::Vector<std::byte>(field.struct_bytes)).data();
  auto* link = static_cast<VkBaseOutStructure*>(zeros);
  link->sType = field.type;
  link->pNext = head_;
  head_ = link;
}

}  // namespace scoria
