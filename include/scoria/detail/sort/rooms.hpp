// The scratch of a sort: how many passes a size takes, and the most that the kernels can list for each other.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <scoria/detail/core/size.hpp>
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

/// What passes can do before a finish with this tile. As in shaders/sort_split.comp.
struct SortReach {
  std::uint64_t tile;

  [[nodiscard]] std::uint64_t most_buckets() const noexcept { return std::min<std::uint64_t>(tile / 16, 256); }
  [[nodiscard]] std::uint64_t keys_for_segment() const noexcept { return most_buckets() * tile / 32; }
  [[nodiscard]] std::uint64_t keys_for_splitter() const noexcept { return tile / 16; }

  /// The mean bucket must leave room for a sample's errors, which add up from pass to pass.
  [[nodiscard]] std::uint32_t passes(std::uint64_t keys) const noexcept {
    if (keys <= tile) return 0;
    if (keys <= most_buckets() * tile / 32 * (tile / most_buckets() >= 32 ? 18 : 13)) return 1;
    std::uint32_t count = 2;
    for (std::uint64_t most = most_buckets() * most_buckets() * tile / 4; most < keys; most *= most_buckets()) ++count;
    return count;
  }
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

/// The `Plan` of shaders/plan.glsl after its address. Offsets are in units of 16 bytes.
struct PlanOffsets {
  std::uint32_t segment_room = 0;
  std::uint32_t jobs = 0;
  std::uint32_t job_room = 0;
  std::uint32_t tables = 0;
  std::uint32_t splitters = 0;
  std::uint32_t passes = 0;
  std::uint32_t pass_tile = 0;
  std::uint32_t batch = 1;
};

/// Room for every list, whichever tiles and options a sort of this shape has. It never shrinks as the shape grows.
class SortRooms {
 public:
  // As in shaders/plan.glsl.
  static constexpr std::uint32_t small_list = 0;
  static constexpr std::uint32_t oversize_list = 1;
  static constexpr std::uint32_t bare_list = 2;
  static constexpr std::uint32_t segment_list(std::uint32_t pass) noexcept { return 4 + 2 * pass; }
  static constexpr std::uint32_t job_list(std::uint32_t pass) noexcept { return 5 + 2 * pass; }
  static constexpr std::uint64_t head_bytes = 16;

  /// Of sort_check.comp. None takes so many tiles that a driver might cut it short.
  [[nodiscard]] static std::uint32_t check_groups(const SortTuning& tuning, std::uint32_t count) noexcept {
    const std::uint32_t tiles = divide_up((std::max)(count, 1U), tuning.local.threads * 16);
    return (std::min)({tiles, (std::max)(tuning.partition_groups / 4 * 3, tiles / 256 + 1), most_verdicts});
  }

  SortRooms(const SortTuning& tuning, const SortShape& shape, bool may_sweep) {
    const SortReach reach{tuning.local.keys()};
    const std::uint64_t count = shape.count;
    const std::uint64_t roots = shape.most_longer_than(reach.tile);
    const std::uint64_t passes = reach.passes(shape.longest);
    // Each pass but the last may add segments, and the first over a whole span at most 256.
    const std::uint64_t growing = passes - std::min<std::uint64_t>(passes, shape.segments == 0 ? 2 : 1);
    const std::uint64_t segments =
        roots + (shape.segments == 0 ? 256 : 0) + growing * (count / reach.keys_for_segment());
    const std::uint64_t jobs = roots != 0 ? round_up(count / tuning.partition.keys() + segments, 8) : 0;
    const std::uint64_t windows = roots != 0 ? 3 * (count / reach.tile + 1) + passes * segments : 0;
    const std::uint64_t small_tile = tuning.small_local.keys();
    finish_jobs = windows + shape.most_longer_than(small_tile);
    small_jobs = shape.segments != 0 ? count / (small_tile / 4 * 3) + 1 + shape.most_longer_than(small_tile / 4) : 0;

    add(most_lists * head_bytes + most_verdicts * std::uint64_t{4} + tally_bytes +
        (passes + 1) * segments * segment_bytes);
    offsets.segment_room = static_cast<std::uint32_t>(segments);
    offsets.jobs = add((passes * jobs + finish_jobs) * job_bytes);
    offsets.job_room = static_cast<std::uint32_t>(jobs);
    bare_jobs_at = add(shape.segments != 0 ? shape.most_longer_than(small_tile) * job_bytes : 0);
    small_jobs_at = add(small_jobs * job_bytes);
    oversize_jobs_at = add((roots != 0 ? count / reach.tile : 0) * job_bytes);
    offsets.splitters = add((roots != 0 ? count / reach.keys_for_splitter() + 1 : 0) * 8);
    const std::uint64_t sweep_tiles =
        (std::max)(divide_up(shape.count, tuning.pass.keys()),
                   divide_up((std::min)(shape.count, tuning.short_pass_below), tuning.short_pass.keys()));
    // Of up to three passes over a whole span, only the second has the second table.
    const std::uint64_t second_table = passes < 2 ? 0
                                       : shape.segments == 0 && passes <= 3
                                           ? round_up(count / tuning.partition.keys() + 257, 8)
                                           : jobs;
    // The workgroups that fill up a grid's last row read past their list, into the tables.
    const std::uint64_t longest_list = (std::max)({segments, jobs, finish_jobs, small_jobs});
    offsets.tables = add((std::max)({(jobs + second_table) * row_bytes,
                                     may_sweep ? divide_up<std::uint64_t>(sweep_tiles, 16) * band_bytes : 0,
                                     std::min<std::uint64_t>(longest_list + 16, 32768) * segment_bytes}));
  }

  [[nodiscard]] std::uint64_t bytes() const noexcept { return layout_.total(); }

  PlanOffsets offsets;
  std::uint64_t small_jobs = 0;
  std::uint64_t finish_jobs = 0;
  std::uint32_t small_jobs_at = 0;
  std::uint32_t bare_jobs_at = 0;
  std::uint32_t oversize_jobs_at = 0;

 private:
  static constexpr std::uint64_t most_lists = 64;
  static constexpr std::uint32_t most_verdicts = 4096;
  static constexpr std::uint64_t segment_bytes = 64;
  static constexpr std::uint64_t job_bytes = 32;
  static constexpr std::uint64_t row_bytes = 512;
  // As in shaders/tally.glsl.
  static constexpr std::uint64_t tally_bytes = 64 + 4 * 1024;
  static constexpr std::uint64_t band_bytes = std::uint64_t{18} * 1024;

  std::uint32_t add(std::uint64_t part_bytes) noexcept {
    return static_cast<std::uint32_t>(layout_.add(part_bytes).offset / 16);
  }

  ScratchLayout layout_;
};

}  // namespace scoria::detail
