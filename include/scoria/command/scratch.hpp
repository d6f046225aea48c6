#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <scoria/memory/buffer.hpp>
#include <scoria/memory/free_list.hpp>

namespace scoria {
namespace detail {

struct ScratchBlock {
  Buffer<std::byte> buffer;
  FreeList space;
};

}  // namespace detail

/// Device memory for the commands that are recorded while this lives; later commands of the list reuse it. It starts
/// at a multiple of 256 bytes, and its contents are undefined on every run of the list.
class Scratch {
 public:
  Scratch() = default;
  Scratch(std::shared_ptr<detail::ScratchBlock> block, VkDeviceSize offset, VkDeviceSize bytes)
      : block_(std::move(block)),
        span_(block_->buffer.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(bytes))) {}
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(span_, other.span_);
    return *this;
  }
  ~Scratch() {
    if (block_) block_->space.give_back(span_.offset(), span_.size_bytes());
  }

  [[nodiscard]] const Span<std::byte>& span() const noexcept { return span_; }

 private:
  std::shared_ptr<detail::ScratchBlock> block_;
  Span<std::byte> span_;
};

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
