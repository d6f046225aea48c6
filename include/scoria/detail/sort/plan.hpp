// The route that a sort of some shape takes, and its scratch.
#pragma once

#include <algorithm>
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
};

/// Few keys are sorted in runs within workgroups, which are then merged. More, and long segments, go through passes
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

  void lay_out(bool holds_result_keys) {
    const SortTypes& types = kernels_.types();
    const std::uint64_t count = shape_.count;
    if (holds_result_keys) scratch_.result_keys = scratch_.layout.add(count * types.key.bytes);
    const bool moves = shape_.longest > (shape_.segments != 0 ? tuning().local : tuning().large_local).keys();
    if (moves) {
      scratch_.spare_keys = scratch_.layout.add(count * types.key.bytes);
      scratch_.spare_values = scratch_.layout.add(count * types.value_bytes);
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
    route_.steps = {{SortKernel::check_offsets, "check"}, {SortKernel::segments, "segments"}};
    const bool has_long = shape_.longest > tuning().small_local.keys();
    // The last of the rows may be cut short by a count on the device.
    route_.steps.push_back({SortKernel::small_segments, "short segments"});
    if (has_long) plan_passes();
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
  Vector<SortKernel> wanted;
  std::uint32_t furthest = sort_layout::reach_near;
  const auto add = [&](const SortShape& shape) {
    for (const std::uint32_t bits : {8U, 8 * kernels.types().key.bytes - 1, 8 * kernels.types().key.bytes}) {
      const SortPlan plan(kernels, shape, bits, false, false);
      furthest = (std::max)(furthest, plan.reach());
      for (const SortStep& step : plan.route().steps) wanted.push_back(step.kernel);
    }
  };
  for (std::uint32_t size = most; size != 0; size -= divide_up(size, 8U)) {
    add({size, has_segments ? size : 0U, size, has_segments});
    if (has_segments) add({most, 1, size});
  }
  for (std::uint32_t reach = 0; reach <= furthest; ++reach) kernels.with_reach(reach).prepare(wanted);
}

}  // namespace scoria::detail
