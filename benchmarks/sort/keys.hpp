// The distributions of the sort's inputs, and checks of its outputs in linear time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <numeric>
#include <vector>

#include "harness/host.hpp"

namespace bench {

/// Makes the given number of keys.
template <class Key>
using Distribution = HostArray<Key> (*)(std::size_t);

template <class Key>
HostArray<Key> uniform(std::size_t count) {
  return {count, [](std::size_t i) { return static_cast<Key>(random_bits(i)); }};
}

inline HostArray<float> normal(std::size_t count) {
  return {count, [](std::size_t i) {
            const double radius = std::sqrt(-2 * std::log(random_unit(i)));
            return static_cast<float>(radius * std::cos(2 * std::numbers::pi * random_unit(i, 1)));
          }};
}

inline HostArray<std::uint32_t> low16(std::size_t count) {
  return {count, [](std::size_t i) { return static_cast<std::uint32_t>(random_bits(i) & 0xFFFFU); }};
}

/// One key from each of `count` equal parts of the range.
inline HostArray<std::uint32_t> in_order(std::size_t count) {
  return {count, [=](std::size_t i) { return static_cast<std::uint32_t>((i << 32U | random_bits(i) >> 32U) / count); }};
}

inline HostArray<std::uint32_t> all_equal(std::size_t count) {
  return {count, [](std::size_t) { return static_cast<std::uint32_t>(random_bits(0)); }};
}

inline HostArray<std::uint32_t> and_of_three(std::size_t count) {
  return {count, [](std::size_t i) {
            return static_cast<std::uint32_t>(random_bits(i) & random_bits(i, 1) & random_bits(i, 2));
          }};
}

/// 2^20 random values, the k-th drawn with a probability proportional to 1 / k.
inline HostArray<std::uint32_t> zipf(std::size_t count) {
  std::vector<double> weights(std::size_t{1} << 20U);
  for (std::size_t k = 0; k < weights.size(); ++k) weights[k] = 1 / static_cast<double>(k + 1);
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  return {count, [&](std::size_t i) {
            const auto drawn = std::lower_bound(weights.begin(), weights.end(), random_unit(i) * weights.back());
            return static_cast<std::uint32_t>(random_bits(static_cast<std::uint64_t>(drawn - weights.begin()), 1));
          }};
}

/// Random values that each occur about 64 times.
inline HostArray<std::uint32_t> repeats(std::size_t count) {
  return {count,
          [=](std::size_t i) { return static_cast<std::uint32_t>(random_bits(random_bits(i) % (count / 64), 1)); }};
}

/// Uniform, but one key in 2048 has the same top 16 bits.
inline HostArray<std::uint32_t> cluster(std::size_t count) {
  return {count, [](std::size_t i) {
            const std::uint64_t bits = random_bits(i);
            return static_cast<std::uint32_t>(bits >> 53U == 0 ? 0x12340000U | (bits & 0xFFFFU) : bits);
          }};
}

/// The 30-bit Morton codes of points on a sphere, in the top bits.
inline HostArray<std::uint32_t> sphere(std::size_t count) {
  return {count, [](std::size_t i) {
            const double z = 2 * random_unit(i) - 1;
            const double angle = 2 * std::numbers::pi * random_unit(i, 1);
            const double radius = std::sqrt(1 - z * z);
            std::uint32_t code = 0;
            for (const double coordinate : {radius * std::cos(angle), radius * std::sin(angle), z}) {
              const auto cell = static_cast<std::uint32_t>((coordinate + 1) * 511.9);
              code *= 2;
              for (unsigned bit = 0; bit < 10; ++bit) code |= (cell >> bit & 1U) << (3 * bit + 2);
            }
            return code;
          }};
}

/// A random high word that about 100 keys share, and a random low word.
inline HostArray<std::uint64_t> groups(std::size_t count) {
  return {count, [=](std::size_t i) {
            return random_bits(random_bits(i) % (count / 100), 1) << 32U | random_bits(i, 2) >> 32U;
          }};
}

/// A hash of a key and the segment it is in. Its sum over an array does not depend on the order within segments.
template <class Key>
std::uint64_t fingerprint(Key key, std::size_t segment) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof key);
  return random_bits(random_bits(bits) + segment);
}

/// Whether `output` is `input` with each segment in order. `segment_of` maps an index to its segment.
template <class Key, class SegmentOf>
bool keys_are_sorted(const HostArray<Key>& input, const HostArray<Key>& output, const SegmentOf& segment_of) {
  const auto in_order = [&](std::size_t i) { return output[i] <= output[i + 1] || segment_of(i) != segment_of(i + 1); };
  const auto change = [&](std::size_t i) {
    const std::size_t segment = segment_of(i);
    return fingerprint(output[i], segment) - fingerprint(input[i], segment);
  };
  return all_of(input.size() - 1, in_order) && sum_of(input.size(), change) == 0;
}

/// Whether each row of `length` pairs is the stable sort of that row of `input`, the values having been the indices.
template <class Key>
bool pairs_are_sorted(const HostArray<Key>& input, const HostArray<Key>& keys, const HostArray<std::uint32_t>& values,
                      std::size_t length) {
  return all_of(input.size(), [&](std::size_t i) {
    if (values[i] / length != i / length || keys[i] != input[values[i]]) return false;
    return i % length == 0 || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && values[i - 1] < values[i]);
  });
}

}  // namespace bench
