#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/sort/launcher.hpp>
#include <scoria/detail/sort/untyped_sort.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedSort::UntypedSort(const Device& device, SortTypes types,
                                              const std::optional<SortTuning>& tuning)
    : kernels_(new_shared<const SortKernels>(
          device, types, tuning ? *tuning : sort_tuning(device, types.key.bytes, types.value_bytes))) {}

SCORIA_DETAIL_INLINE const SortTuning& UntypedSort::tuning() const noexcept { return kernels_->tuning(); }

SCORIA_DETAIL_INLINE void UntypedSort::record(Commands& cmd, SortData data, const Segments* segments,
                                              const SortOptions& options) const {
  record_sort(*kernels_, cmd, std::move(data), segments, options);
}

SCORIA_DETAIL_INLINE std::uint64_t UntypedSort::scratch_bytes(std::uint64_t count, const Segments* segments,
                                                              bool argsort) const {
  return SortPlan(*kernels_, sort_shape(count, segments), 0, true, argsort).scratch_bytes();
}

SCORIA_DETAIL_INLINE std::vector<std::string> UntypedSort::steps(std::uint64_t count, const Segments* segments,
                                                                 const SortOptions& options) const {
  const BitRange bits(kernels_->types(), options);
  return SortPlan(*kernels_, sort_shape(count, segments), bits.size(), true, false).step_names();
}

SCORIA_DETAIL_INLINE void UntypedSort::prepare(std::uint64_t most_keys, bool has_segments) const {
  prepare_sort(*kernels_, most_keys, has_segments);
}

SCORIA_DETAIL_INLINE void UntypedSort::prepare_one(std::uint64_t count, const Segments* segments) const {
  const SortPlan plan(*kernels_, sort_shape(count, segments), 8 * kernels_->types().key.bytes, true, false);
  kernels_->with_reach(plan.reach()).prepare(plan.kernels());
}

}  // namespace scoria::detail
