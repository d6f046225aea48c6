#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <scoria/detail/command/scratch_space.hpp>
#include <scoria/detail/core/int_map.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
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

  [[nodiscard]] Span<std::byte> take_lasting(const Device& device, std::string_view name, std::uint32_t bytes) {
    for (const Lasting& known : lasting_) {
      if (known.name == name && known.bytes == bytes) return known.span;
    }
    lasting_.push_back({std::string(name), bytes, zeroed_by_host(device, bytes)});
    return lasting_.back().span;
  }

  [[nodiscard]] ImageOwner take_image(const Device& device, const Extent& extent, const ImageOptions& options) {
    std::shared_ptr<ImageRecord> record = create_unbound_image(device.state(), extent, options);
    record->scratch = true;
    AllocationRequest request = memory_request(*record);
    const VkMemoryRequirements needs = request.requirements;
    const std::uint64_t kind =
        std::uint64_t{needs.memoryTypeBits} << 8U | static_cast<unsigned>(std::countr_zero(needs.alignment));
    auto& space = images_[kind];
    if (!space) space = new_shared<ScratchSpace<ImageBlock>>(needs.alignment, VkDeviceSize{0}, promised_);
    auto lease = space->take(needs.size, [&](VkDeviceSize size) {
      request.requirements.size = size;
      return new_shared<ImageBlock>(ImageBlock{new_shared<OwnedAllocation>(device.state(), request)});
    });
    bind_memory(*record, lease.block->memory, lease.offset);
    return {device, std::move(record), std::move(lease.block)};
  }

 private:
  /// The list's records keep the memory, and must not keep the lease.
  struct ImageBlock {
    std::shared_ptr<OwnedAllocation> memory;
  };

  struct Lasting {
    std::string name;
    std::uint32_t bytes;
    Span<std::byte> span;
  };

  /// The heap for it is small on many GPUs, and a renderer may have filled it.
  [[nodiscard]] static Span<std::byte> zeroed_by_host(const Device& device, std::uint32_t bytes) {
    constexpr VkMemoryPropertyFlags needed = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    const VkPhysicalDeviceMemoryProperties& memory = device.info().memory;
    std::uint32_t types = 0;
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((memory.memoryTypes[type].propertyFlags & needed) == needed) types |= 1U << type;
    }
    if (types == 0 || bytes == 0) return {};
    std::shared_ptr<BufferRecord> record;
    try {
      record = create_buffer(device.state(), bytes, {.memory = Memory::upload, .name = "lasting scratch"}, types);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory && error.kind() != ErrorKind::unsupported) throw;
      return {};
    }
    std::memset(record->mapped(), 0, bytes);
    record->flush(0, bytes);
    return {std::make_shared<const BufferOwner>(BufferOwner{device, std::move(record)}), 0, bytes};
  }

  static constexpr VkDeviceSize alignment = 256;
  static constexpr VkDeviceSize smallest_buffer = VkDeviceSize{64} << 10U;

  VkDeviceSize promised_;
  ScratchSpace<const BufferOwner> buffers_;
  /// By memory types and alignment.
  IntMap<std::shared_ptr<ScratchSpace<ImageBlock>>> images_;
  Vector<Lasting> lasting_;
};

}  // namespace scoria::detail
