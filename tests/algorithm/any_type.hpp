// What trial.hpp has for numbers of 4 and 8 bytes, for elements of any size.
#pragma once

#include <cstring>
#include <vector>

#include <scoria/core/half.hpp>

#include "algorithm/trial.hpp"

namespace scoria::test {

template <class T>
std::vector<T> random_elements(Trials& trials, std::size_t count) {
  std::vector<T> values(count);
  for (std::byte& byte : std::as_writable_bytes(std::span(values))) byte = static_cast<std::byte>(trials.below(256));
  return values;
}

/// Keys that often repeat, among them the edges of the type's order.
template <class T>
std::vector<T> any_keys(Trials& trials, std::size_t count) {
  if constexpr (sizeof(T) >= 4) {
    return trials.keys<T>(count);
  } else {
    constexpr std::array<std::uint16_t, 8> edges{0, 0x8000, 0x7C00, 0xFC00, 0x7FFF, 0xFFFF, 0x7C01, 0x0080};
    std::vector<T> values = random_elements<T>(trials, count);
    const std::size_t edges_in_4 = trials.below(5);
    for (T& value : values) {
      if (trials.below(4) < edges_in_4) std::memcpy(static_cast<void*>(&value), &edges[trials.below(8)], sizeof(T));
    }
    return values;
  }
}

}  // namespace scoria::test
