// One sort on the device, between guard bytes, compared with the model.
#pragma once

#include <functional>
#include <optional>
#include <random>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/sort/kernels.hpp>

#include "sort/course.hpp"
#include "sort/model.hpp"

namespace scoria::test {

/// An argsort needs kernels for values of 4 bytes.
enum class Form { in_place, copy, argsort };

struct Trial {
  std::size_t size = 0;
  Spread spread = Spread::uniform;
  Form form = Form::in_place;
  Order order = Order::ascending;
  std::uint32_t begin_bit = 0;
  std::optional<std::uint32_t> end_bit{};
  std::optional<std::uint32_t> device_count{};
  /// Whether the caller gives the scratch, full of noise. Only then is the course known.
  bool own_scratch = true;
  /// Either makes the sort a segmented one. If the offsets fall, only the bytes around the spans are checked.
  std::vector<std::uint32_t> offsets{};
  std::uint32_t row_length = 0;
  /// How often the list runs again, with keys of another spread and another count on the device.
  int replays = 0;
  /// The other bits of every key are 0.
  std::uint64_t mask = UINT64_MAX;
};

/// Stands in for `stable_order`. Its options have no count and no scratch.
using Oracle = std::function<decltype(stable_order)>;

/// Returns the course of the last run.
Course run_trial(const Queue& queue, const detail::SortKernels& kernels, const Trial& trial, std::mt19937_64& random,
                 const Oracle& oracle = stable_order);

/// A trial of this size whose other properties are drawn at random.
[[nodiscard]] Trial draw_trial(const SortTypes& types, std::size_t size, std::mt19937_64& random);
/// The same for rows, or for segments whose lengths are of every magnitude up to `longest`.
[[nodiscard]] Trial draw_segments(const SortTypes& types, std::size_t size, std::uint32_t longest,
                                  std::mt19937_64& random);

/// Tiles so small that a few thousand keys take merges and one, two and three passes, and that compile quickly.
[[nodiscard]] SortTuning small_tuning(const Device& device, SortPath path);
/// The same, but that keys and values of up to 4 bytes take sweeps, and from `finish_from` keys a finish.
[[nodiscard]] SortTuning sweeping_tuning(const Device& device, SortPath path);
/// Small tiles with all else that only NVIDIA's row has: no tickets, a short sweep, and local tiles of two sizes.
[[nodiscard]] SortTuning nvidia_like_tuning(const Device& device);

}  // namespace scoria::test
