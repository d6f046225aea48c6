#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <scoria/command/access.hpp>
#include <scoria/detail/memory/image_record.hpp>
#include <scoria/memory/image.hpp>

namespace scoria::detail {

[[nodiscard]] inline VkImageSubresourceLayers layers_of(const ImageRegion& region) noexcept {
  const VkImageSubresourceRange& range = region.view().subresources();
  return {range.aspectMask, range.baseMipLevel, range.baseArrayLayer, range.layerCount};
}

[[nodiscard]] inline VkOffset3D offset_of(const ImageRegion& region) noexcept {
  const Offset& at = region.offset();
  return {static_cast<std::int32_t>(at.x), static_cast<std::int32_t>(at.y), static_cast<std::int32_t>(at.z)};
}

[[nodiscard]] inline VkExtent3D extent_of(const ImageRegion& region) noexcept {
  return {region.extent().width, region.extent().height, region.extent().depth};
}

/// A transfer-only queue may copy only whole tiles, or with a granularity of 0 only whole levels.
inline void check_granularity(std::string_view command, const ImageRegion& region,
                              const VkQueueFamilyProperties& family) {
  const auto fits = [](std::uint32_t start, std::uint32_t length, std::uint32_t end, std::uint32_t tile) {
    if (tile == 0) tile = end;
    return start % tile == 0 && (length % tile == 0 || start + length == end);
  };
  const VkExtent3D& tile = family.minImageTransferGranularity;
  const Extent whole = region.view().extent();
  const Extent& size = region.extent();
  const Offset& at = region.offset();
  if (!fits(at.x, size.width, whole.width, tile.width) || !fits(at.y, size.height, whole.height, tile.height) ||
      !fits(at.z, size.depth, whole.depth, tile.depth)) {
    fail(ErrorKind::unsupported, command, ": this transfer queue copies images in tiles of ", tile.width, " x ",
         tile.height, " x ", tile.depth, " (0: whole levels), and the region cuts them. Use a compute queue.");
  }
}

/// Elements that are texels or equal parts of them, such as channels or bytes.
inline void check_texels(std::string_view command, const ImageRegion& region, VkDeviceSize bytes,
                         std::size_t element_bytes) {
  const std::uint32_t texel = region.view().texel_bytes();
  if (bytes != region.size_bytes() || texel % element_bytes != 0) {
    fail(ErrorKind::invalid_argument, command, ": the region of ", region.view().record()->label(), " has ",
         region.size(), " texels of ", texel, " bytes, but the range has ", bytes / element_bytes, " elements of ",
         element_bytes, ".");
  }
}

[[nodiscard]] inline VkBufferImageCopy buffer_image_copy(const ByteRange& range, const ImageRegion& region,
                                                         bool computes) {
  const std::uint32_t texel = region.view().texel_bytes();
  if (range.offset % texel != 0 || (!computes && range.offset % 4 != 0)) {
    fail(ErrorKind::invalid_argument, "copy: the buffer's range starts at byte ", range.offset,
         ", but must start at a multiple of the texel's ", texel, computes ? "." : " and, on a transfer queue, of 4.");
  }
  return {range.offset, 0, 0, layers_of(region), offset_of(region), extent_of(region)};
}

[[nodiscard]] inline VkImageCopy image_copy(const ImageRegion& from, const ImageRegion& to) {
  const auto shape = [](const ImageRegion& region) {
    Extent extent = region.extent();
    extent.rank = region.view().extent().rank;
    return concat(describe(extent), " with ", region.view().layer_count(), " layers and texels of ",
                  region.view().texel_bytes(), " bytes");
  };
  if (shape(from) != shape(to)) {
    fail(ErrorKind::invalid_argument, "copy: the source is ", shape(from), ", but the target is ", shape(to),
         ". Copy equal regions, or go through a buffer.");
  }
  return {layers_of(from), offset_of(from), layers_of(to), offset_of(to), extent_of(to)};
}

}  // namespace scoria::detail
