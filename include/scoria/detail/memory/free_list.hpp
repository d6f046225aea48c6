#pragma once

#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <scoria/detail/core/size.hpp>

namespace scoria::detail {

/// Hands out parts of some ranges: the smallest hole that fits, and neighbouring holes merge.
class FreeList {
 public:
  /// Starts with the range [0, size).
  explicit FreeList(VkDeviceSize size = 0) { add_range(0, size); }

  /// It must not meet an earlier one.
  void add_range(VkDeviceSize offset, VkDeviceSize bytes) {
    add_hole(offset, bytes);
    size_ += bytes;
  }

  [[nodiscard]] VkDeviceSize size() const noexcept { return size_; }
  [[nodiscard]] VkDeviceSize used() const noexcept { return used_; }

  /// The offset of `bytes` bytes, or nothing if no hole holds them.
  [[nodiscard]] std::optional<VkDeviceSize> take(VkDeviceSize bytes, VkDeviceSize alignment) {
    // After a few holes that are long enough but misaligned, go on to those that fit wherever they start.
    int tries = 0;
    for (auto hole = by_size_.lower_bound({bytes, 0}); hole != by_size_.end();
         hole = ++tries < most_tries ? std::next(hole) : by_size_.lower_bound({bytes + alignment - 1, 0})) {
      const auto [length, start] = *hole;
      const VkDeviceSize offset = round_up(start, alignment);
      if (offset + bytes > start + length) continue;
      remove_hole(start, length);
      add_hole(start, offset - start);
      add_hole(offset + bytes, start + length - offset - bytes);
      used_ += bytes;
      return offset;
    }
    return std::nullopt;
  }

  void give_back(VkDeviceSize offset, VkDeviceSize bytes) {
    used_ -= bytes;
    VkDeviceSize end = offset + bytes;
    if (const auto next = by_offset_.find(end); next != by_offset_.end()) {
      end += next->second;
      remove_hole(next->first, next->second);
    }
    if (auto previous = by_offset_.lower_bound(offset); previous != by_offset_.begin()) {
      --previous;
      if (previous->first + previous->second == offset) {
        offset = previous->first;
        remove_hole(previous->first, previous->second);
      }
    }
    add_hole(offset, end - offset);
  }

 private:
  static constexpr int most_tries = 8;

  void add_hole(VkDeviceSize offset, VkDeviceSize bytes) {
    if (bytes == 0) return;
    by_offset_.emplace(offset, bytes);
    by_size_.emplace(bytes, offset);
  }

  void remove_hole(VkDeviceSize offset, VkDeviceSize bytes) noexcept {
    by_size_.erase({bytes, offset});
    by_offset_.erase(offset);
  }

  VkDeviceSize size_ = 0;
  VkDeviceSize used_ = 0;
  std::map<VkDeviceSize, VkDeviceSize> by_offset_;
  std::set<std::pair<VkDeviceSize, VkDeviceSize>> by_size_;
};

}  // namespace scoria::detail
