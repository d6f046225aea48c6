#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/memory/extent.hpp>

namespace scoria {

namespace detail {
struct ImageOwner;
struct ImageRecord;
}  // namespace detail

class ImageRegion;

/// Some levels and layers of an image. Like a Span, it is cheap to copy and keeps the image's memory alive.
class ImageView {
 public:
  /// A view of no image, which every command refuses.
  ImageView() = default;
  explicit ImageView(std::shared_ptr<const detail::ImageOwner> owner) noexcept;

  [[nodiscard]] bool empty() const noexcept { return owner_ == nullptr; }
  /// Of the view's first level.
  [[nodiscard]] Extent extent() const;
  [[nodiscard]] VkFormat format() const;
  [[nodiscard]] std::uint32_t texel_bytes() const;
  [[nodiscard]] VkImageUsageFlags usage() const;
  [[nodiscard]] std::uint32_t level_count() const noexcept { return range_.levelCount; }
  [[nodiscard]] std::uint32_t layer_count() const noexcept { return range_.layerCount; }
  [[nodiscard]] const VkImageSubresourceRange& subresources() const noexcept { return range_; }
  [[nodiscard]] VkImage handle() const noexcept;
  /// Lives as long as the image. It is an array view if there are several layers.
  [[nodiscard]] VkImageView view_handle() const;

  /// Levels and layers count from the view's own first.
  [[nodiscard]] ImageView levels(std::uint32_t first, std::uint32_t count) const;
  [[nodiscard]] ImageView layers(std::uint32_t first, std::uint32_t count) const;
  [[nodiscard]] ImageView level(std::uint32_t index) const;
  [[nodiscard]] ImageView layer(std::uint32_t index) const;

  /// A box in the first level, through all the layers.
  [[nodiscard]] ImageRegion region(const Offset& offset, const Extent& extent) const;

  [[nodiscard]] const std::shared_ptr<detail::ImageRecord>& record() const;

 private:
  static void narrow(std::uint32_t& base, std::uint32_t& length, std::uint32_t first, std::uint32_t count,
                     const char* what);

  std::shared_ptr<const detail::ImageOwner> owner_;
  VkImageSubresourceRange range_{};
};

/// What a copy reads or writes: a box in one level of an image, through some layers. In a buffer or on the host its
/// texels are tightly packed: x runs fastest, then y, z and the layer.
class ImageRegion {
 public:
  /// All of the view's first level.
  ImageRegion(const ImageView& view);

  ImageRegion(const ImageView& view, const Offset& offset, const Extent& extent);

  [[nodiscard]] const ImageView& view() const noexcept { return view_; }
  [[nodiscard]] const Offset& offset() const noexcept { return offset_; }
  [[nodiscard]] const Extent& extent() const noexcept { return extent_; }
  /// In texels.
  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] VkDeviceSize size_bytes() const;

 private:
  ImageView view_;
  Offset offset_;
  Extent extent_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/image_view.ipp>
#endif
