#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <scoria/memory/image_record.hpp>

namespace scoria {

class ImageRegion;

/// Some levels and layers of an image. Like a Span, it is cheap to copy and keeps the image's memory alive.
class ImageView {
 public:
  /// A view of no image, which every command refuses.
  ImageView() = default;
  explicit ImageView(std::shared_ptr<const detail::ImageOwner> owner) noexcept
      : owner_(std::move(owner)), range_(owner_->record->whole()) {}

  [[nodiscard]] bool empty() const noexcept { return owner_ == nullptr; }
  /// Of the view's first level.
  [[nodiscard]] Extent extent() const { return detail::level_extent(record()->extent, range_.baseMipLevel); }
  [[nodiscard]] VkFormat format() const { return record()->format->format; }
  [[nodiscard]] std::uint32_t texel_bytes() const { return record()->format->bytes; }
  [[nodiscard]] VkImageUsageFlags usage() const { return record()->usage; }
  [[nodiscard]] std::uint32_t level_count() const noexcept { return range_.levelCount; }
  [[nodiscard]] std::uint32_t layer_count() const noexcept { return range_.layerCount; }
  [[nodiscard]] const VkImageSubresourceRange& subresources() const noexcept { return range_; }
  [[nodiscard]] VkImage handle() const noexcept { return empty() ? VK_NULL_HANDLE : owner_->record->image.get(); }
  /// Lives as long as the image. It is an array view if there are several layers.
  [[nodiscard]] VkImageView view_handle() const { return record()->view(range_, range_.layerCount > 1); }

  /// Levels and layers count from the view's own first.
  [[nodiscard]] ImageView levels(std::uint32_t first, std::uint32_t count) const {
    ImageView part = *this;
    narrow(part.range_.baseMipLevel, part.range_.levelCount, first, count, "levels");
    return part;
  }
  [[nodiscard]] ImageView layers(std::uint32_t first, std::uint32_t count) const {
    ImageView part = *this;
    narrow(part.range_.baseArrayLayer, part.range_.layerCount, first, count, "layers");
    return part;
  }
  [[nodiscard]] ImageView level(std::uint32_t index) const { return levels(index, 1); }
  [[nodiscard]] ImageView layer(std::uint32_t index) const { return layers(index, 1); }

  /// A box in the first level, through all the layers.
  [[nodiscard]] ImageRegion region(const Offset& offset, const Extent& extent) const;

  [[nodiscard]] const std::shared_ptr<detail::ImageRecord>& record() const {
    if (empty()) detail::fail(ErrorKind::invalid_argument, "The image is empty: it was released or moved from.");
    return owner_->record;
  }

 private:
  static void narrow(std::uint32_t& base, std::uint32_t& length, std::uint32_t first, std::uint32_t count,
                     const char* what) {
    if (count == 0 || first > length || count > length - first) {
      detail::fail(ErrorKind::invalid_argument, what, "(", first, ", ", count, ") is empty or leaves the image's ",
                   length, " ", what, ".");
    }
    base += first;
    length = count;
  }

  std::shared_ptr<const detail::ImageOwner> owner_;
  VkImageSubresourceRange range_{};
};

/// What a copy reads or writes: a box in one level of an image, through some layers. In a buffer or on the host its
/// texels are tightly packed: x runs fastest, then y, z and the layer.
class ImageRegion {
 public:
  /// All of the view's first level.
  ImageRegion(const ImageView& view) : ImageRegion(view, {}, view.extent()) {}

  ImageRegion(const ImageView& view, const Offset& offset, const Extent& extent) : offset_(offset), extent_(extent) {
    const Extent whole = view.extent();
    const auto leaves = [](std::uint64_t start, std::uint64_t length, std::uint64_t end) {
      return start + length > end;
    };
    if (leaves(offset.x, extent.width, whole.width) || leaves(offset.y, extent.height, whole.height) ||
        leaves(offset.z, extent.depth, whole.depth)) {
      detail::fail(ErrorKind::invalid_argument, "The region of ", detail::describe(extent), " at (", offset.x, ", ",
                   offset.y, ", ", offset.z, ") leaves ", view.record()->label(), " of ", detail::describe(whole), ".");
    }
    view_ = view.level(0);
  }

  [[nodiscard]] const ImageView& view() const noexcept { return view_; }
  [[nodiscard]] const Offset& offset() const noexcept { return offset_; }
  [[nodiscard]] const Extent& extent() const noexcept { return extent_; }
  /// In texels.
  [[nodiscard]] std::size_t size() const noexcept {
    return std::size_t{extent_.width} * extent_.height * extent_.depth * view_.layer_count();
  }
  [[nodiscard]] VkDeviceSize size_bytes() const { return VkDeviceSize{size()} * view_.texel_bytes(); }

 private:
  ImageView view_;
  Offset offset_;
  Extent extent_;
};

inline ImageRegion ImageView::region(const Offset& offset, const Extent& extent) const {
  return {*this, offset, extent};
}

}  // namespace scoria
