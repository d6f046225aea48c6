#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sort/problem.hpp"

namespace bench {

/// Segment i, from 1, has `length_of(i)` elements, which must be at least 1. The last is cut short.
template <class LengthOf>
Cut cut_by(LengthOf length_of) {
  return [=](std::size_t count) {
    std::vector<std::uint32_t> offsets{0};
    while (offsets.back() < count) {
      const std::size_t length = length_of(offsets.size());
      offsets.push_back(static_cast<std::uint32_t>(std::min(count, offsets.back() + length)));
    }
    return offsets;
  };
}

}  // namespace bench
