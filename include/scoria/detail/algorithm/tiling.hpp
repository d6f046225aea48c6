#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <scoria/detail/core/size.hpp>

namespace scoria::detail {

/// The size of a kernel's tiles for a span of `count` elements. A short span takes half or a quarter of the tuning's
/// items: as few as hold it in one tile, or else as many as still give `fewest_tiles`.
class Tiling {
 public:
  /// `per_item` is the number of elements in one item of one thread.
  template <class Tuning>
  Tiling(const Tuning& tuning, std::uint32_t per_item, std::size_t count)
      : count_(count), per_item_(std::size_t{tuning.threads} * per_item), items_(tuning.items), most_tiles_(tiles()) {
    if (tuning.fewest_tiles == 0) return;
    // An odd number stays odd, which keeps a scan clear of bank conflicts.
    const auto part = [&](std::uint32_t parts) { return (std::max)(tuning.items / parts | tuning.items % 2, 1U); };
    const std::array choices{part(4), part(2), tuning.items};
    // One choice has at most three times the tiles of the next.
    most_tiles_ = (std::max)(most_tiles_, (std::min)(tiles_of(choices[0]), std::size_t{3} * tuning.fewest_tiles));
    items_ = choices[0];
    for (const std::uint32_t items : choices) {
      if (tiles() > 1 && (tiles_of(items) == 1 || tiles_of(items) >= tuning.fewest_tiles)) items_ = items;
    }
  }

  [[nodiscard]] std::uint32_t items() const noexcept { return items_; }
  [[nodiscard]] std::size_t tile_size() const noexcept { return per_item_ * items_; }
  [[nodiscard]] std::size_t tiles() const noexcept { return tiles_of(items_); }
  /// No span of up to `count` elements has more, so scratch for these serves all of them.
  [[nodiscard]] std::size_t most_tiles() const noexcept { return most_tiles_; }

 private:
  [[nodiscard]] std::size_t tiles_of(std::uint32_t items) const noexcept {
    return divide_up(count_, per_item_ * items);
  }

  std::size_t count_;
  std::size_t per_item_;
  std::uint32_t items_;
  std::size_t most_tiles_;
};

}  // namespace scoria::detail
