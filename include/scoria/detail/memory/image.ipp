#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/memory/image_record.hpp>
#include <scoria/memory/image.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE AnyImage::AnyImage(const Device& device, const Extent& extent, const ImageOptions& options)
    : AnyImage({device, detail::create_image(device.state(), extent, options)}) {}

SCORIA_DETAIL_INLINE AnyImage::AnyImage(detail::ImageOwner owner)
    : ImageView(detail::new_shared<const detail::ImageOwner>(std::move(owner))) {}

SCORIA_DETAIL_INLINE AnyImage AnyImage::wrap(const Device& device, VkImage image, const Extent& extent,
                                             const HostImage& host) {
  return AnyImage({device, detail::host_image(device.state(), image, extent, host, false)});
}

SCORIA_DETAIL_INLINE AnyImage AnyImage::adopt(const Device& device, VkImage image, const Extent& extent,
                                              const HostImage& host) {
  return AnyImage({device, detail::host_image(device.state(), image, extent, host, true)});
}

SCORIA_DETAIL_INLINE void AnyImage::release() noexcept { *this = {}; }

namespace detail {

SCORIA_DETAIL_INLINE void check_texel_bytes(VkFormat format, std::size_t bytes) {
  const FormatInfo& info = format_info(format);
  if (info.bytes != bytes) {
    fail(ErrorKind::invalid_argument, info.name, " has texels of ", info.bytes, " bytes, but the Image's type has ",
         bytes, ". Change one of them.");
  }
}

}  // namespace detail

}  // namespace scoria
