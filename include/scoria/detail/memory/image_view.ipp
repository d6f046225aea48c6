#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <scoria/detail/memory/image_record.hpp>
#include <scoria/memory/image_view.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE ImageView::ImageView(std::shared_ptr<const detail::ImageOwner> owner) noexcept
    : owner_(std::move(owner)), range_(owner_->record->whole()) {}

SCORIA_DETAIL_INLINE Extent ImageView::extent() const {
  return detail::level_extent(record()->extent, range_.baseMipLevel);
}

SCORIA_DETAIL_INLINE VkFormat ImageView::format() const { return record()->format->format; }

SCORIA_DETAIL_INLINE std::uint32_t ImageView::texel_bytes() const { return record()->format->bytes; }

SCORIA_DETAIL_INLINE VkImageUsageFlags ImageView::usage() const { return record()->usage; }

SCORIA_DETAIL_INLINE VkImage ImageView::handle() const noexcept {
  return empty() ? VK_NULL_HANDLE : owner_->record->image.get();
}

SCORIA_DETAIL_INLINE VkImageView ImageView::view_handle() const {
  return record()->view(range_, range_.layerCount > 1);
}

SCORIA_DETAIL_INLINE ImageView ImageView::levels(std::uint32_t first, std::uint32_t count) const {
  ImageView part = *this;
  narrow(part.range_.baseMipLevel, part.range_.levelCount, first, count, "levels");
  return part;
}

SCORIA_DETAIL_INLINE ImageView ImageView::layers(std::uint32_t first, std::uint32_t count) const {
  ImageView part = *this;
  narrow(part.range_.baseArrayLayer, part.range_.layerCount, first, count, "layers");
  return part;
}

SCORIA_DETAIL_INLINE ImageView ImageView::level(std::uint32_t index) const { return levels(index, 1); }

SCORIA_DETAIL_INLINE ImageView ImageView::layer(std::uint32_t index) const { return layers(index, 1); }

SCORIA_DETAIL_INLINE const std::shared_ptr<detail::ImageRecord>& ImageView::record() const {
  if (empty()) detail::fail(ErrorKind::invalid_argument, "The image is empty: it was released or moved from.");
  return owner_->record;
}

SCORIA_DETAIL_INLINE void ImageView::narrow(std::uint32_t& base, std::uint32_t& length, std::uint32_t first,
                                            std::uint32_t count, const char* what) {
  if (count == 0 || first > length || count > length - first) {
    detail::fail(ErrorKind::invalid_argument, what, "(", first, ", ", count, ") is empty or leaves the image's ",
                 length, " ", what, ".");
  }
  base += first;
  length = count;
}

SCORIA_DETAIL_INLINE ImageRegion ImageView::region(const Offset& offset, const Extent& extent) const {
  return {*this, offset, extent};
}

SCORIA_DETAIL_INLINE ImageRegion::ImageRegion(const ImageView& view) : ImageRegion(view, {}, view.extent()) {}

SCORIA_DETAIL_INLINE ImageRegion::ImageRegion(const ImageView& view, const Offset& offset, const Extent& extent)
    : offset_(offset), extent_(extent) {
  const Extent whole = view.extent();
  const auto leaves = [](std::uint64_t start, std::uint64_t length, std::uint64_t end) { return start + length > end; };
  if (leaves(offset.x, extent.width, whole.width) || leaves(offset.y, extent.height, whole.height) ||
      leaves(offset.z, extent.depth, whole.depth)) {
    detail::fail(ErrorKind::invalid_argument, "The region of ", detail::describe(extent), " at (", offset.x, ", ",
                 offset.y, ", ", offset.z, ") leaves ", view.record()->label(), " of ", detail::describe(whole), ".");
  }
  view_ = view.level(0);
}

SCORIA_DETAIL_INLINE std::size_t ImageRegion::size() const noexcept {
  return std::size_t{extent_.width} * extent_.height * extent_.depth * view_.layer_count();
}

SCORIA_DETAIL_INLINE VkDeviceSize ImageRegion::size_bytes() const { return VkDeviceSize{size()} * view_.texel_bytes(); }

}  // namespace scoria
