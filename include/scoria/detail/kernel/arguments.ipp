#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <scoria/detail/kernel/dispatch.hpp>
#include <scoria/kernel/arguments.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE Arguments::Arguments(Dispatch& dispatch) noexcept
    : dispatch_(dispatch), position_(dispatch.descriptors().argument) {}

SCORIA_DETAIL_INLINE void Arguments::expect(std::size_t bindings, std::span<const PushValue> values,
                                            std::uint64_t signature) {
  dispatch_.descriptors().expect(bindings);
  packed_ = dispatch_.push_constants().expect(values, signature);
  next_value_ = values.data();
}

SCORIA_DETAIL_INLINE void Arguments::bind(const ByteRange& range, Access allowed, std::size_t element_bytes) const {
  dispatch_.descriptors().add(range, allowed, element_bytes);
}

SCORIA_DETAIL_INLINE void Arguments::bind(const ImageView& image) const { dispatch_.descriptors().add(image); }

SCORIA_DETAIL_INLINE void Arguments::bind(const Sampled& pair) const { dispatch_.descriptors().add(pair); }

SCORIA_DETAIL_INLINE void Arguments::bind(const Sampler& sampler) const { dispatch_.descriptors().add(sampler); }

SCORIA_DETAIL_INLINE VkDeviceAddress Arguments::address_of(const BufferAccess& use) const {
  return dispatch_.address_of(use);
}

}  // namespace scoria::detail
