// Seeded inputs for the property tests, and the order of keys written out on the host.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/algorithm/tuning.hpp>
#include <scoria/command/observer.hpp>

#include "support/gpu.hpp"
#include "support/guarded.hpp"

namespace scoria::test {

/// Tiles of 192 elements, or 96 in a scan of 64 bits, so that small inputs have many tiles and several windows.
inline constexpr ScanTuning tiny_tiles{.threads = 16, .items = 3, .window = 8};

/// Never hears from another tile, so every one is added up again.
inline constexpr ScanTuning impatient{.threads = 16, .items = 3, .window = 8, .patience = 0};

template <class T>
using BitsOf = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class T>
bool is_nan(T value) {
  return std::isnan(static_cast<double>(value));
}

template <class T>
bool comes_before(T a, T b) {
  return !is_nan(a) && (is_nan(b) || a < b);
}

template <class T>
bool is_same_key(T a, T b) {
  return !comes_before(a, b) && !comes_before(b, a);
}

template <class T>
T wrapping_sum(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a + b;
  } else {
    return static_cast<T>(static_cast<BitsOf<T>>(a) + static_cast<BitsOf<T>>(b));
  }
}

inline constexpr std::ptrdiff_t nowhere = -1;

/// The index at which the bits first differ, or `nowhere`.
template <class T>
std::ptrdiff_t first_difference(const std::vector<T>& a, const std::vector<T>& b) {
  using Bytes = std::array<std::byte, sizeof(T)>;
  const auto same = [](T x, T y) { return std::bit_cast<Bytes>(x) == std::bit_cast<Bytes>(y); };
  const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end(), same);
  return in_a == a.end() && in_b == b.end() ? nowhere : in_a - a.begin();
}

/// Counts a list's commands by name.
struct CommandNames : Observer {
  void begin_command(Commands& /*cmd*/, const CommandInfo& command) override { seen.emplace(command.name); }
  std::multiset<std::string> seen;
};

/// A count that a call reads on the device, or none.
struct Count {
  Span<const std::uint32_t> span;
  std::size_t value;
};

/// Draws the inputs of a test's trials.
class Trials {
 public:
  /// What outputs hold before a call, to show what it left untouched.
  static constexpr std::uint32_t untouched = 0x4D4D4D4D;

  Trials(const Gpu& gpu, std::uint64_t seed) : queue(gpu.queue), random_(seed) {}

  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }

  /// Up to `largest`, each magnitude as likely as another.
  std::size_t size(std::size_t largest) {
    return below((largest >> below(static_cast<std::size_t>(std::bit_width(largest)) / 2 + 1)) + 1);
  }

  /// None, or one for a span of `capacity`: within it, above it or zero.
  Count count(std::size_t capacity) {
    if (below(2) == 0) return {{}, capacity};
    const std::array<std::size_t, 5> choices{below(capacity + 1), below(capacity + 1), capacity + 1, UINT32_MAX, 0};
    const std::size_t chosen = choices[below(choices.size())];
    return {guarded(std::vector{static_cast<std::uint32_t>(chosen)}).span(), std::min(chosen, capacity)};
  }

  /// Terms whose sums are exact in any order: all integers, and for floats small whole numbers.
  template <class T>
  std::vector<T> terms(std::size_t count) {
    std::vector<T> values(count);
    for (T& value : values)
      value = std::is_floating_point_v<T> ? static_cast<T>(below(15)) - 7 : static_cast<T>(random_());
    return values;
  }

  /// Keys that often repeat, in runs of about `run_length`, among them the edges of the type's order.
  template <class T>
  std::vector<T> keys(std::size_t count, std::size_t run_length = 1) {
    using Limits = std::numeric_limits<T>;
    const auto from_bits = [](std::uint64_t bits) { return std::bit_cast<T>(static_cast<BitsOf<T>>(bits)); };
    const std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
    const std::uint64_t infinity = std::bit_cast<BitsOf<T>>(Limits::infinity());
    std::vector<T> pool{T{0},
                        from_bits(sign),
                        from_bits(1),
                        from_bits(sign + 1),
                        from_bits(UINT64_MAX),
                        Limits::max(),
                        Limits::lowest(),
                        from_bits(infinity),
                        from_bits(infinity + sign),
                        from_bits(infinity + 1),
                        Limits::quiet_NaN(),
                        from_bits(std::uint64_t{1} << 32U)};
    std::shuffle(pool.begin(), pool.end(), random_);
    pool.resize(1 + below(pool.size()));
    const std::size_t random_in_8 = below(9);
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      const T fresh = below(8) < random_in_8 ? from_bits(random_()) : pool[below(pool.size())];
      values[i] = i == 0 || below(run_length) == 0 ? fresh : values[i - 1];
    }
    return values;
  }

  /// Between guards, half of the time at a multiple of 16 bytes.
  template <class T>
  Guarded<T> guarded(const std::vector<T>& values) {
    return {queue, values, 64 + below(2) * below(4)};
  }

  template <class T>
  static std::vector<T> blank(std::size_t count) {
    T value;
    std::memset(static_cast<void*>(&value), untouched & 0xFFU, sizeof value);
    return std::vector<T>(count, value);
  }

  Queue queue;

 private:
  std::mt19937_64 random_;
};

}  // namespace scoria::test
