#pragma once

// A workgroup's part of a pass: its lines, their stages, and how they go through shared memory.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/detail/fft/shader.hpp>

namespace scoria::detail {

/// What a pass asks of its tiles.
struct TileRequest {
  std::uint32_t length = 2;
  /// So many lines are a plane, whose columns are transformed too.
  std::uint32_t height = 1;
  /// In the whole pass.
  std::uint64_t line_count = 1;
  std::uint32_t complex_bytes = 8;
  /// How many lines lie side by side in the input, and in the output. 1: the points of a line do.
  std::uint64_t input_width = 1;
  std::uint64_t output_width = 1;
  /// Whether it transforms forward, multiplies and transforms back.
  bool convolves = false;
  /// Whether it ends with shaders/real_bins.glsl, or starts with the inverse of that.
  bool separates_bins = false;
  bool joins_bins = false;
  /// Whether it has twiddle factors for another pass.
  bool twiddles = false;
  /// Whether it takes real rows for complex ones of their full length.
  bool is_odd_real = false;

  [[nodiscard]] bool loads_across() const noexcept { return input_width > 1; }
  [[nodiscard]] bool stores_across() const noexcept { return output_width > 1; }
  /// Whether half of a tile's lines are the mirror images of the others.
  [[nodiscard]] bool mirrors() const noexcept { return separates_bins && stores_across(); }
};

struct StockhamShape {
  /// Those of a plane's columns come first.
  std::vector<std::uint32_t> radices = {};
  std::uint32_t lines = 1;
  std::uint32_t threads = 1;
  /// The most shared memory for one round of an exchange, padding apart.
  std::uint32_t round_bytes = 0;
};

/// The tile is one list of points, with the lines side by side if they are loaded so. A stage's butterfly takes points
/// that lie `stride` apart, and gives results that lie `span` apart.
struct TileStage {
  std::uint32_t radix;
  std::uint32_t stride;
  std::uint32_t span;
  /// The distance between neighbours along the stage's axis.
  std::uint32_t unit;
  /// Whether it starts a convolution's way back, with the points where the stage before left them.
  bool turns = false;

  [[nodiscard]] std::uint32_t first_taken(std::uint32_t butterfly) const noexcept {
    return butterfly / stride * stride * radix + butterfly % stride;
  }
  [[nodiscard]] std::uint32_t first_given(std::uint32_t butterfly) const noexcept {
    return butterfly / span * span * radix + butterfly % span;
  }
};

/// After each `block` of elements in shared memory come `pad` that are not used.
struct Padding {
  std::uint32_t block = 1;
  std::uint32_t pad = 0;

  [[nodiscard]] std::uint32_t operator()(std::uint32_t position) const noexcept {
    return position + position / block * pad;
  }
};

class StockhamTile {
 public:
  StockhamTile(const TileRequest& given_request, const StockhamShape& given_shape)
      : request(given_request), shape(given_shape) {
    add_stages(shape.radices.begin(), shape.radices.end());
    if (request.convolves) {
      add_stages(shape.radices.rbegin(), shape.radices.rend());
      stages[shape.radices.size()].turns = true;
    }
  }

  TileRequest request;
  StockhamShape shape;
  std::vector<TileStage> stages;

  [[nodiscard]] std::uint32_t size() const noexcept { return shape.lines * request.length; }
  [[nodiscard]] std::uint64_t groups() const noexcept { return divide_up(request.line_count, shape.lines); }
  /// For each thread.
  [[nodiscard]] std::uint32_t butterflies(const TileStage& stage) const noexcept {
    return divide_up(size() / stage.radix, shape.threads);
  }
  [[nodiscard]] std::uint32_t points() const noexcept {
    std::uint32_t most = 0;
    for (const TileStage& stage : stages) most = (std::max)(most, butterflies(stage) * stage.radix);
    return most;
  }

  /// Whether real and imaginary parts take turns in shared memory.
  [[nodiscard]] bool splits_complex() const noexcept { return size() * request.complex_bytes > shape.round_bytes; }
  [[nodiscard]] std::uint32_t element_bytes() const noexcept {
    return request.complex_bytes / (splits_complex() ? 2 : 1);
  }

  /// The stretch of the tile that one round takes from stage `i` to the next. On each side a butterfly lies within one
  /// such part, or else each of its points lies in the same part for all threads.
  [[nodiscard]] std::uint32_t part_size(std::size_t i) const noexcept {
    const TileStage& stage = stages[i];
    const TileStage& next = stages[i + 1];
    const bool is_one_plane = request.height > 1 && shape.lines == request.height;
    const std::uint32_t grain = next.stride * next.radix == size()   ? next.stride
                                : !is_one_plane                      ? size()
                                : stage.span * stage.radix == size() ? stage.span
                                                                     : request.length;
    const std::uint32_t most = (std::max)(shape.round_bytes / element_bytes() / grain, 1U);
    return grain * divide_up(size() / grain, divide_up(size() / grain, most));
  }

  /// How often it fills shared memory.
  [[nodiscard]] std::uint32_t rounds() const noexcept {
    std::uint32_t parts = request.separates_bins ? 1 : 0;
    for (std::size_t i = 1; i < stages.size(); ++i) {
      if (!stages[i].turns) parts += divide_up(size(), part_size(i - 1));
    }
    return splits_complex() ? 2 * parts : parts;
  }

  /// The elements of shared memory that it needs without padding.
  [[nodiscard]] std::uint32_t least_shared() const noexcept {
    std::uint32_t elements = request.separates_bins ? shape.lines * (request.length / 2 + 1) : 1;
    for (std::size_t i = 1; i < stages.size(); ++i) {
      if (!stages[i].turns) elements = (std::max)(elements, part_size(i - 1));
    }
    return elements;
  }

  /// After stage `i`: the padding with the fewest bank conflicts that keeps within `limit` bytes, and near a round's.
  /// The points of a butterfly must stay evenly spaced, on both sides.
  [[nodiscard]] Padding padding(std::size_t i, std::uint32_t limit) const {
    const TileStage& stage = stages[i];
    const TileStage& next = stages[i + 1];
    const auto is_even = [](std::uint32_t block, std::uint32_t step, std::uint32_t radix) {
      return step % block == 0 || block % (step * radix) == 0;
    };
    limit = (std::min)(limit, (std::max)(shape.round_bytes, least_shared() * element_bytes()) / 15 * 16);
    Padding best;
    std::uint32_t fewest = bank_accesses(stage, next, best);
    const std::uint32_t given = stage.span * stage.radix;
    for (const std::uint32_t block : {next.stride * next.radix, next.stride, 8 * given, 4 * given, 2 * given, given}) {
      if (!is_even(block, stage.span, stage.radix) || !is_even(block, next.stride, next.radix)) continue;
      for (Padding tried{block, 1}; tried.pad < banks() && tried.pad <= block / 8; ++tried.pad) {
        if (tried(part_size(i)) * element_bytes() > limit) break;
        if (const std::uint32_t accesses = bank_accesses(stage, next, tried); accesses < fewest) {
          best = tried;
          fewest = accesses;
        }
      }
    }
    return best;
  }

 private:
  template <class Iterator>
  void add_stages(Iterator radix, Iterator end) {
    const auto add_axis = [&](std::uint32_t length, std::uint32_t unit, std::uint32_t extent) {
      for (std::uint32_t span = unit; span < unit * length && radix != end; span *= *radix++)
        stages.push_back({*radix, extent / *radix, span, unit});
    };
    add_axis(request.height, request.length, request.height * request.length);
    // With a unit of 1, lines that came side by side end up one after another.
    add_axis(request.length, request.stores_across() ? shape.lines : 1,
             request.loads_across() ? size() : request.length);
  }

  /// Shared memory serves 128 bytes at once if they lie in different banks.
  [[nodiscard]] std::uint32_t banks() const noexcept { return 128 / element_bytes(); }

  /// Of the first butterflies on both sides of an exchange.
  [[nodiscard]] std::uint32_t bank_accesses(const TileStage& stage, const TileStage& next,
                                            const Padding& padded) const {
    std::uint32_t accesses = 0;
    for (std::uint32_t first = 0; first < 6 * banks(); first += banks()) {
      std::array<std::uint32_t, 32> writes{};
      std::array<std::uint32_t, 32> reads{};
      for (std::uint32_t b = first; b < first + banks(); ++b) {
        if (b < size() / stage.radix) ++writes[padded(stage.first_given(b)) % banks()];
        if (b < size() / next.radix) ++reads[padded(next.first_taken(b)) % banks()];
      }
      accesses += *std::ranges::max_element(writes) + *std::ranges::max_element(reads);
    }
    return accesses;
  }
};

}  // namespace scoria::detail
