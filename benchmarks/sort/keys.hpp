// The distributions of the named cases.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "harness/host.hpp"
#include "sort/problem.hpp"

namespace bench::distributions {

inline std::uint64_t float_bits(double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); }

/// Interleaves the low `bits` of three coordinates.
inline std::uint64_t morton_code(const std::array<std::uint64_t, 3>& cell, unsigned bits) {
  std::uint64_t code = 0;
  for (std::uint64_t spread : cell) {
    spread &= (std::uint64_t{1} << bits) - 1;
    spread = (spread | spread << 32U) & 0x001F00000000FFFFU;
    spread = (spread | spread << 16U) & 0x001F0000FF0000FFU;
    spread = (spread | spread << 8U) & 0x100F00F00F00F00FU;
    spread = (spread | spread << 4U) & 0x10C30C30C30C30C3U;
    spread = (spread | spread << 2U) & 0x1249249249249249U;
    code = code << 1U | spread;
  }
  return code;
}

/// On the unit sphere.
inline std::array<double, 3> random_direction(std::uint64_t index) {
  const double z = 2 * random_unit(index) - 1;
  const double angle = 2 * std::numbers::pi * random_unit(index, 1);
  const double radius = std::sqrt(1 - z * z);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

/// For integers of any width.
inline KeyAt uniform(std::size_t /*count*/) {
  return [](std::size_t i) { return random_bits(i); };
}

inline KeyAt normal(std::size_t /*count*/) {
  return [](std::size_t i) { return float_bits(random_normal(i)); };
}

inline KeyAt log_normal(std::size_t /*count*/) {
  return [](std::size_t i) { return float_bits(std::exp(random_normal(i))); };
}

/// Floats in (0, 1).
inline KeyAt unit(std::size_t /*count*/) {
  return [](std::size_t i) { return float_bits(std::min(random_unit(i), 1 - 0x1p-24)); };
}

inline KeyAt normal_doubles(std::size_t /*count*/) {
  return [](std::size_t i) { return std::bit_cast<std::uint64_t>(random_normal(i)); };
}

inline KeyAt low16(std::size_t /*count*/) {
  return [](std::size_t i) { return random_bits(i) & 0xFFFFU; };
}

/// One key from each of `count` equal parts of the 32-bit range.
inline KeyAt in_order(std::size_t count) {
  return [=](std::size_t i) { return (i % count << 32U | random_bits(i) >> 32U) / count; };
}

/// count, count - 1, ..., 1.
inline KeyAt reversed(std::size_t count) {
  return [=](std::size_t i) { return count - i % count; };
}

inline KeyAt all_equal(std::size_t /*count*/) {
  return [](std::size_t) { return random_bits(0); };
}

inline KeyAt and_of_three(std::size_t /*count*/) {
  return [](std::size_t i) { return random_bits(i) & random_bits(i, 1) & random_bits(i, 2); };
}

/// 2^20 random values, the k-th drawn with a probability proportional to 1 / k.
inline KeyAt zipf(std::size_t /*count*/) {
  std::vector<double> sums(std::size_t{1} << 20U);
  for (std::size_t k = 0; k < sums.size(); ++k) sums[k] = 1 / static_cast<double>(k + 1);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  return [weights = std::move(sums)](std::size_t i) {
    const auto drawn = std::lower_bound(weights.begin(), weights.end(), random_unit(i) * weights.back());
    return random_bits(static_cast<std::uint64_t>(drawn - weights.begin()), 1);
  };
}

/// Random values that each occur about 64 times.
inline KeyAt repeats(std::size_t count) {
  return [=](std::size_t i) { return random_bits(random_bits(i) % (count / 64), 1); };
}

/// Uniform, but one 32-bit key in 2048 has the same top 16 bits.
inline KeyAt cluster(std::size_t /*count*/) {
  return [](std::size_t i) {
    const std::uint64_t bits = random_bits(i);
    return bits >> 53U == 0 ? 0x12340000U | (bits & 0xFFFFU) : bits;
  };
}

/// The 30-bit Morton codes of points on a sphere, in the top bits of 32.
inline KeyAt sphere(std::size_t /*count*/) {
  return [](std::size_t i) {
    const auto [x, y, z] = random_direction(i);
    const auto cell = [](double coordinate) { return static_cast<std::uint64_t>((coordinate + 1) * 511.9); };
    return morton_code({cell(x), cell(y), cell(z)}, 10) << 2U;
  };
}

/// A random high word that about 100 keys share, and a random low word.
inline KeyAt groups(std::size_t count) {
  return
      [=](std::size_t i) { return random_bits(random_bits(i) % (count / 100), 1) << 32U | random_bits(i, 2) >> 32U; };
}

inline constexpr std::uint32_t splat_bits = 45;

/// The index of a 16-pixel tile of a 1080p frame, above a log-normal float depth. A splat covers 1 to 3 tiles each
/// way, whose keys follow each other, and splats crowd to the middle.
inline KeyAt splats(std::size_t /*count*/) {
  return [](std::size_t i) {
    constexpr std::uint64_t columns = 120;
    constexpr std::uint64_t rows = 68;
    // A splat starts at every multiple of 32, so that a key's splat is found in a few steps.
    std::size_t splat = i / 32 * 32;
    const auto extent = [&](std::uint64_t axis) { return 1 + random_bits(splat, axis) % 3; };
    while (i - splat >= extent(0) * extent(1)) splat += extent(0) * extent(1);
    const auto corner = [&](std::uint64_t axis, std::uint64_t tiles) {
      const double bell = random_unit(splat, 2 + axis) + random_unit(splat, 4 + axis) + random_unit(splat, 6 + axis);
      return static_cast<std::uint64_t>(bell / 3 * static_cast<double>(tiles + 1 - extent(axis)));
    };
    const std::uint64_t x = corner(0, columns) + (i - splat) % extent(0);
    const std::uint64_t y = corner(1, rows) + (i - splat) / extent(0);
    return (y * columns + x) << 32U | float_bits(5 * std::exp(0.7 * random_normal(splat, 8)));
  };
}

}  // namespace bench::distributions
