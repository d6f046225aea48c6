// The dispatches that sort the segments of a span.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <scoria/algorithm/segments.hpp>
#include <scoria/sort/call.hpp>

namespace scoria::detail {

/// One kernel sorts the shortest segments and lists the rest by size (shaders/sort_segments.comp). Those that exceed a
/// workgroup are sorted in runs and merged.
class SegmentPlan {
 public:
  SegmentPlan(const SortKernels& kernels, std::uint32_t count, const Segments& segments, const SortOptions& options)
      : kernels_(kernels), segments_(segments), segment_count_(checked_sort_count(segments.count_in(count))) {
    const SortTuning& tuning = kernels.tuning();
    const std::uint32_t tile = tuning.local.keys();
    const std::uint32_t longest = segments.row_length() != 0 ? (std::min)(segments.row_length(), count) : count;
    const auto most_longer_than = [&](std::uint32_t length) {
      return longest > length ? (std::min)(segment_count_, count / (length + 1)) : 0;
    };
    const std::uint32_t later_tiles = longest > tile ? count / tile : 0;
    limits_ = {most_longer_than(tuning.short_segment), most_longer_than(tuning.small_local.keys()) + later_tiles,
               most_longer_than(tile) + later_tiles};
    const std::uint32_t rounds = merge_rounds(longest, tile);
    lists_ = layout_.add((merge_jobs + (std::max)(rounds, 1U)) * head_bytes);
    jobs_ = layout_.add(job_offset(small_jobs) + std::uint64_t{limits_[small_jobs]} * 8);
    if (rounds != 0) {
      spare_keys_ = layout_.add(std::uint64_t{count} * kernels.types().key_bytes);
      spare_values_ = layout_.add(std::uint64_t{count} * kernels.types().value_bytes);
    }

    if (BitRange(kernels.types(), options).places() == 0 || longest <= 1 || segment_count_ == 0) return;
    steps_ = {{SortKernel::clear, "clear"}, {SortKernel::segments, "short segments and set-up"}};
    if (limits_[small_jobs] != 0) steps_.push_back({SortKernel::small_local, "small segments", small_jobs});
    if (limits_[large_jobs] != 0) steps_.push_back({SortKernel::local, "large segments", large_jobs});
    for (std::uint32_t round = 0; round < rounds; ++round)
      steps_.push_back({SortKernel::merge, concat("merge ", round), round});
  }

  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return layout_.total(); }
  [[nodiscard]] const std::vector<SortStep>& steps() const noexcept { return steps_; }

  void record(SortCall& call) const {
    if (steps_.empty()) return;
    call.take_scratch(scratch_bytes(), spare_keys_, spare_values_);
    record_steps(call, steps_, [&](const SortStep& step) { dispatch(call, step); });
  }

 private:
  // As in the shader.
  static constexpr std::uint32_t small_jobs = 0;
  static constexpr std::uint32_t large_jobs = 1;
  static constexpr std::uint32_t merge_jobs = 2;
  static constexpr std::uint64_t head_bytes = 16;

  [[nodiscard]] std::uint64_t job_offset(std::uint32_t list) const noexcept {
    return (list == merge_jobs ? 0 : std::uint64_t{limits_[merge_jobs]} * 16) +
           (list == small_jobs ? std::uint64_t{limits_[large_jobs]} * 8 : 0);
  }

  void dispatch(const SortCall& call, const SortStep& step) const {
    constexpr auto all = SortCall::Touches::all;
    if (step.kernel == SortKernel::clear) return call.clear(lists_);
    if (step.kernel == SortKernel::segments) {
      return call.launch(step.kernel,
                         grid_for(kernels_.device(), divide_up(segment_count_, kernels_.tile(step.kernel).threads)),
                         all, reads(segments_.offset_span()), updates(call[lists_]), writes(call[jobs_]), limits_,
                         segment_count_, segments_.row_length());
    }
    const std::uint32_t list = step.kernel == SortKernel::merge ? merge_jobs : step.index;
    const Bytes head = call[lists_].subspan(list * head_bytes, head_bytes);
    const Bytes jobs = call[jobs_].subspan(static_cast<std::size_t>(job_offset(list)));
    if (list != merge_jobs) {
      return call.launch(step.kernel, call.indirect(lists_, list * head_bytes), all, LocalWork::list, limits_[list],
                         reads(head), reads(jobs));
    }
    call.launch(step.kernel, call.indirect(lists_, (merge_jobs + step.index) * head_bytes), all, reads(head),
                reads(jobs), limits_[merge_jobs], kernels_.tuning().local.keys(), step.index);
  }

  const SortKernels& kernels_;
  const Segments& segments_;
  std::uint32_t segment_count_;
  std::array<std::uint32_t, 3> limits_{};  ///< The most jobs of each list.
  std::vector<SortStep> steps_;
  ScratchLayout layout_;
  Part lists_;
  Part jobs_;
  Part spare_keys_;
  Part spare_values_;
};

inline void record_segmented_sort(const SortKernels& kernels, Commands& cmd, const SortColumns<std::byte>& data,
                                  const Segments& segments, const SortOptions& options) {
  SortCall call("SegmentedSort", kernels, cmd, {{data.keys, data.values}, data}, options, segments.offset_span());
  SegmentPlan(kernels, call.count(), segments, options).record(call);
}

}  // namespace scoria::detail
