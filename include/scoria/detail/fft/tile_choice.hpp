#pragma once

// Chooses the shape of a pass's tiles, by an estimate of its time.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <set>
#include <vector>

#include <scoria/detail/fft/factoring.hpp>
#include <scoria/detail/fft/stockham_tile.hpp>
#include <scoria/detail/fft/tile_cost.hpp>

namespace scoria::detail {

/// The lists of radices to try for an axis: the fewest stages under each of a few bounds up to `largest`. A radix of
/// 64 takes all of a thread's registers on an H100, and loses as often as it gains.
[[nodiscard]] inline std::set<std::vector<std::uint32_t>> radix_lists(std::uint32_t length, std::uint32_t largest) {
  if (length == 1) return {std::vector<std::uint32_t>()};
  std::set<std::vector<std::uint32_t>> lists;
  for (const std::uint32_t most : {60U, 40U, 32U, 25U, 20U, 16U, 12U, 10U, 8U, 5U, 4U}) {
    const std::vector<std::uint32_t> rising =
        fewest_factors(length, (std::max)((std::min)(most, largest), largest_prime_factor(length)));
    lists.emplace(rising.rbegin(), rising.rend());
  }
  return lists;
}

/// The numbers of lines to try.
[[nodiscard]] inline std::vector<std::uint32_t> line_counts(const TileRequest& request, std::uint32_t most_points) {
  const std::uint32_t least = request.mirrors() ? 2 : request.height;
  std::vector<std::uint32_t> counts;
  for (std::uint32_t lines = least; lines * request.length <= most_points; lines *= 2) {
    counts.push_back(lines);
    const bool is_between = !request.loads_across() && lines > least && lines / 2 * 3 * request.length <= most_points;
    if (is_between) counts.push_back(lines / 2 * 3);
    if (lines >= request.line_count) break;
  }
  return counts;
}

/// The numbers of threads with which each takes up to four whole butterflies in some stage.
[[nodiscard]] inline std::set<std::uint32_t> thread_counts(const StockhamTile& tile, std::uint32_t most_points) {
  std::set<std::uint32_t> counts;
  for (const std::uint32_t radix : tile.shape.radices) {
    for (std::uint32_t each = 1; each <= 4 && (each == 1 || each * radix <= most_points); ++each)
      counts.insert(round_up(divide_up(tile.size() / radix, each), 32U));
  }
  return counts;
}

/// Calls `visit` with the tiles of these radices and lines that fit the device.
template <class Visit>
void visit_threads(StockhamTile tile, const TileBudget& budget, const Visit& visit) {
  // More registers than this pay only for a butterfly that saves a stage.
  constexpr std::uint32_t usual_bytes = 320;
  const std::uint32_t radix = *std::ranges::max_element(tile.shape.radices);
  const bool is_usual = radix * tile.request.complex_bytes <= usual_bytes;
  const std::uint32_t bytes = is_usual ? (std::min)(budget.thread_bytes, usual_bytes) : budget.thread_bytes;
  const std::uint32_t most_points = (std::max)(bytes / tile.request.complex_bytes, radix);
  for (const std::uint32_t threads : thread_counts(tile, most_points)) {
    tile.shape.threads = threads;
    if (threads > budget.threads || tile.points() > most_points) continue;
    // With a share of the shared memory, so many workgroups can run at once.
    std::uint32_t used = budget.shared_bytes + 1;
    for (const std::uint32_t share : {1U, 2U, 3U, 4U, 6U, 8U, 16U}) {
      tile.shape.round_bytes = budget.round_bytes / share;
      if (tile.least_shared() * tile.element_bytes() >= used) continue;
      used = tile.least_shared() * tile.element_bytes();
      visit(tile);
    }
  }
}

/// Calls `visit` with each StockhamTile that is worth an estimate.
template <class Visit>
void visit_tiles(const TileRequest& request, const TileBudget& budget, const Visit& visit) {
  const std::uint32_t largest_radix = budget.thread_bytes / request.complex_bytes;
  const std::vector<std::uint32_t> counts = line_counts(request, budget.tile_bytes / request.complex_bytes);
  for (const std::vector<std::uint32_t>& down : radix_lists(request.height, largest_radix)) {
    for (std::vector<std::uint32_t> radices : radix_lists(request.length, largest_radix)) {
      radices.insert(radices.begin(), down.begin(), down.end());
      for (const std::uint32_t lines : counts) visit_threads(StockhamTile(request, {radices, lines}), budget, visit);
    }
  }
}

struct TileChoice {
  StockhamShape shape = {};
  /// Infinite if no tile fits.
  double microseconds = std::numeric_limits<double>::infinity();
};

[[nodiscard]] inline TileChoice choose_tile(const TileRequest& request, const TileBudget& budget) {
  TileChoice best;
  visit_tiles(request, budget, [&](const StockhamTile& tile) {
    const double time = TileCost(tile, budget).microseconds();
    if (time < best.microseconds) best = {tile.shape, time};
  });
  return best;
}

}  // namespace scoria::detail
