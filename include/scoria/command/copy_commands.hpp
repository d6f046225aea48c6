#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <span>

#include <scoria/command/bulk_copy.hpp>
#include <scoria/command/image_commands.hpp>
#include <scoria/memory/buffer.hpp>

namespace scoria::detail {

/// The copies, fills and clears of `List`, which is Commands. They need only what any dispatcher may use.
template <class List>
class CopyCommands {
 public:
  /// The ranges must have one length and must not overlap.
  template <DeviceRange From, WritableRange To>
  requires std::same_as<ValueOf<From>, ValueOf<To>>
  void copy(const From& from, const To& to) {
    check_lengths("copy", from.size(), to.size());
    copy_bytes(from.bytes(), to.bytes());
  }

  /// The buffer's elements are the region's texels, or equal parts of them.
  template <DeviceRange From>
  void copy(const From& from, const ImageRegion& to) {
    check_texels("copy", to, from.size_bytes(), sizeof(ValueOf<From>));
    copy_texels(from.bytes(), to, Access::write);
  }

  template <WritableRange To>
  void copy(const ImageRegion& from, const To& to) {
    check_texels("copy", from, to.size_bytes(), sizeof(ValueOf<To>));
    copy_texels(to.bytes(), from, Access::read);
  }

  /// Copies bits between regions of one rank, shape and texel size. They may overlap.
  void copy(const ImageRegion& from, const ImageRegion& to) {
    const std::array images{image_access(from, Access::read), image_access(to, Access::write)};
    const VkImageCopy region = image_copy(from, to);
    if (to.size() == 0) return;
    if (from.view().handle() == to.view().handle()) return copy_through_scratch(from, to);
    list().declare("copy", {}, images, [&](VkCommandBuffer buffer) {
      vk().vkCmdCopyImage(buffer, from.view().handle(), images[0].layout, to.view().handle(), images[1].layout, 1,
                          &region);
    });
  }

  template <WritableRange To>
  void fill(const To& to, const ValueOf<To>& value) {
    fill_bytes(to.bytes(), std::as_bytes(std::span(&value, 1)));
  }

  /// Sets every texel of every level and layer of `image`. It needs a compute queue.
  void clear(const ImageView& image, const Color& color = {}) {
    list().check_computes("clear", list().device());
    list().check_usable("clear", image, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    const VkClearColorValue value = color.value_for(*image.record()->format);
    const std::array images{ImageAccess{&image, Access::write, Stage::transfer, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}};
    list().declare("clear", {}, images, [&](VkCommandBuffer buffer) {
      vk().vkCmdClearColorImage(buffer, image.handle(), images[0].layout, &value, 1, &image.subresources());
    });
  }

 private:
  [[nodiscard]] List& list() noexcept { return static_cast<List&>(*this); }
  [[nodiscard]] const DeviceFunctions& vk() noexcept { return list().device().functions(); }
  [[nodiscard]] const VkQueueFamilyProperties& queue_family() {
    return list().device().info().queue_families[list().family()];
  }

  /// Null if Vulkan's own command is the better one for these ranges.
  [[nodiscard]] const BulkCopy* shader_for(const ByteRange& from, const ByteRange& to) {
    if (!BulkCopy::suits(from) || !BulkCopy::suits(to) || !can_compute(queue_family())) return nullptr;
    return &list().device().state().template slot<BulkCopy>();
  }

  void copy_bytes(const ByteRange& from, const ByteRange& to) {
    list().check_usable("copy", from, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    list().check_usable("copy", to, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    if (from.overlaps(to)) fail(ErrorKind::invalid_argument, "copy: the ranges overlap. Copy through another buffer.");
    if (to.size == 0) return;
    const BulkCopy* shader = shader_for(from, to);
    const Stage stage = shader != nullptr ? Stage::compute : Stage::transfer;
    const std::array accesses{BufferAccess{from, Access::read, stage}, BufferAccess{to, Access::write, stage}};
    list().declare("copy", accesses, [&](VkCommandBuffer buffer) {
      if (shader != nullptr) return shader->record(buffer, from.address(), to);
      const VkBufferCopy region{from.offset, to.offset, to.size};
      vk().vkCmdCopyBuffer(buffer, from.handle(), to.handle(), 1, &region);
    });
  }

  void fill_bytes(const ByteRange& to, std::span<const std::byte> pattern) {
    list().check_usable("fill", to, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    if (to.size == 0) return;
    std::array<std::byte, 4> word{};
    bool is_words = to.offset % 4 == 0 && to.size % 4 == 0;
    for (std::size_t i = 0; i < 4 * pattern.size(); ++i) {
      if (i < 4) word[i] = pattern[i % pattern.size()];
      is_words = is_words && word[i % 4] == pattern[i % pattern.size()];
    }
    if (!is_words) return fill_by_copies(to, pattern);
    list().declare("fill", std::array{BufferAccess{to, Access::write, Stage::transfer}}, [&](VkCommandBuffer buffer) {
      vk().vkCmdFillBuffer(buffer, to.handle(), to.offset, to.size, std::bit_cast<std::uint32_t>(word));
    });
  }

  /// Vulkan fills only whole words with one word. So a seed comes from the host, and what is filled is then doubled.
  void fill_by_copies(const ByteRange& to, std::span<const std::byte> pattern) {
    const VkDeviceSize run = (std::min)(to.size, round_up<VkDeviceSize>(1U << 18U, 4 * pattern.size()));
    const Buffer<std::byte> seed(list().device(), run, {.memory = Memory::upload});
    const BufferRecord& record = *seed.bytes().owner->record;
    for (VkDeviceSize at = 0; at < run; at += pattern.size())
      std::memcpy(record.mapped() + at, pattern.data(), pattern.size());
    record.flush(0, run);
    const bool readable = (to.owner->record->usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) != 0;
    for (VkDeviceSize at = 0; at < to.size;) {
      ByteRange from = readable && at != 0 ? ByteRange{to.owner, to.offset, at} : seed.bytes();
      from.size = (std::min)(from.size, to.size - at);
      copy_bytes(from, {to.owner, to.offset + at, from.size});
      at += from.size;
    }
  }

  /// An image has one layout at a time, and the source and the target of a copy want two.
  void copy_through_scratch(const ImageRegion& from, const ImageRegion& to) {
    const VkDeviceSize alignment = VkDeviceSize{4} * from.view().texel_bytes();
    const auto scratch = list().scratch(from.size_bytes() + alignment);
    const ByteRange room = scratch.span().bytes();
    const ByteRange between{room.owner, round_up(room.offset, alignment), from.size_bytes()};
    copy_texels(between, from, Access::read);
    copy_texels(between, to, Access::write);
  }

  /// Checks that this list can copy from, or to, the region.
  [[nodiscard]] ImageAccess image_access(const ImageRegion& region, Access access) {
    const bool writes = is_write(access);
    list().check_usable("copy", region.view(),
                        writes ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    if (!can_compute(queue_family())) check_granularity(region, queue_family());
    return {&region.view(), access, Stage::transfer,
            writes ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
  }

  /// `access` is the image's side.
  void copy_texels(const ByteRange& range, const ImageRegion& region, Access access) {
    const bool inward = is_write(access);
    list().check_usable("copy", range, inward ? VK_BUFFER_USAGE_TRANSFER_SRC_BIT : VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const std::array images{image_access(region, access)};
    const VkBufferImageCopy texels = buffer_image_copy(range, region, can_compute(queue_family()));
    if (range.size == 0) return;
    const std::array buffers{BufferAccess{range, inward ? Access::read : Access::write, Stage::transfer}};
    list().declare("copy", buffers, images, [&](VkCommandBuffer buffer) {
      VkImage image = region.view().handle();
      if (inward) return vk().vkCmdCopyBufferToImage(buffer, range.handle(), image, images[0].layout, 1, &texels);
      vk().vkCmdCopyImageToBuffer(buffer, image, images[0].layout, range.handle(), 1, &texels);
    });
  }
};

}  // namespace scoria::detail
