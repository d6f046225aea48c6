// Records the steps of a plan: the grid and the arguments of each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include <scoria/detail/sort/call.hpp>
#include <scoria/detail/sort/plan.hpp>

namespace scoria::detail {

class SortLauncher {
 public:
  /// `call` has taken the plan's scratch.
  SortLauncher(const SortKernels& kernels, const SortPlan& plan, const SortCall& call)
      : kernels_(kernels), shape_(plan.shape()), route_(plan.route()), scratch_(plan.scratch()), call_(call) {}

  void record() const {
    const Commands::Step whole = call_.cmd().step("sort");
    for (const SortStep& step : route_.steps) {
      const Commands::Step named = call_.cmd().step(step.name);
      dispatch(step);
    }
  }

 private:
  using Touches = SortCall::Touches;

  [[nodiscard]] const SortTuning& tuning() const noexcept { return kernels_.tuning(); }
  [[nodiscard]] const SortRooms& rooms() const { return scratch_.rooms.value(); }

  /// Enough that none of a workgroup's 16-bit counters overflows.
  [[nodiscard]] std::uint32_t histogram_groups() const noexcept {
    const std::uint32_t tile = tuning().histogram.keys();
    const std::uint32_t tiles = divide_up(shape_.count, tile);
    return (std::min)(
        tiles, (std::max)(tuning().histogram_groups, divide_up(tiles, 65535 * tuning().histogram_copies / tile)));
  }

  /// The last tile has a workgroup to itself.
  [[nodiscard]] std::uint32_t sweep_groups() const noexcept {
    const std::uint32_t tile = kernels_.tile(route_.mover).keys();
    const std::uint32_t tiles = divide_up(shape_.count, tile);
    const std::uint32_t resident = tuning().pass_groups * (std::max)(tuning().pass.keys() / tile, 1U);
    const std::uint32_t fewest = kernels_.most_tiles() != 0 ? divide_up(tiles, kernels_.most_tiles()) : 0;
    return (std::min)(tiles - 1, (std::max)(resident, fewest)) + 1;
  }

  [[nodiscard]] Groups grid(std::uint64_t groups) const { return grid_for(kernels_.device(), groups); }

  /// The plan, with `jobs` leading to another list if that is given.
  [[nodiscard]] sort_layout::Plan offsets(std::optional<std::uint32_t> jobs = {}) const {
    sort_layout::Plan plan = scratch_.rooms ? rooms().offsets : sort_layout::Plan{};
    plan.jobs = jobs.value_or(plan.jobs);
    plan.passes = route_.passes;
    plan.pass_tile = kernels_.tile(route_.mover).keys();
    const std::uint32_t tiles = route_.passes != 0 ? shape_.count / tuning().partition.keys() : 0;
    plan.batch = std::clamp(tiles / tuning().partition_groups, 1U, tuning().partition_batch);
    return plan;
  }

  [[nodiscard]] std::uint32_t check_groups() const noexcept {
    return SortRooms::check_groups(tuning(), shape_.segments == 0 ? shape_.count
                                             : shape_.has_offsets ? shape_.segments + 1
                                                                  : 1);
  }

  [[nodiscard]] Indirect size_of(std::uint32_t list) const {
    return call_.indirect(scratch_.plan, std::uint64_t{list} * sort_layout::unit_bytes);
  }

  /// Has `launch` give a workgroup to every `batch` entries of a list, which has at most `most`. An indirect dispatch
  /// costs 2 us more than a direct one, which is more than a few idle workgroups do.
  template <class Launch>
  void over_list(std::uint32_t list, std::uint64_t most, std::uint32_t batch, const Launch& launch) const {
    const std::uint32_t groups = sort_layout::batch_groups(static_cast<std::uint32_t>(most), batch, kernels_.taper());
    if (groups <= tuning().partition_groups) return launch(grid(groups));
    launch(size_of(list));
  }

  /// How many segments a pass can have.
  [[nodiscard]] std::uint64_t most_segments(std::uint32_t pass) const noexcept {
    const std::uint64_t roots = shape_.most_longer_than(kernels_.tile(route_.finish).keys());
    const std::uint64_t room = rooms().offsets.segment_room;
    return pass == 0                           ? (std::max<std::uint64_t>)(roots, 1)
           : pass == 1 && shape_.segments == 0 ? sort_layout::radix
                                               : room;
  }

  void dispatch(const SortStep& step) const {
    const Kernel& kernel = kernels_[step.kernel];
    const Bytes plan = call_[scratch_.plan];
    const sort_layout::Plan usual = offsets();
    const std::uint32_t finish_tile = kernels_.tile(route_.finish).keys();
    const std::uint32_t verdicts = shape_.segments == 0 ? check_groups() : 0;
    const auto launch = [&](Touches touches, std::uint32_t row_length, const auto&... arguments) {
      return [=, this, &kernel](const auto& size) { call_.launch(kernel, size, touches, row_length, arguments...); };
    };
    switch (step.kernel) {
      case SortKernel::merge:
        return launch(Touches::all, route_.run,
                      step.index)(grid(divide_up(shape_.count, kernels_.tile(step.kernel).threads)));
      case SortKernel::pieces:
      case SortKernel::large_pieces: {
        sort_layout::Plan posts{};
        posts.segment_room = shape_.segments;
        posts.jobs = route_.direct_segments;
        posts.pass_tile = route_.post_stride;
        return launch(Touches::all, shape_.longest, writes(call_[scratch_.posts]), posts,
                      reads(call_.offsets()))(grid(posts.jobs + divide_up(shape_.count, route_.post_stride)));
      }
      case SortKernel::merge_pieces:
        return launch(Touches::all, 0, reads(call_[scratch_.posts]), route_.post_stride,
                      finish_tile)(grid(divide_up(shape_.count, kernels_.tile(step.kernel).threads)));
      case SortKernel::check_keys:
        return launch(Touches::keys, 0, writes(plan), usual)(Groups{check_groups()});
      case SortKernel::check_offsets:
        return call_.launch_on_offsets(kernel, Groups{check_groups()}, writes(plan), usual);
      case SortKernel::segments:
        return kernel(call_.cmd(), grid(divide_up(shape_.segments, kernels_.tile(step.kernel).threads)), updates(plan),
                      usual, reads(call_.device_count()), reads(call_.offsets()), shape_.count, shape_.segments,
                      shape_.longest, tuning().small_local.keys(), finish_tile, rooms().small_jobs_at,
                      route_.bare_finish ? rooms().bare_jobs_at : 0, check_groups());
      case SortKernel::small_segments:
        return over_list(
            sort_layout::small_list, rooms().small_jobs, 1,
            launch(Touches::all, shape_.longest, reads(plan), offsets(rooms().small_jobs_at), reads(call_.offsets())));
      case SortKernel::split:
      case SortKernel::large_split: {
        const auto split = launch(Touches::keys, 0, updates(plan), usual, step.index, verdicts);
        if (step.index == 0 && shape_.segments == 0) return split(grid(1 + shape_.count / usual.pass_tile / 256));
        return over_list(sort_layout::segment_list(step.index), most_segments(step.index), 1, split);
      }
      case SortKernel::partition:
        return over_list(sort_layout::job_list(step.index), shape_.count / usual.pass_tile + most_segments(step.index),
                         usual.batch, launch(Touches::all, 0, updates(plan), usual, step.index));
      case SortKernel::histogram:
        return launch(Touches::keys, 0, updates(plan), usual, verdicts)(grid(histogram_groups()));
      case SortKernel::sweep:
      case SortKernel::short_sweep: {
        sort_layout::Plan bounded = usual;
        bounded.batch = kernels_.most_tiles();
        return launch(Touches::all, 0, updates(plan), bounded, step.index,
                      route_.bare_finish ? finish_tile : 0)(grid(sweep_groups()));
      }
      case SortKernel::windows: {
        const auto windows = launch(Touches::keys, 0, updates(plan), usual, finish_tile, rooms().oversize_jobs_at);
        if (route_.passes == 0) return windows(Groups{sort_layout::radix});
        return over_list(sort_layout::segment_list(route_.passes), most_segments(route_.passes - 1), 1, windows);
      }
      case SortKernel::bare_finish:
      case SortKernel::large_bare_finish:
        return launch(Touches::all, 0, reads(plan),
                      shape_.segments == 0 ? usual : offsets(rooms().bare_jobs_at))(size_of(sort_layout::bare_list));
      case SortKernel::small_rows:
      case SortKernel::rows:
      case SortKernel::large_rows:
        return launch(Touches::all, shape_.longest, BufferAccess{}, usual, BufferAccess{})(
            grid(divide_up(shape_.segments, kernels_.tile(step.kernel).keys() / shape_.longest)));
      case SortKernel::finish:
      case SortKernel::large_finish:
        return over_list(
            sort_layout::job_list(route_.passes),
            shape_.segments == 0 && route_.passes == 1 ? 3 * (shape_.count / finish_tile + 1) : rooms().finish_jobs,
            usual.batch, launch(Touches::all, 0, reads(plan), usual, BufferAccess{}));
      case SortKernel::oversize:
        return over_list(sort_layout::oversize_list, shape_.count / finish_tile, 1,
                         launch(Touches::all, finish_tile, reads(plan), offsets(rooms().oversize_jobs_at)));
      default:
        return launch(Touches::all, route_.run, BufferAccess{}, usual,
                      BufferAccess{})(grid(divide_up(shape_.count, route_.run)));
    }
  }

  const SortKernels& kernels_;
  const SortShape& shape_;
  const SortRoute& route_;
  const SortScratch& scratch_;
  const SortCall& call_;
};

/// The kernels are compiled first, so that a failure there leaves nothing recorded.
inline void record_sort(const SortKernels& all, Commands& cmd, SortData data, const Segments* segments,
                        const SortOptions& options) {
  SortCall call(all, cmd, std::move(data), segments, options);
  const SortPlan plan(all, sort_shape(call.count(), segments), call.bits().size(), call.in_place(), call.is_argsort());
  if (plan.route().steps.empty()) return;
  plan.check_reach();
  call.take_scratch(plan.scratch());
  const SortKernels& kernels = all.with_reach(plan.reach());
  kernels.prepare(plan.kernels());
  SortLauncher(kernels, plan, call).record();
}

}  // namespace scoria::detail
