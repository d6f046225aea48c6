#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <scoria/command/commands.hpp>
#include <scoria/detail/command/bulk_copy.hpp>
#include <scoria/detail/command/image_commands.hpp>
#include <scoria/detail/command/recording.hpp>
#include <scoria/detail/device/selection.hpp>

namespace scoria {

namespace detail {

[[nodiscard]] inline const VkQueueFamilyProperties& queue_family(const Commands& cmd) {
  return cmd.device().info().queue_families[cmd.family()];
}

[[nodiscard]] inline bool is_whole(const ImageRegion& region) {
  return region.size() == ImageRegion(region.view()).size();
}

/// Null if Vulkan's own command is the better one for these ranges.
[[nodiscard]] inline const BulkCopy* shader_for(Commands& cmd, const ByteRange& from, const ByteRange& to) {
  if (!BulkCopy::suits(from) || !BulkCopy::suits(to) || !can_compute(queue_family(cmd))) return nullptr;
  return &cmd.device().state().slot<BulkCopy>();
}

SCORIA_DETAIL_INLINE void copy_bytes(Commands& cmd, const ByteRange& from, const ByteRange& to) {
  cmd.check_usable("copy", from, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  cmd.check_usable("copy", to, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  if (from.overlaps(to)) fail(ErrorKind::invalid_argument, "copy: the ranges overlap. Copy through another buffer.");
  if (to.size == 0) return;
  const BulkCopy* shader = shader_for(cmd, from, to);
  const Stage stage = shader != nullptr ? Stage::compute : Stage::transfer;
  const std::array accesses{BufferAccess{from, Access::read, stage}, BufferAccess{to, Access::write, stage}};
  cmd.declare("copy", accesses, [&](VkCommandBuffer buffer) {
    cmd.recording().touches_all = true;
    if (shader != nullptr) return shader->record(buffer, from.address(), to);
    const VkBufferCopy region{from.offset, to.offset, to.size};
    cmd.device().functions().vkCmdCopyBuffer(buffer, from.handle(), to.handle(), 1, &region);
  });
}

SCORIA_DETAIL_INLINE void copy_range(Commands& cmd, const ByteRange& from, const ByteRange& to,
                                     std::size_t element_bytes) {
  for (const ByteRange& range : {from, to}) check_not_moved_from("copy", range);
  check_lengths("copy", static_cast<std::size_t>(from.size / element_bytes),
                static_cast<std::size_t>(to.size / element_bytes));
  copy_bytes(cmd, from, to);
}

/// Vulkan fills only whole words with one word. So a seed comes from the host, and what is filled is then doubled.
inline void fill_by_copies(Commands& cmd, const ByteRange& to, std::span<const std::byte> pattern) {
  const VkDeviceSize run = (std::min)(to.size, round_up<VkDeviceSize>(1U << 18U, 4 * pattern.size()));
  const Buffer<std::byte> seed(cmd.device(), run, {.memory = Memory::upload});
  const BufferRecord& record = *seed.bytes().owner->record;
  for (VkDeviceSize at = 0; at < run; at += pattern.size())
    std::memcpy(record.mapped() + at, pattern.data(), pattern.size());
  record.flush(0, run);
  const bool readable = (to.owner->record->usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) != 0;
  for (VkDeviceSize at = 0; at < to.size;) {
    ByteRange from = readable && at != 0 ? ByteRange{to.owner, to.offset, at} : seed.bytes();
    from.size = (std::min)(from.size, to.size - at);
    copy_bytes(cmd, from, {to.owner, to.offset + at, from.size});
    at += from.size;
  }
}

SCORIA_DETAIL_INLINE void fill_bytes(Commands& cmd, const ByteRange& to, std::span<const std::byte> pattern) {
  cmd.check_usable("fill", to, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  if (to.size == 0) return;
  std::array<std::byte, 4> word{};
  bool is_words = to.offset % 4 == 0 && to.size % 4 == 0;
  for (std::size_t i = 0; i < 4 * pattern.size(); ++i) {
    if (i < 4) word[i] = pattern[i % pattern.size()];
    is_words = is_words && word[i % 4] == pattern[i % pattern.size()];
  }
  if (!is_words) return fill_by_copies(cmd, to, pattern);
  cmd.declare("fill", std::array{BufferAccess{to, Access::write, Stage::transfer}}, [&](VkCommandBuffer buffer) {
    cmd.recording().touches_all = true;
    cmd.device().functions().vkCmdFillBuffer(buffer, to.handle(), to.offset, to.size,
                                             std::bit_cast<std::uint32_t>(word));
  });
}

/// Checks that this list can copy from, or to, the region.
[[nodiscard]] inline ImageAccess image_access(Commands& cmd, const ImageRegion& region, Access access) {
  const bool writes = is_write(access);
  cmd.check_usable("copy", region.view(), writes ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  if (!can_compute(queue_family(cmd))) check_granularity("copy", region, queue_family(cmd));
  return {&region.view(), access, Stage::transfer,
          writes ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
}

/// `access` is the image's side.
inline void copy_texels(Commands& cmd, const ByteRange& range, const ImageRegion& region, Access access) {
  const bool inward = is_write(access);
  cmd.check_usable("copy", range, inward ? VK_BUFFER_USAGE_TRANSFER_SRC_BIT : VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  const std::array images{image_access(cmd, region, access)};
  const VkBufferImageCopy texels = buffer_image_copy(range, region, can_compute(queue_family(cmd)));
  if (range.size == 0) return;
  const std::array buffers{BufferAccess{range, inward ? Access::read : Access::write, Stage::transfer}};
  cmd.declare("copy", buffers, images, [&](VkCommandBuffer buffer) {
    cmd.recording().touches_all = is_whole(region);
    VkImage image = region.view().handle();
    const DeviceFunctions& vk = cmd.device().functions();
    if (inward) return vk.vkCmdCopyBufferToImage(buffer, range.handle(), image, images[0].layout, 1, &texels);
    vk.vkCmdCopyImageToBuffer(buffer, image, images[0].layout, range.handle(), 1, &texels);
  });
}

SCORIA_DETAIL_INLINE void copy_elements(Commands& cmd, const ByteRange& range, const ImageRegion& region, Access access,
                                        std::size_t element_bytes) {
  check_not_moved_from("copy", range);
  check_texels("copy", region, range.size, element_bytes);
  copy_texels(cmd, range, region, access);
}

/// An image has one layout at a time, and the source and the target of a copy want two.
inline void copy_through_scratch(Commands& cmd, const ImageRegion& from, const ImageRegion& to) {
  const VkDeviceSize alignment = VkDeviceSize{4} * from.view().texel_bytes();
  const auto scratch = cmd.scratch(from.size_bytes() + alignment);
  const ByteRange room = scratch.span().bytes();
  const ByteRange between{room.owner, round_up(room.offset, alignment), from.size_bytes()};
  copy_texels(cmd, between, from, Access::read);
  copy_texels(cmd, between, to, Access::write);
}

}  // namespace detail

SCORIA_DETAIL_INLINE void Commands::copy(const ImageRegion& from, const ImageRegion& to) {
  const std::array images{detail::image_access(*this, from, Access::read),
                          detail::image_access(*this, to, Access::write)};
  const VkImageCopy region = detail::image_copy(from, to);
  if (to.size() == 0) return;
  if (from.view().handle() == to.view().handle()) return detail::copy_through_scratch(*this, from, to);
  declare("copy", {}, images, [&](VkCommandBuffer buffer) {
    recording().touches_all = detail::is_whole(from) && detail::is_whole(to);
    device_.functions().vkCmdCopyImage(buffer, from.view().handle(), images[0].layout, to.view().handle(),
                                       images[1].layout, 1, &region);
  });
}

SCORIA_DETAIL_INLINE void Commands::clear(const ImageView& image, const Color& color) {
  check_computes("clear", device());
  check_usable("clear", image, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  const VkClearColorValue value = color.value_for(*image.record()->format);
  const std::array images{ImageAccess{&image, Access::write, Stage::transfer, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}};
  declare("clear", {}, images, [&](VkCommandBuffer buffer) {
    recording().touches_all = image.level_count() == 1;
    device_.functions().vkCmdClearColorImage(buffer, image.handle(), images[0].layout, &value, 1,
                                             &image.subresources());
  });
}

}  // namespace scoria
