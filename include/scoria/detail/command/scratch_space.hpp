#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/memory/free_list.hpp>

namespace scoria::detail {

/// Leases out parts of one list's blocks of memory. Recorded commands refer to every block, so none can be replaced by
/// a larger one.
template <class Block>
class ScratchSpace {
 public:
  struct Lease {
    /// Its part is given to no other until the last copy of this is gone, on whichever thread.
    std::shared_ptr<Block> block;
    VkDeviceSize offset = 0;
  };

  /// Blocks have at least `smallest` bytes, and more than `largest` only if one request needs it.
  ScratchSpace(VkDeviceSize alignment, VkDeviceSize smallest, VkDeviceSize largest) noexcept
      : alignment_(alignment), smallest_(smallest), largest_(largest) {}

  /// `make(size)` gives a `shared_ptr` to a new block.
  template <class Make>
  [[nodiscard]] Lease take(VkDeviceSize bytes, Make make) {
    if (!holes_) holes_ = new_shared<Holes>();
    const auto part = std::make_shared<Part>();
    part->bytes = round_up(bytes, alignment_);
    std::optional<VkDeviceSize> start = find(part->bytes);
    if (!start) {
      grow(part->bytes, make);
      start = find(part->bytes);
    }
    part->start = start.value();
    part->holes = holes_;
    const auto precedes = [&](const Placed& placed) { return placed.base <= part->start; };
    const auto& [base, block] = std::partition_point(blocks_.begin(), blocks_.end(), precedes)[-1];
    part->block = block;
    return {{part, block.get()}, part->start - base};
  }

 private:
  /// Of all blocks, laid end to end with a gap after each.
  struct Holes {
    std::mutex mutex;
    FreeList list;
  };

  struct Placed {
    VkDeviceSize base;
    std::shared_ptr<Block> block;
  };

  struct Part {
    Part() = default;
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    ~Part() {
      if (const std::shared_ptr<Holes> home = holes.lock()) {
        const std::lock_guard lock(home->mutex);
        home->list.give_back(start, bytes);
      }
    }

    std::shared_ptr<Block> block;
    std::weak_ptr<Holes> holes;
    VkDeviceSize start = 0;
    VkDeviceSize bytes = 0;
  };

  [[nodiscard]] std::optional<VkDeviceSize> find(VkDeviceSize bytes) {
    const std::lock_guard lock(holes_->mutex);
    return holes_->list.take(bytes, alignment_);
  }

  [[nodiscard]] VkDeviceSize idle_bytes() const {
    const std::lock_guard lock(holes_->mutex);
    return holes_->list.size() - holes_->list.used();
  }

  /// A new block is as large as the idle memory that the request has outgrown, up to twice the request. So rising
  /// requests take at most four times the largest, and those that live together take no more than they ask for.
  template <class Make>
  void grow(VkDeviceSize bytes, Make& make) {
    const VkDeviceSize roomy = (std::max)(smallest_, (std::min)({idle_bytes(), 2 * bytes, largest_}));
    VkDeviceSize size = (std::max)(bytes, roomy / alignment_ * alignment_);
    std::shared_ptr<Block> block;
    try {
      block = make(size);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory || size <= (std::max)(bytes, smallest_)) throw;
      size = bytes;
      block = make(size);
    }
    const VkDeviceSize base = std::exchange(end_, end_ + size + alignment_);
    blocks_.push_back({base, std::move(block)});
    const std::lock_guard lock(holes_->mutex);
    holes_->list.add_range(base, size);
  }

  VkDeviceSize alignment_;
  VkDeviceSize smallest_;
  VkDeviceSize largest_;
  std::shared_ptr<Holes> holes_;
  Vector<Placed> blocks_;
  VkDeviceSize end_ = 0;
};

}  // namespace scoria::detail
