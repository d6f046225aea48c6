// The sort's contract on the host, with std::stable_sort, and inputs that stress it. Types are data here, so that one
// piece of code covers them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <scoria/sort/options.hpp>

namespace scoria::test {

using detail::SortTypes;
using Bits = std::vector<std::uint64_t>;

enum class Spread {
  uniform,
  few_values,
  equal,
  sorted,
  reversed,
  low_bits,
  high_bits,
  and_of_three,
  clustered,
  special,
  repeats,
  groups,
  zipf,
  nearly_sorted,
  one_swap,
  blobs,
  rare_special,
  hidden_crowd,
  outlier
};
inline constexpr int spread_count = 19;

[[nodiscard]] Bits make_keys(const SortTypes& types, std::size_t count, Spread spread, std::mt19937_64& random);

/// The indices of `keys` in the order that sorting each stretch between two `bounds` gives them.
[[nodiscard]] std::vector<std::uint32_t> stable_order(const SortTypes& types, const Bits& keys,
                                                      const SortOptions& options,
                                                      const std::vector<std::uint32_t>& bounds);

/// Whether `order` is what `stable_order` gives. It takes linear time.
[[nodiscard]] bool is_stable_order(const SortTypes& types, const Bits& keys, const SortOptions& options,
                                   const std::vector<std::uint32_t>& bounds, const std::vector<std::uint32_t>& order);

[[nodiscard]] std::string describe(const SortTypes& types);

}  // namespace scoria::test
