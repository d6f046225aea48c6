#pragma once

#include <cstddef>
#include <vector>

namespace scoria {

/// One rank's part of an array. The rank stores it row-major and without gaps, with the axes in the array's order.
struct Box {
  /// On each axis, the index in the whole array at which the part starts.
  std::vector<std::size_t> first;
  std::vector<std::size_t> shape;

  /// The number of elements, which may be 0.
  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t count = 1;
    for (const std::size_t length : shape) count *= length;
    return count;
  }
};

}  // namespace scoria
