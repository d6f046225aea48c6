// The dispatches of a reduction, for any type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/algorithm/scan_plan.hpp>

namespace scoria::detail {

/// One reduction, its spans already checked.
struct Reduction {
  Operation operation = Operation::sum;
  Source in = {};
  ConstWords count = {};
  Bytes results = {};
  Span<std::uint32_t> positions = {};
};

inline void expect_positions(const Call& call, Operation operation, const Span<std::uint32_t>& positions,
                             std::size_t results) {
  if (!is_given(positions)) return;
  if (operation == Operation::sum) call.refuse("a sum has no position. Leave the positions out.");
  call.expect_size("the span of positions", positions.size(), results, "one for each result");
}

/// The size of a partial result in scratch, as in shaders/partial.glsl.
[[nodiscard]] inline std::size_t partial_bytes(const Combiner& combiner) noexcept {
  return std::size_t{16} * (combiner.term_words() / 4 + 1);
}

/// Reduces a whole span: tiles of elements to partials, then tiles of those, until one is left. A user's operator need
/// not commute, so its tiles are the scan kernel's, which keeps their order.
class WholeReduce {
 public:
  WholeReduce(const Combiner& combiner, const ReduceTuning& tuning, std::size_t count)
      : combiner_(combiner),
        threads_(tuning.threads),
        ordered_(combiner, Combiner::Shader::scan, Operation::sum, algorithm_constants::output_tile_totals,
                 {.threads = tuning.threads, .items = tuning.items, .window = 8, .fewest_tiles = tuning.fewest_tiles},
                 count),
        tiling_(combiner.is_users() ? ordered_.look_back().tiling()
                                    : Tiling(tuning, combiner.packet_terms(), tuning.items, count)) {}

  /// A tile has at least 16 elements, so the levels above the first take less than an eighth of it.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept {
    const std::size_t tiles = tiling_.most_tiles();
    return tiles > 1 ? (tiles + tiles / 8) * partial_bytes(combiner_) : 0;
  }

  [[nodiscard]] const Kernel& kernel(Operation operation, const Source& in) const {
    using namespace algorithm_constants;
    if (combiner_.is_users()) return ordered_.kernel("reduce in order", {.in = in});
    return combiner_.kernel(Combiner::Shader::reduce, operation, in,
                            {.name = operation == Operation::sum ? "reduce sum" : "reduce extreme",
                             .constants = {{id_threads, threads_}, {id_items, tiling_.items()}}});
  }

  /// The lasting scratch with which the first level's last workgroup does the second's work; 0 if it cannot.
  [[nodiscard]] std::uint32_t tally_bytes() const noexcept {
    // With more tiles, their waits for the counter cost more than a dispatch.
    constexpr std::uint32_t room = 512;
    const std::size_t tiles = tiling_.tiles();
    if (combiner_.is_users() || tiles <= 1 || tiles > (std::min)(threads_ * combiner_.packet_terms(), room)) return 0;
    return algorithm_constants::board_header_bytes + room * status_bytes(combiner_.term_words() + 1);
  }

  void record(Commands& cmd, const Reduction& job, Bytes scratch, const Bytes& tally) const {
    const Kernel& lowest = kernel(job.operation, job.in);
    const Kernel& higher = job.in.is_mapped && tiling_.tiles() > 1 ? kernel(job.operation, {}) : lowest;
    const auto step = cmd.step("reduce");
    Level level{.tiles = tiling_.tiles(), .tally = tally};
    while (level.tiles > 1 && tally.empty()) {
      level.partials = scratch.subspan(0, level.tiles * partial_bytes(combiner_));
      scratch = scratch.subspan(level.partials.size());
      dispatch(cmd, level.number == 0 ? lowest : higher, job, level);
      level = {level.number + 1, divide_up(level.tiles, tiling_.tile_size()), level.partials};
    }
    dispatch(cmd, higher, job, level);
  }

 private:
  struct Level {
    std::uint32_t number = 0;
    std::size_t tiles = 0;
    Bytes below = {};
    Bytes partials = {};
    Bytes tally = {};
  };

  /// The last level has no partials, and only it gets the outputs.
  void dispatch(Commands& cmd, const Kernel& reduce, const Reduction& job, const Level& level) const {
    const bool last = level.partials.empty();
    if (combiner_.is_users()) {
      const ScanJob totals{.in = level.number == 0 ? job.in : Source{job.in.length, level.below},
                           .target = last ? job.results : level.partials,
                           .count = job.count,
                           .level = level.number};
      return ScanPlan::dispatch(cmd, reduce, level.tiles, totals);
    }
    reduce(cmd, grid_for(cmd.device(), level.tiles), reads(job.in.span), reads(job.count),
           writes(last ? job.results : Bytes()), writes(last ? job.positions : Span<std::uint32_t>()),
           reads(level.below), writes(level.partials), updates(level.tally), job.in.length, level.number);
  }

  const Combiner& combiner_;
  std::uint32_t threads_;
  ScanPlan ordered_;
  Tiling tiling_;
};

/// Reduces segments with the help of a pyramid of partials: see shaders/reduce_segments.comp.
class SegmentedReduce {
 public:
  SegmentedReduce(const Combiner& combiner, const Segments& segments, std::size_t count)
      : combiner_(combiner), segments_(segments), count_(count) {}

  [[nodiscard]] std::size_t scratch_bytes() const noexcept {
    std::size_t partials = 0;
    for (std::uint64_t block = fan; has_level(block); block *= fan) partials += count_ / block;
    return partials * partial_bytes(combiner_);
  }

  /// `segment_capacity` is the number of segments before `segment_count` is applied.
  void record(Commands& cmd, const Reduction& job, std::uint32_t segment_capacity, const ConstWords& segment_count,
              const Bytes& pyramid) const {
    const Kernel& kernel =
        combiner_.kernel(Combiner::Shader::reduce_segments, job.operation, job.in,
                         {.name = job.operation == Operation::sum ? "reduce segments sum" : "reduce segments extreme",
                          .constants = {{algorithm_constants::id_threads, threads}}});
    const auto step = cmd.step("reduce segments");
    const BufferAccess none;
    std::size_t built = 0;
    std::uint32_t top = 0;
    for (std::uint64_t block = fan; has_level(block); block *= fan) {
      const auto blocks = static_cast<std::uint32_t>(count_ / block);
      const Bytes level = pyramid.subspan(built, blocks * partial_bytes(combiner_));
      kernel(cmd, grid(blocks), reads(job.in.span), reads(job.count), none, none, none, none,
             reads(pyramid.subspan(0, built)), writes(level), job.in.length, blocks, static_cast<std::uint32_t>(block),
             top++, job.in.map.words(), job.in.map.reached());
      built += level.size();
    }
    kernel(cmd, grid(segment_capacity), reads(job.in.span), reads(job.count), writes(job.results),
           writes(job.positions), reads(segments_.offset_span()), reads(segment_count), reads(pyramid), none,
           job.in.length, segment_capacity, segments_.row_length(), top, job.in.map.words(), job.in.map.reached());
  }

 private:
  static constexpr std::uint32_t threads = 128;
  static constexpr std::uint64_t fan = algorithm_constants::fan;
  /// A team reads a row of up to this many by itself, which saves a dispatch.
  static constexpr std::uint32_t longest_direct_row = 2048;

  /// A level pays once a segment can hold several of its blocks.
  [[nodiscard]] bool has_level(std::uint64_t block) const noexcept {
    const std::uint32_t row = segments_.row_length();
    return 8 * block <= count_ && (row == 0 || (row > longest_direct_row && 8 * block <= row));
  }

  /// Enough for the largest teams that the shader may choose. Large grids take up to 16 turns a workgroup, so that
  /// little is launched in vain when a count on the device is far below the capacity.
  [[nodiscard]] Groups grid(std::uint64_t segments) const {
    using namespace algorithm_constants;
    const auto members = std::clamp<std::uint64_t>(count_ / elements_per_member, segments, segments * largest_team);
    const std::uint64_t batches = divide_up(members, threads);
    return grid_for(combiner_.device(), std::clamp<std::uint64_t>(8192, divide_up(batches, 16), batches));
  }

  const Combiner& combiner_;
  const Segments& segments_;
  std::size_t count_;
};

}  // namespace scoria::detail
