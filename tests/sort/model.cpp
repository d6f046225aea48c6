#include "sort/model.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace scoria::test {
namespace {

using Kind = ScalarKind;

std::uint64_t low_bits(std::uint32_t count) { return count == 0 ? 0 : UINT64_MAX >> (64 - count); }

/// The ends of each type's range, both zeros, infinities, subnormals and NaNs of both signs.
std::uint64_t special_key(const SortTypes& types, std::uint64_t draw) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * types.key.bytes - 1);
  const std::uint64_t infinity = types.key.bytes == 8 ? 0x7FF0ULL << 48U : types.key.bytes == 4 ? 0x7F800000U : 0x7C00U;
  const std::array<std::uint64_t, 8> magnitudes{0, 0, 1, infinity - 1, infinity, infinity + 1, sign - 1, draw >> 8U};
  return (magnitudes[draw % 8] & (sign - 1)) | ((draw & 8U) != 0 ? sign : 0);
}

/// The key as a number of the host's: one member is in use.
struct Number {
  bool is_nan = false;
  double real = 0;
  std::int64_t whole = 0;
  std::uint64_t bits = 0;
};

Number number_of(const SortTypes& types, std::uint64_t key, const SortOptions& options) {
  const std::uint32_t width = 8 * types.key.bytes;
  if (types.key.kind == Kind::unsigned_integer) {
    return {.bits = key & low_bits(options.end_bit.value_or(width)) & ~low_bits(options.begin_bit)};
  }
  if (types.key.kind == Kind::signed_integer) return {.whole = static_cast<std::int64_t>(key << (64 - width))};
  const double real = width == 64   ? std::bit_cast<double>(key)
                      : width == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(key))
                                    : static_cast<float>(half::from_bits(static_cast<std::uint16_t>(key)));
  return std::isnan(real) ? Number{.is_nan = true} : Number{.real = real};
}

bool is_less(const Number& a, const Number& b) {
  return a.is_nan || b.is_nan ? !a.is_nan : a.real < b.real || a.whole < b.whole || a.bits < b.bits;
}

}  // namespace

Bits make_keys(const SortTypes& types, std::size_t count, Spread spread, std::mt19937_64& random) {
  const std::uint32_t width = 8 * types.key.bytes;
  Bits pool(spread == Spread::few_values ? 2 + random() % 500 : 3);
  for (std::uint64_t& value : pool) value = random();
  const auto cut = static_cast<std::uint32_t>(1 + random() % width);
  const std::uint64_t stride = low_bits(width - 2) / (count + 1);
  Bits crowds(1 + (count >> (1 + random() % 8)));
  for (std::uint64_t& value : crowds) value = random();
  const bool without_nan = types.key.is_float() && random() % 2 == 0;
  const std::size_t swapped = random() % (std::max<std::size_t>(count, 2) - 1);
  Bits keys(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t draw = random();
    switch (spread) {
      case Spread::uniform:
        keys[i] = draw;
        break;
      case Spread::few_values:
        keys[i] = pool[draw % pool.size()];
        break;
      case Spread::equal:
        keys[i] = pool[0];
        break;
      case Spread::sorted:
        keys[i] = stride * i;
        break;
      case Spread::reversed:
        keys[i] = stride * (count - i);
        break;
      case Spread::low_bits:
        keys[i] = draw & low_bits(cut);
        break;
      case Spread::high_bits:
        keys[i] = draw << (cut - 1);
        break;
      case Spread::and_of_three:
        keys[i] = draw & random() & random();
        break;
      // Uniform but for one crowded spot, which the counts of single digits hardly show.
      case Spread::clustered:
        keys[i] = draw % 97 == 0 ? pool[0] ^ (draw >> 32U & low_bits(width / 4)) : draw;
        break;
      case Spread::special:
        keys[i] = special_key(types, draw);
        break;
      // Crowds of 2 to 256 keys all over the range, which are equal or differ in their lowest bits.
      case Spread::repeats:
        keys[i] = crowds[draw % crowds.size()];
        break;
      case Spread::groups:
        keys[i] = crowds[draw % crowds.size()] ^ (random() & low_bits(width / 8));
        break;
      // The value of rank n comes about 1/n as often as the first.
      case Spread::zipf:
        keys[i] = pool[0] + ((draw >> 44U | 1U << 20U) >> (1 + draw % 20)) * (pool[1] | 1U);
        break;
      case Spread::nearly_sorted:
        keys[i] = stride * (draw % 100 == 0 ? random() % count : i);
        break;
      case Spread::one_swap:
        keys[i] = stride * (i == swapped ? i + 1 : i == swapped + 1 ? swapped : i);
        break;
      // Three narrow heaps hold all keys, and each grows denser towards its start.
      case Spread::blobs:
        keys[i] = pool[draw % 3] + ((random() & low_bits(width / 2)) >> (draw >> 8U) % (width / 2));
        break;
      case Spread::rare_special:
        keys[i] = draw % 61 == 0 ? special_key(types, random()) : draw;
        break;
      // One key in 256 has the same two top digits, though the second of them alone is uniform.
      case Spread::hidden_crowd:
        keys[i] = (draw << (64 - width) >> 48U & 255U) == 0 ? draw & low_bits(width - 8) : draw;
        break;
      // All keys but the first agree in the upper three quarters of their bits.
      case Spread::outlier:
        keys[i] = i == 0 ? low_bits(width - 2) : draw & low_bits(width / 4);
        break;
    }
    keys[i] &= low_bits(width);
    // Floats without a NaN take a path of their own.
    if (without_nan && number_of(types, keys[i], {}).is_nan) keys[i] ^= std::uint64_t{1} << (width - 3);
  }
  return keys;
}

std::vector<std::uint32_t> stable_order(const SortTypes& types, const Bits& keys, const SortOptions& options,
                                        const std::vector<std::uint32_t>& bounds) {
  std::vector<Number> numbers(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) numbers[i] = number_of(types, keys[i], options);
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0U);
  const Number* at = numbers.data();
  const bool rising = options.order == Order::ascending;
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    std::stable_sort(order.data() + bounds[i - 1], order.data() + bounds[i], [=](std::uint32_t a, std::uint32_t b) {
      return rising ? is_less(at[a], at[b]) : is_less(at[b], at[a]);
    });
  }
  return order;
}

bool is_stable_order(const SortTypes& types, const Bits& keys, const SortOptions& options,
                     const std::vector<std::uint32_t>& bounds, const std::vector<std::uint32_t>& order) {
  const bool rising = options.order == Order::ascending;
  for (std::size_t segment = 1; segment < bounds.size(); ++segment) {
    Number earlier;
    for (std::uint32_t i = bounds[segment - 1]; i < bounds[segment]; ++i) {
      if (order[i] < bounds[segment - 1] || order[i] >= bounds[segment]) return false;
      const Number later = number_of(types, keys[order[i]], options);
      const bool ahead = rising ? is_less(earlier, later) : is_less(later, earlier);
      const bool behind = rising ? is_less(later, earlier) : is_less(earlier, later);
      if (i != bounds[segment - 1] && !ahead && (behind || order[i - 1] >= order[i])) return false;
      earlier = later;
    }
  }
  return true;
}

std::string describe(const SortTypes& types) {
  const char* kind = types.key.is_float() ? "f" : types.key.kind == Kind::signed_integer ? "i" : "u";
  return detail::concat(kind, 8 * types.key.bytes, " keys, ", types.value_bytes, "-byte values");
}

}  // namespace scoria::test
