// One sort on the device, between guard bytes, compared with the model.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/sort/kernels.hpp>

#include "sort/model.hpp"

namespace scoria::test {

enum class Form { in_place, copy, argsort, segments, rows };

struct Trial {
  std::size_t size = 0;
  Spread spread = Spread::uniform;
  Form form = Form::in_place;
  Order order = Order::ascending;
  std::uint32_t begin_bit = 0;
  std::optional<std::uint32_t> end_bit{};
  std::optional<std::uint32_t> device_count{};
  /// Whether the caller gives the scratch, full of 0xFF.
  bool own_scratch = false;
  /// For Form::segments the offsets, for Form::rows the one length.
  std::vector<std::uint32_t> cuts{};
};

void run_trial(const Queue& queue, const detail::SortKernels& kernels, const Trial& trial, std::mt19937_64& random);

/// A trial of this size whose other properties are drawn at random.
[[nodiscard]] Trial draw_trial(const SortTypes& types, std::size_t size, std::mt19937_64& random);
/// The same for segments of up to `longest` keys.
[[nodiscard]] Trial draw_segments(const SortTypes& types, std::size_t size, std::uint32_t longest,
                                  std::mt19937_64& random);

/// The sizes at which a sort changes its course, with their neighbours, up to `largest`.
[[nodiscard]] std::vector<std::size_t> boundary_sizes(const SortTuning& tuning, std::size_t largest);

/// Tiles so small that a few thousand keys take every turn.
[[nodiscard]] SortTuning small_tuning(const Device& device, SortPath path);

}  // namespace scoria::test
