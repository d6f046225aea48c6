#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

/// Finds the index that was stored for a pointer or a Vulkan handle. It is one flat array, so a look-up touches one
/// cache line however many keys there are.
class IndexTable {
 public:
  static constexpr std::size_t absent = SIZE_MAX;

  template <class Key>
  [[nodiscard]] std::size_t find(Key key) const noexcept {
    return cells_.empty() ? absent : cells_[place(bits(key))].index;
  }

  /// `key` must be absent.
  template <class Key>
  void insert(Key key, std::size_t index) {
    if (2 * (used_ + 1) > cells_.size()) grow();
    cells_[place(bits(key))] = {bits(key), index};
    ++used_;
  }

 private:
  struct Cell {
    std::uint64_t key = 0;
    std::size_t index = absent;
  };

  template <class Key>
  static std::uint64_t bits(Key key) noexcept {
    if constexpr (std::is_pointer_v<Key>) {
      return reinterpret_cast<std::uintptr_t>(key);
    } else {
      return key;
    }
  }

  /// The key's cell, or the free one where it belongs.
  [[nodiscard]] std::size_t place(std::uint64_t key) const noexcept {
    auto at = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15U >> (64 - std::countr_zero(cells_.size())));
    while (cells_[at].index != absent && cells_[at].key != key) at = (at + 1) & (cells_.size() - 1);
    return at;
  }

  void grow() {
    const Vector<Cell> old = std::exchange(cells_, Vector<Cell>(cells_.empty() ? 16 : 2 * cells_.size()));
    for (const Cell& cell : old) {
      if (cell.index != absent) cells_[place(cell.key)] = cell;
    }
  }

  Vector<Cell> cells_;
  std::size_t used_ = 0;
};

}  // namespace scoria::detail
