#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include <scoria/detail/command/scratch_space.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/memory/image_record.hpp>
#include <scoria/memory/buffer.hpp>

namespace scoria::detail {

/// The scratch and the scratch images of one list.
class ScratchArena {
 public:
  explicit ScratchArena(const DeviceInfo& device) noexcept
      : promised_((std::min)(device.largest_allocation, device.largest_buffer)),
        buffers_(alignment, smallest_buffer, promised_) {}

  [[nodiscard]] Span<std::byte> take(const Device& device, VkDeviceSize bytes) {
    if (bytes == 0) return {};
    if (const VkDeviceSize largest = device.info().largest_buffer / alignment * alignment; bytes > largest) {
      fail(ErrorKind::out_of_memory, "Taking ", bytes, " bytes of scratch failed: on \"", device.info().name,
           "\" a buffer holds at most ", largest, ". Work in smaller pieces.");
    }
    auto lease =
        buffers_.take(bytes, [&](VkDeviceSize size) { return make_buffer(device, size, {.name = "scratch"}); });
    return {std::move(lease.block), lease.offset, static_cast<std::size_t>(bytes)};
  }

  [[nodiscard]] ImageOwner take_image(const Device& device, const Extent& extent, const ImageOptions& options) {
    std::shared_ptr<ImageRecord> record = create_unbound_image(device.state(), extent, options);
    record->scratch = true;
    AllocationRequest request = memory_request(*record);
    const VkMemoryRequirements needs = request.requirements;
    auto& space =
        images_.try_emplace({needs.memoryTypeBits, needs.alignment}, needs.alignment, 0, promised_).first->second;
    auto lease = space.take(needs.size, [&](VkDeviceSize size) {
      request.requirements.size = size;
      return std::make_shared<ImageBlock>(ImageBlock{std::make_shared<OwnedAllocation>(device.state(), request)});
    });
    bind_memory(*record, lease.block->memory, lease.offset);
    return {device, std::move(record), std::move(lease.block)};
  }

 private:
  /// The list's records keep the memory, and must not keep the lease.
  struct ImageBlock {
    std::shared_ptr<OwnedAllocation> memory;
  };

  static constexpr VkDeviceSize alignment = 256;
  static constexpr VkDeviceSize smallest_buffer = VkDeviceSize{64} << 10U;

  VkDeviceSize promised_;
  ScratchSpace<const BufferOwner> buffers_;
  /// By memory types and alignment.
  std::map<std::pair<std::uint32_t, VkDeviceSize>, ScratchSpace<ImageBlock>> images_;
};

}  // namespace scoria::detail
