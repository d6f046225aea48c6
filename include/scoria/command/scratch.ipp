#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <scoria/command/scratch.hpp>
#include <scoria/memory/buffer.hpp>
#include <scoria/memory/free_list.hpp>

namespace scoria {

namespace detail {

struct ScratchBlock {
  Buffer<std::byte> buffer;
  FreeList space;
};

}  // namespace detail

SCORIA_DETAIL_INLINE Scratch::Scratch(std::shared_ptr<detail::ScratchBlock> block, VkDeviceSize offset,
                                      VkDeviceSize bytes)
    : block_(std::move(block)),
      span_(block_->buffer.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(bytes))) {}

SCORIA_DETAIL_INLINE Scratch& Scratch::operator=(Scratch&& other) noexcept {
  std::swap(block_, other.block_);
  std::swap(span_, other.span_);
  return *this;
}

SCORIA_DETAIL_INLINE Scratch::~Scratch() {
  if (block_) block_->space.give_back(span_.offset(), span_.size_bytes());
}

namespace detail {

/// The scratch of one list.
class ScratchArena {
 public:
  [[nodiscard]] Scratch take(const Device& device, VkDeviceSize bytes) {
    if (bytes == 0) return {};
    for (const auto& block : blocks_) {
      if (const auto offset = block->space.take(bytes, alignment)) return {block, *offset, bytes};
    }
    const VkDeviceSize size = (std::max)(bytes, smallest_block);
    blocks_.push_back(std::make_shared<ScratchBlock>(
        ScratchBlock{Buffer<std::byte>(device, size, {.name = "scratch"}), FreeList(size)}));
    return {blocks_.back(), blocks_.back()->space.take(bytes, alignment).value(), bytes};
  }

 private:
  static constexpr VkDeviceSize alignment = 256;
  static constexpr VkDeviceSize smallest_block = VkDeviceSize{64} << 10U;

  std::vector<std::shared_ptr<ScratchBlock>> blocks_;
};

}  // namespace detail

}  // namespace scoria
