#pragma once

#include <memory>
#include <utility>

#include <scoria/core/access.hpp>
#include <scoria/memory/image_view.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

namespace detail {

/// Owns a buffer's memory. It is copied and never moved, so that no range is left behind without its owner.
class Keeper {
 public:
  Keeper() = default;
  explicit Keeper(std::shared_ptr<const BufferOwner> owner) noexcept : owner_(std::move(owner)) {}
  Keeper(const Keeper&) = default;
  Keeper& operator=(const Keeper&) = default;

 private:
  std::shared_ptr<const BufferOwner> owner_;
};

}  // namespace detail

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

/// What a command does to a range.
struct BufferAccess {
  ByteRange range;
  Access access = Access::read;
  Stage stage = Stage::compute;
  /// If set, it keeps the range's memory alive.
  detail::Keeper kept = {};
};

/// What a command does to the levels and layers of a view, and the layout in which it needs the image.
struct ImageAccess {
  const ImageView* image = nullptr;
  Access access = Access::read;
  Stage stage = Stage::compute;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
};

namespace detail {

template <DeviceRange R>
[[nodiscard]] BufferAccess access_to(const R& range, Access access) noexcept {
  return {range.bytes(), access, Stage::compute, Keeper(owner_of<typename R::element_type>(range.span()))};
}

}  // namespace detail

/// As arguments of a Kernel, these three pass the range's address in the push constants and declare the access. Like a
/// Span, the result keeps the memory alive.
[[nodiscard]] BufferAccess reads(const DeviceRange auto& range) noexcept {
  return detail::access_to(range, Access::read);
}
[[nodiscard]] BufferAccess writes(const WritableRange auto& range) noexcept {
  return detail::access_to(range, Access::write);
}
[[nodiscard]] BufferAccess updates(const WritableRange auto& range) noexcept {
  return detail::access_to(range, Access::read_write);
}

}  // namespace scoria
