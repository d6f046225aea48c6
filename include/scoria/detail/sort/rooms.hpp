// The scratch of a sort: room for the most that the kernels can list for each other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <scoria/detail/core/size.hpp>
#include <scoria/detail/sort/layout.hpp>
#include <scoria/sort/tuning.hpp>

namespace scoria::detail {

/// A part of the scratch.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

class ScratchLayout {
 public:
  Part add(std::uint64_t bytes) noexcept {
    const Part part{total_, bytes};
    total_ += round_up(bytes, 256);
    return part;
  }
  [[nodiscard]] std::uint64_t total() const noexcept { return total_; }

 private:
  std::uint64_t total_ = 0;
};

/// What a sort is asked for, as far as the host knows.
struct SortShape {
  std::uint32_t count = 0;
  /// 0 for a sort of the whole span.
  std::uint32_t segments = 0;
  std::uint32_t longest = count;
  bool has_offsets = false;

  [[nodiscard]] std::uint64_t most_longer_than(std::uint64_t length) const noexcept {
    return longest > length ? std::min<std::uint64_t>((std::max)(segments, 1U), count / (length + 1)) : 0;
  }
};

/// Room for every list, whichever tiles and options a sort of this shape has. It never shrinks as the shape grows.
class SortRooms {
 public:
  /// Of sort_check.comp. None takes so many tiles that a driver might cut it short.
  [[nodiscard]] static std::uint32_t check_groups(const SortTuning& tuning, std::uint32_t count) noexcept {
    const std::uint32_t tiles = divide_up((std::max)(count, 1U), tuning.local.threads * 16);
    return (std::min)(
        {tiles, (std::max)(tuning.partition_groups / 4 * 3, tiles / 256 + 1), sort_layout::most_verdicts});
  }

  SortRooms(const SortTuning& tuning, const SortShape& shape, bool may_sweep) {
    using namespace sort_layout;
    const std::uint32_t tile = tuning.local.keys();
    const std::uint64_t count = shape.count;
    const std::uint64_t roots = shape.most_longer_than(tile);
    const std::uint64_t passes = passes_for(tile, shape.longest);
    // Each pass but the last may add segments, and the first over a whole span at most `radix`.
    const std::uint64_t growing = passes - std::min<std::uint64_t>(passes, shape.segments == 0 ? 2 : 1);
    const std::uint64_t segments =
        roots + (shape.segments == 0 ? radix : 0) + growing * (count / keys_for_segment(tile));
    const std::uint64_t jobs = roots != 0 ? round_up(count / tuning.partition.keys() + segments, 8) : 0;
    const std::uint64_t windows = roots != 0 ? 3 * (count / tile + 1) + passes * segments : 0;
    const std::uint64_t small_tile = tuning.small_local.keys();
    finish_jobs = windows + shape.most_longer_than(small_tile);
    small_jobs = shape.segments != 0 ? count / (small_tile / 4 * 3) + 1 + shape.most_longer_than(small_tile / 4) : 0;

    add(std::uint64_t{segments_at} * unit_bytes + (passes + 1) * segments * segment_bytes);
    offsets.segment_room = static_cast<std::uint32_t>(segments);
    offsets.jobs = add((passes * jobs + finish_jobs) * job_bytes);
    offsets.job_room = static_cast<std::uint32_t>(jobs);
    bare_jobs_at = add(shape.segments != 0 ? shape.most_longer_than(small_tile) * job_bytes : 0);
    small_jobs_at = add(small_jobs * job_bytes);
    oversize_jobs_at = add((roots != 0 ? count / tile : 0) * job_bytes);
    offsets.splitters = add((roots != 0 ? count / keys_for_splitter(tile) + 1 : 0) * 8);
    const std::uint64_t sweep_tiles =
        (std::max)(divide_up(shape.count, tuning.pass.keys()),
                   divide_up((std::min)(shape.count, tuning.short_pass_below), tuning.short_pass.keys()));
    // Of up to three passes over a whole span, only the second has the second table.
    const std::uint64_t second_table = passes < 2 ? 0
                                       : shape.segments == 0 && passes <= 3
                                           ? round_up(count / tuning.partition.keys() + radix + 1, 8)
                                           : jobs;
    // The workgroups that fill up a grid's last row read past their list, into the tables.
    const std::uint64_t longest_list = (std::max)({segments, jobs, finish_jobs, small_jobs});
    offsets.tables =
        add((std::max)({(jobs + second_table) * table_row_bytes,
                        may_sweep ? divide_up<std::uint64_t>(sweep_tiles, band_tiles) * band_rows * radix * 4 : 0,
                        std::min<std::uint64_t>(longest_list + 16, grid_row_groups) * segment_bytes}));
  }

  [[nodiscard]] std::uint64_t bytes() const noexcept { return layout_.total(); }

  sort_layout::Plan offsets{};
  std::uint64_t small_jobs = 0;
  std::uint64_t finish_jobs = 0;
  std::uint32_t small_jobs_at = 0;
  std::uint32_t bare_jobs_at = 0;
  std::uint32_t oversize_jobs_at = 0;

 private:
  std::uint32_t add(std::uint64_t part_bytes) noexcept {
    return static_cast<std::uint32_t>(layout_.add(part_bytes).offset / sort_layout::unit_bytes);
  }

  ScratchLayout layout_;
};

struct SortScratch {
  ScratchLayout layout;
  Part result_keys;
  Part spare_keys;
  Part spare_values;
  Part posts;
  Part plan;
  std::optional<SortRooms> rooms;
};

}  // namespace scoria::detail
