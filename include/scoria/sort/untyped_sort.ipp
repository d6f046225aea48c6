#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/sort/plan.hpp>
#include <scoria/sort/segment_plan.hpp>
#include <scoria/sort/untyped_sort.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedSort::UntypedSort(const Device& device, SortTypes types,
                                              const std::optional<SortTuning>& tuning)
    : kernels_(std::make_shared<const SortKernels>(
          device, types, tuning ? *tuning : sort_tuning(device, types.key_bytes, types.value_bytes))) {}

SCORIA_DETAIL_INLINE const SortTuning& UntypedSort::tuning() const noexcept { return kernels_->tuning(); }

SCORIA_DETAIL_INLINE void UntypedSort::record(Commands& cmd, SortData data, const SortOptions& options) const {
  record_sort(*kernels_, cmd, std::move(data), options);
}

SCORIA_DETAIL_INLINE std::uint64_t UntypedSort::scratch_bytes(std::uint64_t count, bool argsort) const {
  return SortPlan(*kernels_, checked_sort_count(count), {}, !argsort, argsort).scratch_bytes();
}

SCORIA_DETAIL_INLINE std::vector<std::string> UntypedSort::steps(std::uint64_t count,
                                                                 const SortOptions& options) const {
  return step_names(SortPlan(*kernels_, checked_sort_count(count), options, true, false).steps());
}

SCORIA_DETAIL_INLINE void UntypedSort::record_segments(Commands& cmd, const SortColumns<std::byte>& data,
                                                       const Segments& segments, const SortOptions& options) const {
  record_segmented_sort(*kernels_, cmd, data, segments, options);
}

SCORIA_DETAIL_INLINE std::uint64_t UntypedSort::segment_scratch_bytes(std::uint64_t count,
                                                                      const Segments& segments) const {
  return SegmentPlan(*kernels_, checked_sort_count(count), segments, {}).scratch_bytes();
}

SCORIA_DETAIL_INLINE std::vector<std::string> UntypedSort::segment_steps(std::uint64_t count, const Segments& segments,
                                                                         const SortOptions& options) const {
  return step_names(SegmentPlan(*kernels_, checked_sort_count(count), segments, options).steps());
}

}  // namespace scoria::detail
