// The dispatches that sort one span.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include <scoria/sort/call.hpp>

namespace scoria::detail {

/// Few keys are sorted in runs within workgroups, which are then merged. More go through radix passes, of which the
/// host only provides enough: which of them run, and over what, is decided on the device (shaders/sort_plan.comp).
class SortPlan {
 public:
  /// With `holds_result_keys` the sorted keys go to the scratch too.
  SortPlan(const SortKernels& kernels, std::uint32_t count, const SortOptions& options, bool in_place,
           bool holds_result_keys)
      : kernels_(kernels), count_(count) {
    const std::uint32_t places = BitRange(kernels.types(), options).places();
    lay_out(holds_result_keys);
    if (count == 0 || (in_place && (count == 1 || places == 0))) return;
    if (by_merging()) {
      plan_merges();
    } else {
      plan_passes(places, in_place);
    }
  }

  /// It depends on the count alone and never falls as that rises.
  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return layout_.total(); }
  [[nodiscard]] const std::vector<SortStep>& steps() const noexcept { return steps_; }

  void record(SortCall& call) const {
    if (steps_.empty()) return;
    call.take_scratch(scratch_bytes(), spare_keys_, spare_values_, result_keys_);
    record_steps(call, steps_, [&](const SortStep& step) { dispatch(call, step); });
  }

 private:
  using Touches = SortCall::Touches;

  // As in shaders/plan.glsl.
  static constexpr std::uint64_t digit_words_bytes = std::uint64_t{256} * 4;
  static constexpr std::uint64_t jobs_head_bytes = 16;
  static constexpr std::uint64_t plan_head_bytes = 64;
  static constexpr std::uint64_t pass_bytes = 52;
  static constexpr std::uint64_t tally_head_bytes = 64;
  static constexpr std::uint32_t band = 16;
  static constexpr std::uint64_t band_rows = band + 2;
  static constexpr std::uint32_t most_passes = 4 + 9;

  [[nodiscard]] const SortTuning& tuning() const noexcept { return kernels_.tuning(); }
  [[nodiscard]] bool portable() const noexcept { return tuning().path == SortPath::portable; }
  [[nodiscard]] bool by_merging() const noexcept {
    return count_ <= (std::max)(tuning().merge_up_to, tuning().large_local.keys());
  }
  [[nodiscard]] SortKernel pass_kernel() const noexcept {
    return count_ < tuning().short_pass_below && !portable() ? SortKernel::short_pass : SortKernel::pass;
  }
  /// Each pass then has two kernels, of which the plan lets one run.
  [[nodiscard]] bool mirrors_floats() const noexcept {
    return kernels_.types().kind == SortTypes::Kind::floating && tuning().path == SortPath::atomic_sweep &&
           pass_kernel() == SortKernel::pass;
  }
  [[nodiscard]] std::uint32_t pass_tile() const noexcept { return kernels_.tile(pass_kernel()).keys(); }
  [[nodiscard]] std::uint32_t pass_groups() const noexcept {
    const std::uint32_t tiles = divide_up(count_, pass_tile());
    if (portable()) return tiles;
    const std::uint32_t resident = tuning().pass_groups * (std::max)(tuning().pass.keys() / pass_tile(), 1U);
    const std::uint32_t fewest = tuning().most_tiles != 0 ? divide_up(tiles, tuning().most_tiles) : 0;
    // The last tile has a workgroup to itself.
    return (std::min)(tiles - 1, (std::max)(resident, fewest)) + 1;
  }
  /// Two top passes leave 65,536 buckets.
  [[nodiscard]] SortKernel finish_kernel() const noexcept {
    return count_ / 65536 <= tuning().local.keys() / 2 ? SortKernel::finish : SortKernel::large_finish;
  }
  [[nodiscard]] std::uint32_t finish_tile() const noexcept { return kernels_.tile(finish_kernel()).keys(); }
  /// A window is at least a quarter of a tile.
  [[nodiscard]] std::uint32_t most_windows() const noexcept { return divide_up(count_, tuning().local.keys() / 4); }

  void lay_out(bool holds_result_keys) {
    const SortTypes& types = kernels_.types();
    if (holds_result_keys) result_keys_ = layout_.add(std::uint64_t{count_} * types.key_bytes);
    if (count_ <= tuning().large_local.keys()) return;
    spare_keys_ = layout_.add(std::uint64_t{count_} * types.key_bytes);
    spare_values_ = layout_.add(std::uint64_t{count_} * types.value_bytes);
    if (by_merging()) return;
    const std::uint32_t tiles =
        (std::max)(divide_up(count_, tuning().pass.keys()),
                   divide_up((std::min)(count_, tuning().short_pass_below), tuning().short_pass.keys()));
    table_ = layout_.add(divide_up(tiles, band) * band_rows * digit_words_bytes);
    tally_ = layout_.add(tally_head_bytes + types.key_bytes * digit_words_bytes);
    plan_ = layout_.add(plan_head_bytes + most_passes * pass_bytes);
    if (count_ >= tuning().finish_from) windows_ = layout_.add((std::uint64_t{most_windows()} * 2 + 1) * 4);
  }

  /// The fewest rounds, and for those the shortest runs, which spread over the most workgroups.
  void plan_merges() {
    const std::uint32_t rounds = merge_rounds(count_, tuning().large_local.keys());
    run_ = std::bit_ceil(count_);
    for (std::uint32_t round = 0; round < rounds; ++round) run_ /= merge_ways;
    steps_.push_back({run_ <= tuning().small_local.keys() ? SortKernel::small_local
                      : run_ <= tuning().local.keys()     ? SortKernel::local
                                                          : SortKernel::large_local,
                      "local sort"});
    for (std::uint32_t round = 0; round < rounds; ++round)
      steps_.push_back({SortKernel::merge, concat("merge ", round), round});
  }

  void plan_passes(std::uint32_t places, bool in_place) {
    // The top byte of a 32-bit float is mostly exponent and takes few values, so two top passes leave large buckets.
    const bool spread = kernels_.types().kind != SortTypes::Kind::floating || kernels_.types().key_bytes == 8;
    if (count_ >= tuning().finish_from && places >= 4 && spread) top_passes_ = (std::min)(places - 2, 4U);
    // One more pass copies the data home if all the places would leave it in the spare buffer.
    // An odd number does so from the result, where a sort in place starts and where top passes end otherwise.
    const bool may_copy = places % 2 == 1 ? in_place || top_passes_ != 0 : top_passes_ > 2 || places == 0;
    all_passes_ = top_passes_ + places + (may_copy ? 1 : 0);
    steps_ = {
        {SortKernel::clear, "clear"}, {SortKernel::histogram, "histogram"}, {SortKernel::plan, "prefix and set-up"}};
    for (std::uint32_t pass = 0; pass < top_passes_; ++pass) add_pass(concat("top pass ", pass), pass);
    if (top_passes_ != 0) {
      steps_.push_back({SortKernel::windows, "windows"});
      add_finish();
    }
    for (std::uint32_t pass = top_passes_; pass < all_passes_; ++pass)
      add_pass(concat("pass ", pass - top_passes_), pass);
  }

  void add_finish() {
    const auto add = [&](SortKernel kernel, const char* name, LocalWork work) {
      steps_.push_back({kernel, name, static_cast<std::uint32_t>(work)});
    };
    const bool large = finish_kernel() == SortKernel::large_finish;
    add(finish_kernel(), "finish", LocalWork::windows);
    add(large ? SortKernel::large_local : SortKernel::local, "crowded windows", LocalWork::crowded);
    if (finish_tile() < tuning().large_local.keys())
      add(SortKernel::large_local, "oversize windows", LocalWork::oversize);
  }

  void add_pass(const std::string& name, std::uint32_t index) {
    if (portable()) {
      steps_.push_back({SortKernel::count, name + " count", index});
      steps_.push_back({SortKernel::scan, name + " scan", index});
    }
    if (mirrors_floats()) steps_.push_back({SortKernel::mirroring_pass, name + " as integers", index});
    steps_.push_back({pass_kernel(), name, index});
  }

  /// Enough that none of a workgroup's 16-bit counters overflows.
  [[nodiscard]] std::uint32_t histogram_groups() const noexcept {
    const std::uint32_t tile = tuning().histogram.keys();
    const std::uint32_t tiles = divide_up(count_, tile);
    return (std::min)(
        tiles, (std::max)(tuning().histogram_groups, divide_up(tiles, 65535 * tuning().histogram_copies / tile)));
  }

  [[nodiscard]] Groups grid(std::uint64_t groups) const { return grid_for(kernels_.device(), groups); }

  template <class... Arguments>
  void launch_over_tiles(const SortCall& call, const SortStep& step, Touches touches,
                         const Arguments&... arguments) const {
    if (portable()) {
      call.launch(step.kernel, call.indirect(plan_, plan_head_bytes + step.index * pass_bytes), touches, arguments...);
    } else {
      call.launch(step.kernel, grid(pass_groups()), touches, arguments...);
    }
  }

  /// The step's index is its LocalWork. The first of the plan's lists has all the windows, and its step fills the
  /// others.
  void launch_over_windows(const SortCall& call, const SortStep& step) const {
    const std::uint32_t list = step.index - static_cast<std::uint32_t>(LocalWork::windows);
    const auto use = [&](Part part) { return list == 0 ? updates(call[part]) : reads(call[part]); };
    call.launch(step.kernel, call.indirect(plan_, list * jobs_head_bytes), Touches::all, step.index, most_windows(),
                use(plan_), use(windows_));
  }

  void dispatch(const SortCall& call, const SortStep& step) const {
    const Bytes plan = call[plan_];
    const Bytes tally = call[tally_];
    const Bytes table = call[table_];
    const Bytes windows = call[windows_];
    const BufferAccess none;
    // Some drivers load from a uniform address even in a branch that is not taken, so an unused one must be valid.
    const VkDeviceAddress unused = call.any_address();
    switch (step.kernel) {
      case SortKernel::clear:
        return call.clear(tally_);
      case SortKernel::histogram:
        return call.launch(step.kernel, grid(histogram_groups()), Touches::source_keys, updates(tally),
                           portable() ? none : writes(table), pass_tile());
      case SortKernel::plan:
        return call.launch(step.kernel, Groups{1}, Touches::nothing, writes(plan), updates(tally), pass_tile(),
                           finish_tile(), top_passes_, all_passes_, mirrors_floats() ? VK_TRUE : VK_FALSE);
      case SortKernel::count:
        return launch_over_tiles(call, step, Touches::any_keys, reads(plan), writes(table), step.index);
      case SortKernel::scan:
        return kernels_[step.kernel](call.cmd(), Groups{256}, reads(plan), updates(table), step.index);
      case SortKernel::pass:
      case SortKernel::mirroring_pass:
      case SortKernel::short_pass:
        return launch_over_tiles(call, step, Touches::all, reads(plan), updates(tally), updates(table), step.index);
      case SortKernel::windows:
        return call.launch(step.kernel, grid(divide_up(most_windows(), SortKernels::plain_threads)), Touches::any_keys,
                           updates(plan), writes(windows), finish_tile(), tuning().large_local.keys(), top_passes_,
                           all_passes_);
      case SortKernel::merge:
        return call.launch(step.kernel, grid(divide_up(count_, kernels_.tile(step.kernel).threads)), Touches::all,
                           unused, unused, 0U, run_, step.index);
      default:
        if (by_merging())
          return call.launch(step.kernel, grid(divide_up(count_, run_)), Touches::all, LocalWork::runs, run_, unused,
                             unused);
        return launch_over_windows(call, step);
    }
  }

  const SortKernels& kernels_;
  std::uint32_t count_;
  std::uint32_t run_ = 0;
  std::uint32_t top_passes_ = 0;
  std::uint32_t all_passes_ = 0;
  std::vector<SortStep> steps_;
  ScratchLayout layout_;
  Part result_keys_;
  Part spare_keys_;
  Part spare_values_;
  Part table_;
  Part tally_;
  Part plan_;
  Part windows_;
};

inline void record_sort(const SortKernels& kernels, Commands& cmd, SortData data, const SortOptions& options) {
  SortCall call("RadixSort", kernels, cmd, std::move(data), options);
  SortPlan(kernels, call.count(), options, call.in_place(), call.is_argsort()).record(call);
}

}  // namespace scoria::detail
