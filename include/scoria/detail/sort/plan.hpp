// The dispatches of one sort.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <scoria/detail/sort/call.hpp>
#include <scoria/detail/sort/rooms.hpp>

namespace scoria::detail {

/// One dispatch. `index` tells those of one kernel apart.
struct SortStep {
  SortKernel kernel;
  std::string name;
  std::uint32_t index = 0;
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
    } else if (shape.count <=
               (std::max)(tuning().merge_up_to / (bits <= 16 && may_sweep() ? 2 : 1), tuning().large_local.keys())) {
      plan_merges();
    } else if (may_sweep() && (bits <= 16 || shape.count <= tuning().sweep_up_to)) {
      plan_sweeps(in_place);
    } else {
      steps_.push_back({SortKernel::check_keys, "check"});
      plan_passes();
    }
  }

  /// It depends on the shape alone and never falls as that grows.
  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return layout_.total(); }

  [[nodiscard]] std::vector<std::string> step_names() const {
    std::vector<std::string> names;
    for (const SortStep& step : steps_) names.push_back(step.name);
    return names;
  }

  [[nodiscard]] std::vector<SortKernel> kernels() const {
    std::vector<SortKernel> used;
    for (const SortStep& step : steps_) used.push_back(step.kernel);
    return used;
  }

  /// The kernels are compiled first, so that a failure there leaves nothing recorded.
  void record(SortCall& call) const {
    if (steps_.empty()) return;
    call.take_scratch(scratch_bytes(), spare_keys_, spare_values_, result_keys_);
    kernels_.prepare(kernels());
    const Commands::Step whole = call.cmd().step("sort");
    for (const SortStep& step : steps_) {
      const Commands::Step named = call.cmd().step(step.name);
      if (&step == &steps_.front()) call.declare_whole_words();
      dispatch(call, step);
      if (&step == &steps_.back()) call.declare_whole_words();
    }
  }

 private:
  using Touches = SortCall::Touches;

  /// As in shaders/merge.glsl.
  static constexpr std::uint32_t merge_ways = 8;

  [[nodiscard]] const SortTuning& tuning() const noexcept { return kernels_.tuning(); }

  [[nodiscard]] bool may_sweep() const noexcept {
    const SortTypes& types = kernels_.types();
    return shape_.segments == 0 && tuning().path != SortPath::portable && types.key_bytes <= 4 &&
           types.value_bytes <= 4;
  }

  void lay_out(bool holds_result_keys) {
    const SortTypes& types = kernels_.types();
    const std::uint64_t count = shape_.count;
    if (holds_result_keys) result_keys_ = layout_.add(count * types.key_bytes);
    const bool moves = shape_.longest > (shape_.segments != 0 ? tuning().local : tuning().large_local).keys();
    if (moves) {
      spare_keys_ = layout_.add(count * types.key_bytes);
      spare_values_ = layout_.add(count * types.value_bytes);
    }
    if (moves || shape_.segments != 0) plan_ = layout_.add(rooms_.emplace(tuning(), shape_, may_sweep()).bytes());
  }

  /// The fewest rounds, and for those the shortest runs, which spread over the most workgroups.
  void plan_merges() {
    std::uint32_t rounds = 0;
    for (run_ = std::bit_ceil(shape_.count); run_ > tuning().large_local.keys(); run_ /= merge_ways) ++rounds;
    steps_.push_back({run_ <= tuning().small_local.keys() ? SortKernel::small_runs
                      : run_ <= tuning().local.keys()     ? SortKernel::runs
                                                          : SortKernel::large_runs,
                      "local sort"});
    for (std::uint32_t round = 0; round < rounds; ++round)
      steps_.push_back({SortKernel::merge, concat("merge ", round), round});
  }

  void plan_segments() {
    if (!shape_.has_offsets && shape_.longest <= tuning().large_local.keys()) {
      steps_ = {{shape_.longest <= tuning().small_local.keys() ? SortKernel::small_rows
                 : shape_.longest <= tuning().local.keys()     ? SortKernel::rows
                                                               : SortKernel::large_rows,
                 "rows"}};
      return;
    }
    steps_ = {{SortKernel::check_offsets, "check"}, {SortKernel::segments, "segments"}};
    const bool has_long = shape_.longest > tuning().small_local.keys();
    // The last of the rows may be cut short by a count on the device.
    steps_.push_back({SortKernel::small_segments, "short segments"});
    if (has_long) plan_passes();
  }

  /// Chooses the kernel of shaders/sort_bare.comp, if these keys are for that and it fits the device.
  void choose_bare_finish(bool large) {
    const SortTypes& types = kernels_.types();
    const SortKernel kernel = large ? SortKernel::large_bare_finish : SortKernel::bare_finish;
    if (types.value_bytes == 0 && types.kind != SortTypes::Kind::floating && types.key_bytes <= 4 &&
        bits_ == 8 * types.key_bytes && kernels_.can_finish_bare(kernel)) {
      bare_finish_ = kernel;
    }
  }

  void plan_passes() {
    passes_ = SortReach{tuning().large_local.keys()}.passes(shape_.longest);
    const bool large = passes_ < SortReach{tuning().local.keys()}.passes(shape_.longest);
    finish_ = large ? SortKernel::large_finish : SortKernel::finish;
    if (shape_.has_offsets && shape_.count >= tuning().finish_from / 8) choose_bare_finish(large);
    if (bare_finish_) steps_.push_back({*bare_finish_, "medium segments"});
    for (std::uint32_t pass = 0; pass < passes_; ++pass) {
      steps_.push_back({large ? SortKernel::large_split : SortKernel::split, concat("split ", pass), pass});
      steps_.push_back({SortKernel::partition, concat("pass ", pass), pass});
    }
    if (passes_ != 0) steps_.push_back({SortKernel::windows, "windows"});
    steps_.push_back({finish_, "finish"});
    if (passes_ != 0) steps_.push_back({SortKernel::oversize, "oversize buckets"});
  }

  void plan_sweeps(bool in_place) {
    mover_ = shape_.count < tuning().short_pass_below ? SortKernel::short_sweep : SortKernel::sweep;
    // Two sweeps leave 65,536 buckets. A float's top digit is mostly exponent, and takes too few values for that.
    if (bits_ == 32 && shape_.count >= tuning().finish_from)
      choose_bare_finish(shape_.count / 65536 > tuning().local.keys() / 2);
    finish_ = bare_finish_.value_or(finish_);
    // After an odd number of sweeps in place, another brings the keys home.
    const std::uint32_t places = (std::max)(divide_up(bits_, 8U), 1U);
    const std::uint32_t sweeps = places + (in_place ? places % 2 : 0) + (bare_finish_ ? 2 : 0);
    steps_ = {{SortKernel::check_keys, "check"}, {SortKernel::histogram, "histogram"}};
    for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) {
      if (sweep == 2 && bare_finish_)
        steps_.insert(steps_.end(), {{SortKernel::windows, "windows"}, {finish_, "finish"}});
      steps_.push_back({mover_, concat("pass ", sweep), sweep});
    }
  }

  /// Enough that none of a workgroup's 16-bit counters overflows.
  [[nodiscard]] std::uint32_t histogram_groups() const noexcept {
    const std::uint32_t tile = tuning().histogram.keys();
    const std::uint32_t tiles = divide_up(shape_.count, tile);
    return (std::min)(
        tiles, (std::max)(tuning().histogram_groups, divide_up(tiles, 65535 * tuning().histogram_copies / tile)));
  }

  /// The last tile has a workgroup to itself.
  [[nodiscard]] std::uint32_t sweep_groups() const noexcept {
    const std::uint32_t tile = kernels_.tile(mover_).keys();
    const std::uint32_t tiles = divide_up(shape_.count, tile);
    const std::uint32_t resident = tuning().pass_groups * (std::max)(tuning().pass.keys() / tile, 1U);
    const std::uint32_t fewest = tuning().most_tiles != 0 ? divide_up(tiles, tuning().most_tiles) : 0;
    return (std::min)(tiles - 1, (std::max)(resident, fewest)) + 1;
  }

  [[nodiscard]] Groups grid(std::uint64_t groups) const { return grid_for(kernels_.device(), groups); }

  /// The plan, with `jobs` leading to another list if that is given.
  [[nodiscard]] PlanOffsets offsets(std::optional<std::uint32_t> jobs = {}) const {
    PlanOffsets plan = rooms_ ? rooms_->offsets : PlanOffsets{};
    plan.jobs = jobs.value_or(plan.jobs);
    plan.passes = passes_;
    plan.pass_tile = kernels_.tile(mover_).keys();
    plan.batch =
        std::clamp(shape_.count / tuning().partition.keys() / tuning().partition_groups, 1U, tuning().partition_batch);
    return plan;
  }

  [[nodiscard]] std::uint32_t check_groups() const noexcept {
    return SortRooms::check_groups(tuning(), shape_.segments == 0 ? shape_.count
                                             : shape_.has_offsets ? shape_.segments + 1
                                                                  : 1);
  }

  /// Has `launch` give a workgroup to every `batch` entries of a list, which has at most `most`. An indirect dispatch
  /// costs 2 us more than a direct one, which is more than a few idle workgroups do.
  template <class Launch>
  void over_list(const SortCall& call, std::uint32_t list, std::uint64_t most, std::uint32_t batch,
                 const Launch& launch) const {
    const std::uint64_t groups = divide_up<std::uint64_t>(most, batch);
    if (groups <= tuning().partition_groups) return launch(grid(groups));
    launch(call.indirect(plan_, list * SortRooms::head_bytes));
  }

  /// How many segments a pass can have.
  [[nodiscard]] std::uint64_t most_segments(std::uint32_t pass) const noexcept {
    const std::uint64_t roots = shape_.most_longer_than(kernels_.tile(finish_).keys());
    const std::uint64_t room = rooms_->offsets.segment_room;
    return pass == 0 ? (std::max<std::uint64_t>)(roots, 1) : pass == 1 && shape_.segments == 0 ? 256 : room;
  }

  void dispatch(const SortCall& call, const SortStep& step) const {
    const Bytes plan = call[plan_];
    const PlanOffsets usual = offsets();
    const std::uint32_t finish_tile = kernels_.tile(finish_).keys();
    const std::uint32_t verdicts = shape_.segments == 0 ? check_groups() : 0;
    const auto launch = [&](Touches touches, std::uint32_t row_length, const auto&... arguments) {
      return [=, &call, &step](const auto& size) { call.launch(step.kernel, size, touches, row_length, arguments...); };
    };
    switch (step.kernel) {
      case SortKernel::merge:
        return launch(Touches::all, run_,
                      step.index)(grid(divide_up(shape_.count, kernels_.tile(step.kernel).threads)));
      case SortKernel::check_keys:
        return launch(Touches::keys, 0, writes(plan), usual)(Groups{check_groups()});
      case SortKernel::check_offsets:
        return call.launch_on_offsets(step.kernel, Groups{check_groups()}, writes(plan), usual);
      case SortKernel::segments:
        return kernels_[step.kernel](call.cmd(), grid(divide_up(shape_.segments, kernels_.tile(step.kernel).threads)),
                                     updates(plan), usual, reads(call.device_count()), reads(call.offsets()),
                                     shape_.count, shape_.segments, shape_.longest, tuning().small_local.keys(),
                                     finish_tile, rooms_->small_jobs_at, bare_finish_ ? rooms_->bare_jobs_at : 0,
                                     check_groups());
      case SortKernel::small_segments:
        return over_list(
            call, SortRooms::small_list, rooms_->small_jobs, 1,
            launch(Touches::all, shape_.longest, reads(plan), offsets(rooms_->small_jobs_at), reads(call.offsets())));
      case SortKernel::split:
      case SortKernel::large_split: {
        const auto split = launch(Touches::keys, 0, updates(plan), usual, step.index, verdicts);
        if (step.index == 0 && shape_.segments == 0) return split(grid(1 + shape_.count / usual.pass_tile / 256));
        return over_list(call, SortRooms::segment_list(step.index), most_segments(step.index), 1, split);
      }
      case SortKernel::partition:
        return over_list(call, SortRooms::job_list(step.index),
                         shape_.count / usual.pass_tile + most_segments(step.index), usual.batch,
                         launch(Touches::all, 0, updates(plan), usual, step.index));
      case SortKernel::histogram:
        return launch(Touches::keys, 0, updates(plan), usual, verdicts)(grid(histogram_groups()));
      case SortKernel::sweep:
      case SortKernel::short_sweep: {
        PlanOffsets bounded = usual;
        bounded.batch = tuning().most_tiles;
        return launch(Touches::all, 0, updates(plan), bounded, step.index,
                      bare_finish_ ? finish_tile : 0)(grid(sweep_groups()));
      }
      case SortKernel::windows: {
        const auto windows = launch(Touches::keys, 0, updates(plan), usual, finish_tile, rooms_->oversize_jobs_at);
        if (passes_ == 0) return windows(Groups{256});
        return over_list(call, SortRooms::segment_list(passes_), most_segments(passes_ - 1), 1, windows);
      }
      case SortKernel::bare_finish:
      case SortKernel::large_bare_finish:
        return launch(Touches::all, 0, reads(plan), shape_.segments == 0 ? usual : offsets(rooms_->bare_jobs_at))(
            call.indirect(plan_, SortRooms::bare_list * SortRooms::head_bytes));
      case SortKernel::small_rows:
      case SortKernel::rows:
      case SortKernel::large_rows:
        return launch(Touches::all, shape_.longest, BufferAccess{}, usual, BufferAccess{})(
            grid(divide_up(shape_.segments, kernels_.tile(step.kernel).keys() / shape_.longest)));
      case SortKernel::finish:
      case SortKernel::large_finish:
        return over_list(
            call, SortRooms::job_list(passes_),
            shape_.segments == 0 && passes_ == 1 ? 3 * (shape_.count / finish_tile + 1) : rooms_->finish_jobs,
            usual.batch, launch(Touches::all, 0, reads(plan), usual, BufferAccess{}));
      case SortKernel::oversize:
        return over_list(call, SortRooms::oversize_list, shape_.count / finish_tile, 1,
                         launch(Touches::all, finish_tile, reads(plan), offsets(rooms_->oversize_jobs_at)));
      default:
        return launch(Touches::all, run_, BufferAccess{}, usual, BufferAccess{})(grid(divide_up(shape_.count, run_)));
    }
  }

  const SortKernels& kernels_;
  SortShape shape_;
  std::uint32_t bits_;
  std::uint32_t run_ = 0;
  std::uint32_t passes_ = 0;
  std::optional<SortKernel> bare_finish_;
  SortKernel mover_ = SortKernel::partition;
  SortKernel finish_ = SortKernel::finish;
  std::vector<SortStep> steps_;
  std::optional<SortRooms> rooms_;
  ScratchLayout layout_;
  Part result_keys_;
  Part spare_keys_;
  Part spare_values_;
  Part plan_;
};

/// Without `segments`, of the whole span.
[[nodiscard]] inline SortShape sort_shape(std::uint64_t count, const Segments* segments) {
  SortShape shape{checked_sort_count(count)};
  if (segments == nullptr) return shape;
  shape.segments = checked_sort_count(segments->count_in(shape.count));
  shape.has_offsets = segments->row_length() == 0;
  if (!shape.has_offsets) shape.longest = (std::min)(segments->row_length(), shape.count);
  return shape.segments != 0 ? shape : SortShape{};
}

inline void record_sort(const SortKernels& all, Commands& cmd, SortData data, const Segments* segments,
                        const SortOptions& options) {
  const SortKernels& kernels = all.for_count(data.source.keys.size() / all.types().key_bytes);
  SortCall call(kernels, cmd, std::move(data), segments, options);
  SortPlan(kernels, sort_shape(call.count(), segments), call.bits().size(), call.in_place(), call.is_argsort())
      .record(call);
}

/// Compiles what any sort of up to `count` keys needs. A plan changes only at a few sizes, so those stand for all.
inline void prepare_sort(const SortKernels& kernels, std::uint64_t count, bool has_segments) {
  const std::uint32_t most = checked_sort_count(count);
  std::vector<SortKernel> wanted;
  const auto add = [&](const SortShape& shape) {
    for (const std::uint32_t bits : {8U, 8 * kernels.types().key_bytes - 1, 8 * kernels.types().key_bytes}) {
      const std::vector<SortKernel> used = SortPlan(kernels, shape, bits, false, false).kernels();
      wanted.insert(wanted.end(), used.begin(), used.end());
    }
  };
  for (std::uint32_t size = most; size != 0; size -= divide_up(size, 8U)) {
    add({size, has_segments ? 1U : 0U, size, has_segments});
    if (has_segments) add({most, 1, size});
  }
  kernels.prepare(wanted);
  kernels.for_count(most).prepare(std::move(wanted));
}

}  // namespace scoria::detail
