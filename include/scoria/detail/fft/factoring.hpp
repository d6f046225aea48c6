#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace scoria::detail {

/// The largest prime that Scoria's own generator has a butterfly for.
inline constexpr std::uint32_t largest_radix_prime = 13;

/// Whether `length` has no prime factor above `largest`.
[[nodiscard]] inline bool is_smooth(std::uint64_t length, std::uint32_t largest = 7) noexcept {
  for (std::uint32_t factor = 2; factor <= largest && length > 1; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

/// Of a `length` that is smooth.
[[nodiscard]] inline std::uint32_t largest_prime_factor(std::uint64_t length) noexcept {
  std::uint32_t prime = 1;
  while (!is_smooth(length, prime)) ++prime;
  return prime;
}

/// The divisors of `length` that are nearest to its root of that `degree`: a few on each side, and never 1 or itself.
[[nodiscard]] inline std::vector<std::uint64_t> divisors_near_root(std::uint64_t length, std::uint32_t degree) {
  const auto root = static_cast<std::uint64_t>(std::llround(std::pow(static_cast<double>(length), 1.0 / degree)));
  const std::size_t each_side = degree == 2 ? 4 : degree == 3 ? 2 : 1;
  std::vector<std::uint64_t> divisors;
  for (std::uint64_t n = root; n > 1 && divisors.size() < each_side; --n) {
    if (length % n == 0) divisors.push_back(n);
  }
  const std::size_t below = divisors.size();
  for (std::uint64_t n = root + 1; n < length && n <= 16 * root && divisors.size() < below + each_side; ++n) {
    if (length % n == 0) divisors.push_back(n);
  }
  return divisors;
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
