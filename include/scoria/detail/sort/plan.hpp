// The route that a sort of some shape takes, and its scratch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/sort/checks.hpp>
#include <scoria/detail/sort/kernels.hpp>
#include <scoria/detail/sort/rooms.hpp>

namespace scoria::detail {

/// One dispatch. `index` tells those of one kernel apart.
struct SortStep {
  SortKernel kernel;
  std::string name;
  std::uint32_t index = 0;
};

struct SortRoute {
  Vector<SortStep> steps;
  /// The length of the runs that are merged.
  std::uint32_t run = 0;
  /// Those that partition.
  std::uint32_t passes = 0;
  SortKernel mover = SortKernel::partition;
  SortKernel finish = SortKernel::finish;
  std::optional<SortKernel> bare_finish;
  /// For pieces: the keys from post to post, and how many segments have a workgroup for their first piece.
  std::uint32_t post_stride = 0;
  std::uint32_t direct_segments = 0;
};

/// Few keys, whole or in segments, are sorted in runs within workgroups, which are then merged. More go through passes
/// that partition them into buckets, and workgroups finish those. Short keys take a sweep for each digit instead. The
/// host only provides enough steps: what each does is decided on the device (shaders/sort_split.comp, sort_sweep.comp).
class SortPlan {
 public:
  /// `bits` of each key count. With `holds_result_keys` the sorted keys go to the scratch too.
  SortPlan(const SortKernels& kernels, const SortShape& shape, std::uint32_t bits, bool in_place,
           bool holds_result_keys)
      : kernels_(kernels), shape_(shape), bits_(bits) {
    lay_out(holds_result_keys);
    if (shape.count == 0 || (in_place && (shape.longest <= 1 || bits == 0))) return;
    if (shape.segments != 0) {
      plan_segments();
    } else if (merges(bits)) {
      plan_merges();
    } else if (may_sweep() &&
               (bits <= 16 || shape.count <= tuning().sweep_up_to || shape.count > tuning().sweep_above)) {
      plan_sweeps(in_place);
    } else {
      route_.steps.push_back({SortKernel::check_keys, "check"});
      plan_passes();
    }
  }

  [[nodiscard]] const SortShape& shape() const noexcept { return shape_; }
  [[nodiscard]] const SortRoute& route() const noexcept { return route_; }
  [[nodiscard]] const SortScratch& scratch() const noexcept { return scratch_; }

  /// It depends on the shape alone and never falls as that grows.
  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return scratch_.layout.total(); }

  [[nodiscard]] std::uint32_t reach() const noexcept { return kernels_.reach_for(shape_.count, scratch_.plan.bytes); }

  /// The kernels count the plan's words in 32 bits. Only tiles of a few hundred keys need more.
  void check_reach() const {
    constexpr std::uint64_t most = std::uint64_t{4} << 32U;
    if (scratch_.plan.bytes <= most) return;
    fail(ErrorKind::unsupported, "With the tiles of this SortTuning, a sort of ", shape_.count, " keys needs ",
         scratch_.plan.bytes, " bytes of tables; the limit is ", most, ". Give it larger tiles, or sort in pieces.");
  }

  [[nodiscard]] std::vector<std::string> step_names() const {
    std::vector<std::string> names;
    for (const SortStep& step : route_.steps) names.push_back(step.name);
    return names;
  }

  [[nodiscard]] Vector<SortKernel> kernels() const {
    Vector<SortKernel> used;
    for (const SortStep& step : route_.steps) used.push_back(step.kernel);
    return used;
  }

 private:
  /// It bounds the posts.
  static constexpr std::uint32_t most_in_pieces = 1U << 24U;

  [[nodiscard]] const SortTuning& tuning() const noexcept { return kernels_.tuning(); }

  [[nodiscard]] bool may_sweep() const noexcept {
    const SortTypes& types = kernels_.types();
    return shape_.segments == 0 && tuning().path != SortPath::portable && types.key.bytes <= 4 &&
           types.value_bytes <= 4;
  }

  /// Short keys take so few sweeps that those win sooner, unless all is to be merged.
  [[nodiscard]] bool merges(std::uint32_t bits) const noexcept {
    const std::uint32_t most =
        tuning().merge_up_to / (bits <= 16 && may_sweep() && tuning().merge_up_to != sort_limit ? 2 : 1);
    return shape_.segments == 0 && shape_.count <= (std::max)(most, tuning().large_local.keys());
  }

  /// Each key of a segment that is cut is looked for in all its other pieces.
  [[nodiscard]] bool merges_pieces_of(SortTile tile) const noexcept {
    const std::uint64_t most_searches = std::uint64_t{shape_.count} * ((shape_.longest - 1) / tile.keys());
    return most_searches / (shape_.has_offsets ? 6 : 1) < tuning().merge_pieces_below && shape_.count <= most_in_pieces;
  }

  /// So that every segment that is too long for a small tile holds a post.
  [[nodiscard]] std::uint32_t least_post_stride() const noexcept {
    return (std::min)(tuning().small_local.keys(), tuning().local.keys() / 2);
  }

  void lay_out(bool holds_result_keys) {
    const SortTypes& types = kernels_.types();
    const std::uint64_t count = shape_.count;
    if (holds_result_keys) scratch_.result_keys = scratch_.layout.add(count * types.key.bytes);
    const bool moves = shape_.longest > (shape_.segments != 0 ? tuning().local : tuning().large_local).keys();
    if (moves) {
      scratch_.spare_keys = scratch_.layout.add(count * types.key.bytes);
      scratch_.spare_values = scratch_.layout.add(count * types.value_bytes);
    }
    if (shape_.segments != 0) {
      const std::uint64_t posts = (std::min)(shape_.count, most_in_pieces) / least_post_stride() + 1;
      scratch_.posts = scratch_.layout.add(posts * 2 * sizeof(std::uint32_t));
    }
    if (!merges(0)) scratch_.plan = scratch_.layout.add(scratch_.rooms.emplace(tuning(), shape_, may_sweep()).bytes());
  }

  /// The fewest rounds, and for those the shortest runs, which spread over the most workgroups.
  void plan_merges() {
    std::uint32_t rounds = 0;
    std::uint64_t run = std::bit_ceil(std::uint64_t{shape_.count});
    for (; run > tuning().large_local.keys(); run >>= sort_layout::merge_ways_log) ++rounds;
    route_.run = static_cast<std::uint32_t>(run);
    route_.steps.push_back({route_.run <= tuning().small_local.keys() ? SortKernel::small_runs
                            : route_.run <= tuning().local.keys()     ? SortKernel::runs
                                                                      : SortKernel::large_runs,
                            "local sort"});
    for (std::uint32_t round = 0; round < rounds; ++round)
      route_.steps.push_back({SortKernel::merge, concat("merge ", round), round});
  }

  void plan_segments() {
    if (!shape_.has_offsets && shape_.longest <= tuning().large_local.keys()) {
      route_.steps = {{shape_.longest <= tuning().small_local.keys() ? SortKernel::small_rows
                       : shape_.longest <= tuning().local.keys()     ? SortKernel::rows
                                                                     : SortKernel::large_rows,
                       "rows"}};
      return;
    }
    const bool in_pieces = merges_pieces_of(tuning().large_local);
    // Few segments need no lists: each has a workgroup, however short it is.
    if (in_pieces && (!shape_.has_offsets || shape_.segments <= tuning().partition_groups / 2)) {
      route_.direct_segments = shape_.segments;
      return plan_pieces();
    }
    route_.steps = {{SortKernel::check_offsets, "check"}, {SortKernel::segments, "segments"}};
    const bool has_long = shape_.longest > tuning().small_local.keys();
    // The last of the rows may be cut short by a count on the device.
    route_.steps.push_back({SortKernel::small_segments, "short segments"});
    if (!has_long) return;
    if (in_pieces) return plan_pieces();
    plan_passes();
  }

  void plan_pieces() {
    // The smaller tile is sorted sooner, but leaves more to merge.
    const bool large = shape_.count / shape_.segments > tuning().local.keys() || !merges_pieces_of(tuning().local);
    route_.finish = large ? SortKernel::large_pieces : SortKernel::pieces;
    const std::uint32_t tile = kernels_.tile(route_.finish).keys();
    route_.post_stride = route_.direct_segments != 0 ? tile / 2 : least_post_stride();
    route_.steps.push_back({route_.finish, "pieces"});
    if (shape_.longest > tile) route_.steps.push_back({SortKernel::merge_pieces, "merge pieces"});
  }

  /// Chooses the kernel of shaders/sort_bare.comp, if these keys are for that and it fits the device.
  void choose_bare_finish(bool large) {
    const SortTypes& types = kernels_.types();
    const SortKernel kernel = large ? SortKernel::large_bare_finish : SortKernel::bare_finish;
    if (types.value_bytes == 0 && !types.key.is_float() && types.key.bytes <= 4 && bits_ == 8 * types.key.bytes &&
        kernels_.can_finish_bare(kernel)) {
      route_.bare_finish = kernel;
    }
  }

  void plan_passes() {
    route_.passes = sort_layout::passes_for(tuning().large_local.keys(), shape_.longest);
    const bool large = route_.passes < sort_layout::passes_for(tuning().local.keys(), shape_.longest);
    route_.finish = large ? SortKernel::large_finish : SortKernel::finish;
    if (shape_.has_offsets && shape_.count >= tuning().finish_from / 8) choose_bare_finish(large);
    if (route_.bare_finish) route_.steps.push_back({*route_.bare_finish, "medium segments"});
    for (std::uint32_t pass = 0; pass < route_.passes; ++pass) {
      route_.steps.push_back({large ? SortKernel::large_split : SortKernel::split, concat("split ", pass), pass});
      route_.steps.push_back({SortKernel::partition, concat("pass ", pass), pass});
    }
    if (route_.passes != 0) route_.steps.push_back({SortKernel::windows, "windows"});
    route_.steps.push_back({route_.finish, "finish"});
    if (route_.passes != 0) route_.steps.push_back({SortKernel::oversize, "oversize buckets"});
  }

  void plan_sweeps(bool in_place) {
    route_.mover = shape_.count < tuning().short_pass_below ? SortKernel::short_sweep : SortKernel::sweep;
    // Two sweeps leave 65,536 buckets. A float's top digit is mostly exponent, and takes too few values for that.
    if (bits_ == 32 && shape_.count >= tuning().finish_from)
      choose_bare_finish(shape_.count / 65536 > tuning().local.keys() / 2);
    route_.finish = route_.bare_finish.value_or(route_.finish);
    // After an odd number of sweeps in place, another brings the keys home.
    const std::uint32_t places = (std::max)(divide_up(bits_, 8U), 1U);
    const std::uint32_t sweeps = places + (in_place ? places % 2 : 0) + (route_.bare_finish ? 2 : 0);
    route_.steps = {{SortKernel::check_keys, "check"}, {SortKernel::histogram, "histogram"}};
    for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) {
      if (sweep == 2 && route_.bare_finish) {
        route_.steps.push_back({SortKernel::windows, "windows"});
        route_.steps.push_back({route_.finish, "finish"});
      }
      route_.steps.push_back({route_.mover, concat("pass ", sweep), sweep});
    }
  }

  const SortKernels& kernels_;
  SortShape shape_;
  std::uint32_t bits_;
  SortRoute route_;
  SortScratch scratch_;
};

/// Without `segments`, of the whole span.
[[nodiscard]] inline SortShape sort_shape(std::uint64_t count, const Segments* segments) {
  SortShape shape{checked_sort_count(count)};
  if (segments == nullptr) return shape;
  shape.segments = checked_segment_count(*segments, shape.count);
  shape.has_offsets = segments->row_length() == 0;
  if (!shape.has_offsets) shape.longest = (std::min)(segments->row_length(), shape.count);
  return shape.segments != 0 ? shape : SortShape{};
}

/// Compiles what any sort of up to `count` keys needs. A plan changes only at a few sizes, so those stand for all.
inline void prepare_sort(const SortKernels& kernels, std::uint64_t count, bool has_segments) {
  const std::uint32_t most = checked_sort_count(count);
  std::array<Vector<SortKernel>, sort_layout::reach_huge + 1> wanted;
  // Adds the shape's kernels to every reach up to its own or `least`, and returns its own.
  const auto add = [&](const SortShape& shape, std::uint32_t least) {
    std::uint32_t own = sort_layout::reach_near;
    for (const std::uint32_t bits : {8U, 8 * kernels.types().key.bytes - 1, 8 * kernels.types().key.bytes}) {
      const SortPlan plan(kernels, shape, bits, false, false);
      own = (std::max)(own, plan.reach());
      for (std::uint32_t reach = 0; reach <= (std::max)(own, least); ++reach) {
        for (const SortStep& step : plan.route().steps) wanted[reach].push_back(step.kernel);
      }
    }
    return own;
  };
  // A size between two of these may have the kernels of the smaller and the reach of the larger.
  std::uint32_t of_larger = sort_layout::reach_near;
  for (std::uint32_t size = most; size != 0; size -= divide_up(size, 8U)) {
    of_larger = add({size, has_segments ? size : 0U, size, has_segments}, of_larger);
    if (has_segments) add({most, 1, size}, sort_layout::reach_near);
  }
  // Which of these a sort takes depends on its segments too.
  if (has_segments && most != 0 && kernels.tuning().merge_pieces_below != 0) {
    for (const SortKernel kernel : {SortKernel::pieces, SortKernel::large_pieces, SortKernel::merge_pieces}) {
      wanted[sort_layout::reach_near].push_back(kernel);
    }
  }
  for (std::uint32_t reach = 0; reach < wanted.size() && !wanted[reach].empty(); ++reach) {
    kernels.with_reach(reach).prepare(wanted[reach]);
  }
}

}  // namespace scoria::detail
