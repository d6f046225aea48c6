#pragma once

#include <cstddef>

#include <scoria/detail/kernel/dispatch.hpp>
#include <scoria/kernel/arguments.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE void Arguments::expect_bindings(std::size_t count) const noexcept { descriptors().expect(count); }

SCORIA_DETAIL_INLINE void Arguments::bind(const ByteRange& range, Access allowed, std::size_t element_bytes) const {
  descriptors().add(range, allowed, element_bytes);
}

SCORIA_DETAIL_INLINE void Arguments::bind(const ImageView& image) const { descriptors().add(image); }

SCORIA_DETAIL_INLINE void Arguments::bind(const Sampled& pair) const { descriptors().add(pair); }

SCORIA_DETAIL_INLINE void Arguments::bind(const Sampler& sampler) const { descriptors().add(sampler); }

SCORIA_DETAIL_INLINE void Arguments::push_address(const BufferAccess& use) const {
  dispatch_.push_address(use, position_);
}

SCORIA_DETAIL_INLINE void Arguments::push(const void* value, std::size_t bytes, std::size_t alignment,
                                          PushKind kind) const {
  dispatch_.push_constants().add({static_cast<const std::byte*>(value), bytes}, alignment, kind, position_);
}

SCORIA_DETAIL_INLINE Descriptors& Arguments::descriptors() const noexcept {
  dispatch_.descriptors().argument = position_;
  return dispatch_.descriptors();
}

}  // namespace scoria::detail
