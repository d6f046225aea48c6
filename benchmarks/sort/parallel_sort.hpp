#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "harness/host.hpp"

namespace bench {

/// A radix sort of unsigned words on all of the host's cores. `spare` is as long as `words`.
template <class Word>
void parallel_sort(Word* words, Word* spare, std::size_t count) {
  constexpr std::size_t digits = 256;
  const std::size_t pieces = pieces_for(count);
  const auto start_of = [&](std::size_t piece) { return count * piece / pieces; };
  Word* from = words;
  Word* to = spare;
  for (unsigned shift = 0; shift < 8 * sizeof(Word); shift += 8) {
    const auto digit_of = [shift](Word word) { return static_cast<std::size_t>(word >> shift) % digits; };
    std::vector<std::array<std::size_t, digits>> places(pieces);
    for_each_task(pieces, [&](std::size_t piece) {
      std::for_each(from + start_of(piece), from + start_of(piece + 1),
                    [&](Word word) { ++places[piece][digit_of(word)]; });
    });
    std::size_t total = 0;
    bool is_constant = false;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      const std::size_t before = total;
      for (auto& own : places) total += std::exchange(own[digit], total);
      is_constant = is_constant || total - before == count;
    }
    if (is_constant) continue;
    for_each_task(pieces, [&](std::size_t piece) {
      std::for_each(from + start_of(piece), from + start_of(piece + 1),
                    [&](Word word) { to[places[piece][digit_of(word)]++] = word; });
    });
    std::swap(from, to);
  }
  if (from == words) return;
  for_pieces(count, [&](std::size_t first, std::size_t end) { std::copy(from + first, from + end, words + first); });
}

}  // namespace bench
