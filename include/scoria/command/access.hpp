#pragma once

#include <scoria/core/access.hpp>
#include <scoria/memory/image_view.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

/// The part of the device that makes an access.
enum class Stage { compute, transfer, indirect };

/// One side of a barrier.
struct Scope {
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkAccessFlags access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

  Scope& operator|=(const Scope& other) noexcept {
    stages |= other.stages;
    access |= other.access;
    return *this;
  }
};

/// What a command does to a range. Like its ByteRange it owns nothing.
struct BufferAccess {
  ByteRange range;
  Access access = Access::read;
  Stage stage = Stage::compute;
};

/// What a command does to the levels and layers of a view, and the layout in which it needs the image.
struct ImageAccess {
  const ImageView* image = nullptr;
  Access access = Access::read;
  Stage stage = Stage::compute;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
};

/// As arguments of a Kernel, these three pass the range's address in the push constants and declare the access.
[[nodiscard]] BufferAccess reads(const DeviceRange auto& range) noexcept { return {range.bytes(), Access::read}; }
[[nodiscard]] BufferAccess writes(const WritableRange auto& range) noexcept { return {range.bytes(), Access::write}; }
[[nodiscard]] BufferAccess updates(const WritableRange auto& range) noexcept {
  return {range.bytes(), Access::read_write};
}

}  // namespace scoria
