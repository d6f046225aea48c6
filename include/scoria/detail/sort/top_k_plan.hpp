// Which way a call of top-k goes, and how it lays out its scratch. shaders/top_k.glsl explains the pyramid.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/sort/options.hpp>
#include <scoria/sort/top_k_tuning.hpp>

namespace scoria::detail {

enum class TopKKernel { descend, descend_short, select };

class TopKPlan {
 public:
  /// Refuses what cannot be done. Null `segments` mean the whole span.
  TopKPlan(NumberType type, const TopKTuning& tuning, std::size_t count, const Segments* segments, std::size_t wanted)
      : capacity(checked_length("the input", count)),
        row_length(segments != nullptr ? segments->row_length() : capacity),
        segment_count(checked_length("the span of offsets", segments != nullptr ? segments->count_in(count) : 1)),
        k(checked_length("the output", wanted)),
        results(checked_length("the output", std::uint64_t{segment_count} * k)),
        type_(type),
        longest_(segments != nullptr && row_length == 0 ? capacity : row_length),
        // A node has at least a 16-byte load of children, and at most what a workgroup loads.
        least_fan_(type.bytes == 1 ? 16 : 8),
        most_fan_((std::min)(std::bit_floor(tuning.shared.size() * 2), 256U)) {
    if (k > row_length && (segments == nullptr || row_length != 0)) {
      fail(ErrorKind::invalid_argument, "TopK: k is ", k, ", but ", segments != nullptr ? "a row" : "the input",
           " has only ", row_length, " elements.");
    }
    if (results == 0) return;
    const bool is_short = capacity / segment_count <= tuning.short_segment.size();
    if (is_short && descends(tuning.short_segment.size())) {
      kernel = TopKKernel::descend_short;
    } else if (!descends(tuning.segment.size())) {
      plan_select(tuning);
    }
  }

  [[nodiscard]] std::uint32_t nodes(std::uint32_t level) const noexcept { return capacity >> (level * fan_bits); }

  /// Of the levels from 1 to `top`.
  [[nodiscard]] std::size_t pyramid_bytes(std::uint32_t top) const noexcept {
    std::size_t bytes = 0;
    for (std::uint32_t level = 1; level <= top; ++level) bytes += std::size_t{nodes(level)} * table_bytes(type_);
    return bytes;
  }

  /// The nodes of `level` that a workgroup of the pyramid's kernel builds.
  [[nodiscard]] std::uint32_t tile_nodes(const TileTuning& tile, std::uint32_t level) const noexcept {
    return tile.size() / (((level == 1 ? type_.bytes : table_bytes(type_)) << fan_bits) / 16);
  }

  [[nodiscard]] bool selects() const noexcept { return kernel == TopKKernel::select; }

  /// For the nodes that a select chooses on level 1.
  [[nodiscard]] std::size_t chosen_bytes() const noexcept {
    return selects() && levels != 0 ? std::size_t{results} * 4 : 0;
  }

  /// Longer digits save a phase, but pay only where many workgroups share their counts. Neither divides a key's bits.
  [[nodiscard]] std::uint32_t digit_bits() const noexcept { return parts >= 8 ? 11 : 9; }
  [[nodiscard]] std::uint32_t digit_phases() const noexcept { return divide_up(8 * type_.bytes, digit_bits()); }

  /// Of one level's ledgers, as shaders/top_k_select.comp lays them out.
  [[nodiscard]] std::size_t ledger_bytes() const noexcept {
    const std::size_t words = (std::size_t{1} << digit_bits()) + algorithm_constants::threshold_words;
    return selects() ? std::size_t{segment_count} * digit_phases() * words * 4 : 0;
  }

  /// Of its parts' tables.
  [[nodiscard]] std::size_t table_bytes_of_parts() const noexcept {
    const std::size_t words = (std::size_t{1} << 8 * type_.bytes % digit_bits()) + 1;
    return selects() ? std::size_t{segment_count} * parts * words * 4 : 0;
  }

  /// The ledgers, the pyramid, the chosen nodes and the tables, in this order.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept {
    return (levels + 1) * ledger_bytes() + pyramid_bytes(levels) + chosen_bytes() + table_bytes_of_parts();
  }

  std::uint32_t capacity;
  /// 0 for offsets.
  std::uint32_t row_length;
  std::uint32_t segment_count;
  std::uint32_t k;
  std::uint32_t results;
  TopKKernel kernel = TopKKernel::descend;
  std::uint32_t fan_bits = 0;
  /// Of the pyramid, above the input.
  std::uint32_t levels = 0;
  std::uint32_t parts = 1;

 private:
  static std::uint32_t checked_length(const char* span, std::size_t size) {
    check_length("TopK", span, size);
    return static_cast<std::uint32_t>(size);
  }

  /// Plans a descent if the children of k nodes and of two at the segment's ends fit a tile, unless it would take
  /// many narrow levels.
  bool descends(std::uint32_t tile) {
    if (k > tile / least_fan_ - 2) return false;
    const std::uint32_t fan = std::bit_floor((std::min)({tile / (k + 2), most_fan_, 64U}));
    if (fan < 32 && capacity / segment_count / (fan * fan) > tile) return false;
    fan_bits = static_cast<std::uint32_t>(std::countr_zero(fan));
    while (longest_ >> (levels * fan_bits) > tile) ++levels;
    return true;
  }

  /// One level, with about as many nodes as its chosen ones have children.
  void plan_select(const TopKTuning& tuning) {
    kernel = TopKKernel::select;
    std::uint32_t candidates = longest_;
    if (longest_ / k >= least_fan_ * least_fan_) {
      const std::uint32_t ratio_bits = 31 - static_cast<std::uint32_t>(std::countl_zero(longest_ / k));
      fan_bits = (std::min)(ratio_bits / 2, static_cast<std::uint32_t>(std::countr_zero(most_fan_)));
      levels = 1;
      candidates >>= fan_bits;
    }
    // A limit on a workgroup's tiles keeps its loops within what lavapipe runs.
    constexpr std::uint32_t most_tiles = 512;
    const std::uint32_t tiles = (std::max)(divide_up(candidates, tuning.shared.size()), 1U);
    parts = std::clamp(tuning.groups / segment_count, divide_up(tiles, most_tiles), tiles);
  }

  NumberType type_;
  std::uint32_t longest_;
  std::uint32_t least_fan_;
  std::uint32_t most_fan_;
};

}  // namespace scoria::detail
