#include "sort/kinds.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <scoria/core/half.hpp>

#include "sort/keys.hpp"

namespace bench {
namespace {

/// The bits of the nearest key. Integers saturate, and no float is -0.
std::uint64_t key_near(KeyType type, double value) {
  if (type.is_floating()) {
    const std::uint64_t bits = type.bits == 64   ? std::bit_cast<std::uint64_t>(value)
                               : type.bits == 32 ? distributions::float_bits(value)
                                                 : scoria::half(static_cast<float>(value)).bits();
    return bits == std::uint64_t{1} << (type.bits - 1) ? 0 : bits;
  }
  const auto range = static_cast<double>(std::uint64_t{1} << std::min(type.bits, 62U));
  const double least = type.is_signed_integer() ? -range / 2 : 0;
  return static_cast<std::uint64_t>(std::llround(std::clamp(value, least, least + range - 1)));
}

/// The bits of an integer type that hold numbers from 0 up.
unsigned magnitude_bits(KeyType type) { return type.is_signed_integer() ? type.bits - 1 : type.bits; }

std::uint64_t low_bits(std::uint64_t value, unsigned bits) { return value & ~std::uint64_t{0} >> (64 - bits); }

/// Below `limit`, the small ones far more often: about by Zipf's law.
std::uint64_t popular(double unit, double limit) { return static_cast<std::uint64_t>(std::pow(limit + 1, unit)) - 1; }

/// A permutation of [0, count) that `seed` chooses.
std::uint64_t shuffled(std::uint64_t index, std::uint64_t count, std::uint64_t seed) {
  const auto bits = static_cast<unsigned>(std::bit_width(count));
  do {
    for (unsigned round = 0; round < 3; ++round) {
      index = low_bits(index * 0x9E3779B97F4A7C15U + (seed >> (16 * round)), bits);
      index ^= index >> (bits / 2 + 1);
    }
  } while (index >= count);
  return index;
}

KeyAt hash_keys(Draw& draw, KeyType /*type*/, std::size_t /*count*/) {
  return [seed = draw.seed()](std::size_t i) { return random_bits(seed + i); };
}

/// Serial numbers, each once: from 0 or from a large base, dense or with gaps. In a narrow type they wrap round.
KeyAt id_keys(Draw& draw, KeyType type, std::size_t count) {
  const std::uint64_t seed = draw.seed();
  const auto large = static_cast<std::uint64_t>(draw.log_uniform(1e3, type.bits == 64 ? 1e15 : 5e8));
  const std::uint64_t base = draw.unit() < 0.5 ? 0 : large;
  const auto step = draw.pick<std::uint64_t>({{1, 3}, {2, 1}, {5, 1}, {12, 1}});
  return [=](std::size_t i) {
    const std::uint64_t serial = shuffled(i % count, count, random_bits(seed + i / count));
    return low_bits(base + serial * step + random_bits(seed + i, 1) % step, magnitude_bits(type));
  };
}

/// Log-normal distances. An integer holds them as a depth buffer of up to 24 bits does.
KeyAt depth_keys(Draw& draw, KeyType type, std::size_t /*count*/) {
  const std::uint64_t seed = draw.seed();
  const double median = draw.log_uniform(2, 50);
  const double spread = draw.uniform(0.4, 1.2);
  const auto steps = static_cast<double>((1U << std::min(type.bits, 24U)) - 1);
  return [=](std::size_t i) {
    const double distance = median * std::exp(spread * random_normal(seed + i));
    return key_near(type, type.is_floating() ? distance : steps * distance / (distance + 1));
  };
}

/// Normal, about zero or about a level. An integer holds the counts of a converter of up to 24 bits.
KeyAt measurement_keys(Draw& draw, KeyType type, std::size_t /*count*/) {
  const std::uint64_t seed = draw.seed();
  const double full_scale = type.is_floating() ? draw.log_uniform(0.1, 1e4)
                                               : std::ldexp(1, static_cast<int>(std::min(magnitude_bits(type), 24U)));
  const double deviation = full_scale * draw.log_uniform(0.02, 0.2);
  const bool has_level = draw.unit() < 0.5 || type.kind == KeyType::Kind::unsigned_integer;
  const double level = has_level ? full_scale / 2 : 0;
  return [=](std::size_t i) { return key_near(type, level + deviation * random_normal(seed + i)); };
}

/// Log-normal prices in cents, a fifth of them whole and a fifth ending in 99. A float holds them in whole units. If
/// the type has a sign, one in 20 is a refund.
KeyAt amount_keys(Draw& draw, KeyType type, std::size_t /*count*/) {
  const std::uint64_t seed = draw.seed();
  const double median = draw.log_uniform(500, 50'000);
  const double spread = draw.uniform(0.8, 1.6);
  return [=](std::size_t i) {
    double cents = std::ceil(median * std::exp(spread * random_normal(seed + i)));
    const std::uint64_t habit = random_bits(seed + i, 2) % 5;
    if (habit < 2) cents = 100 * std::ceil(cents / 100) - static_cast<double>(habit);
    if (type.kind != KeyType::Kind::unsigned_integer && random_bits(seed + i, 3) % 20 == 0) cents = -cents;
    return key_near(type, type.is_floating() ? cents / 100 : cents);
  };
}

/// Events over an hour to ten years, more of them by day. Since 1970, 32-bit integers hold seconds, 64-bit ones
/// milli-, micro- or nanoseconds, and doubles seconds with a fraction. Floats hold the seconds since the first.
KeyAt time_keys(Draw& draw, KeyType type, std::size_t /*count*/) {
  constexpr double radians_a_second = 2 * std::numbers::pi / 86'400;
  const std::uint64_t seed = draw.seed();
  const double period = draw.log_uniform(3600, 3e8);
  const double start = std::floor(draw.uniform(1.4e9, 1.7e9));
  const double finest = draw.pick<double>({{1e3, 1}, {1e6, 1}, {1e9, 1}});
  const double ticks = type.bits == 64 ? finest : 1;
  return [=](std::size_t i) {
    const double even = period * random_unit(seed + i);
    const double seconds = even + 0.7 * std::sin(even * radians_a_second) / radians_a_second;
    if (type.is_floating()) return key_near(type, type.bits == 64 ? start + seconds : seconds);
    return static_cast<std::uint64_t>(start) * static_cast<std::uint64_t>(ticks) +
           static_cast<std::uint64_t>(seconds * ticks);
  };
}

/// From the top, in a quarter, a quarter and half of the bits: a category of which a few are common, a group, and
/// an item. No field uses all of its range.
KeyAt packed_keys(Draw& draw, KeyType type, std::size_t /*count*/) {
  const std::uint64_t seed = draw.seed();
  const unsigned quarter = type.bits / 4;
  const auto values_in = [&](unsigned bits) { return std::floor(std::exp2(bits * draw.uniform(0.5, 1))); };
  const double categories = values_in(std::min(quarter - 1, 8U));
  const auto groups = static_cast<std::uint64_t>(values_in(quarter));
  const auto items = static_cast<std::uint64_t>(values_in(2 * quarter));
  return [=](std::size_t i) {
    const std::uint64_t category = popular(random_unit(seed + i), categories);
    return (category << quarter | random_bits(seed + i, 1) % groups) << (2 * quarter) |
           random_bits(seed + i, 2) % items;
  };
}

/// Morton codes of 30 or 63 bits, of points on the surfaces of objects of many sizes or in clouds about them.
KeyAt spatial_keys(Draw& draw, KeyType type, std::size_t /*count*/) {
  const std::uint64_t seed = draw.seed();
  const double objects = std::floor(draw.log_uniform(1, 1000));
  const bool is_cloud = draw.unit() < 0.5;
  const unsigned bits = type.bits / 3;
  return [=](std::size_t i) {
    const std::uint64_t object = seed + popular(random_unit(seed + i, 2), objects);
    const double size = (0.1 + 0.35 * random_unit(object, 3)) / std::cbrt(static_cast<double>(object - seed + 1));
    const double radius = is_cloud ? size * random_unit(seed + i, 4) : size;
    const std::array<double, 3> direction = distributions::random_direction(seed + i);
    std::array<std::uint64_t, 3> cell{};
    for (std::size_t axis = 0; axis < cell.size(); ++axis) {
      const double centre = size + (1 - 2 * size) * random_unit(object, 5 + axis);
      cell[axis] = static_cast<std::uint64_t>((centre + radius * direction[axis]) * static_cast<double>(1U << bits));
    }
    return distributions::morton_code(cell, bits);
  };
}

}  // namespace

KeyKind draw_kind(Draw& draw, KeyType type) {
  const bool is_integer = !type.is_floating();
  const bool is_unsigned = type.kind == KeyType::Kind::unsigned_integer;
  const bool is_wide = type.bits >= 32;
  std::vector<std::pair<KeyKind, double>> kinds;
  const auto offer = [&](bool fits, KeyKind kind, double weight) {
    if (fits) kinds.emplace_back(kind, weight);
  };
  offer(is_integer, {"hashes", hash_keys}, 2);
  offer(is_integer, {"ids", id_keys}, 3);
  offer(!is_integer || (is_unsigned && (type.bits == 16 || type.bits == 32)), {"depths", depth_keys},
        is_integer ? 1 : 3);
  offer(!is_integer || type.bits <= 32, {"measurements", measurement_keys}, is_integer ? 1 : 3);
  offer(is_wide, {"amounts", amount_keys}, is_integer ? 1 : 2);
  offer(is_wide, {"times", time_keys}, type.bits == 64 ? 2 : 1);
  offer(is_integer && type.bits >= 16, {"packed", packed_keys}, 2);
  offer(is_unsigned && is_wide, {"spatial", spatial_keys}, 2);
  return draw.pick(kinds);
}

}  // namespace bench
