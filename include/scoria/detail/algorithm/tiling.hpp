#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <scoria/detail/core/size.hpp>

namespace scoria::detail {

/// The size of a kernel's tiles for `rows` rows of `count` elements, each with tiles of its own. The tuning's items are
/// halved for as long as a row still fits one tile, or there are fewer than `fewest_tiles`.
class Tiling {
 public:
  /// `per_item` is the number of elements in one item of one thread. A span that fits one tile of `lone_items` gets no
  /// more, since tiles take a while to hear from each other.
  template <class Tuning>
  Tiling(const Tuning& tuning, std::uint32_t per_item, std::uint32_t lone_items, std::size_t count,
         std::size_t rows = 1)
      : count_(count),
        rows_(rows),
        per_item_(std::size_t{tuning.threads} * per_item),
        items_(tuning.items),
        most_tiles_(tiles()) {
    if (tuning.fewest_tiles == 0) return;
    // Halving at most triples the tiles.
    most_tiles_ = (std::max)(most_tiles_, (std::min)(tiles_of(1), std::size_t{3} * tuning.fewest_tiles));
    while (items_ > 1) {
      // An odd number stays odd, which keeps a scan clear of bank conflicts.
      const std::uint32_t half = items_ / 2 | items_ % 2;
      const bool is_lone = tiles() == 1 && items_ <= lone_items;
      if (tiles_of(half) > rows && (is_lone || tiles() >= tuning.fewest_tiles)) break;
      items_ = half;
    }
  }

  [[nodiscard]] std::uint32_t items() const noexcept { return items_; }
  [[nodiscard]] std::size_t tile_size() const noexcept { return per_item_ * items_; }
  [[nodiscard]] std::size_t tiles() const noexcept { return tiles_of(items_); }
  [[nodiscard]] std::size_t tiles_in_row() const noexcept { return divide_up(count_, tile_size()); }
  /// No shorter span has more, so scratch for these serves all of them.
  [[nodiscard]] std::size_t most_tiles() const noexcept { return most_tiles_; }

 private:
  [[nodiscard]] std::size_t tiles_of(std::uint32_t items) const noexcept {
    return rows_ * divide_up(count_, per_item_ * items);
  }

  std::size_t count_;
  std::size_t rows_;
  std::size_t per_item_;
  std::uint32_t items_;
  std::size_t most_tiles_;
};

}  // namespace scoria::detail
