#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace scoria::detail {

/// Whether `length` has no prime factor above `largest`.
[[nodiscard]] inline bool is_smooth(std::uint64_t length, std::uint32_t largest = 7) noexcept {
  for (std::uint32_t factor = 2; factor <= largest && length > 1; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

/// `count` factors of `length`, rising and as even as can be, with none above `largest`. Empty if there are none such.
[[nodiscard]] inline std::vector<std::uint32_t> even_factors(std::uint64_t length, std::uint32_t largest,
                                                             std::uint32_t count) {
  if (count == 1)
    return length <= largest ? std::vector{static_cast<std::uint32_t>(length)} : std::vector<std::uint32_t>();
  const auto least = static_cast<std::uint64_t>(std::pow(static_cast<double>(length), 1.0 / count));
  for (std::uint64_t last = least; last <= largest; ++last) {
    if (length % last != 0) continue;
    std::vector<std::uint32_t> factors = even_factors(length / last, static_cast<std::uint32_t>(last), count - 1);
    if (factors.empty()) continue;
    factors.push_back(static_cast<std::uint32_t>(last));
    return factors;
  }
  return {};
}

/// The fewest of those. `length` must have no prime factor above `largest`.
[[nodiscard]] inline std::vector<std::uint32_t> fewest_factors(std::uint64_t length, std::uint32_t largest) {
  std::vector<std::uint32_t> factors;
  for (std::uint32_t count = 1; factors.empty(); ++count) factors = even_factors(length, largest, count);
  return factors;
}

}  // namespace scoria::detail
