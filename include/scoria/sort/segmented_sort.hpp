#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/sort/segment_plan.hpp>

namespace scoria {

/// Sorts each segment of a span on its own, in place, with RadixSort's order, options and limits. Elements outside
/// all segments are left alone, and a count on the device cuts the segments short.
template <SortKey Key, SortValue Value = void>
class SegmentedSort {
  static constexpr bool has_values = !std::is_void_v<Value>;

 public:
  explicit SegmentedSort(const Device& device, const std::optional<SortTuning>& tuning = {})
      : kernels_(detail::make_sort_kernels(device, detail::sort_types<Key, Value>(), tuning)) {}

  // Copies only, so that no sort is ever empty.
  SegmentedSort(const SegmentedSort&) = default;
  SegmentedSort& operator=(const SegmentedSort&) = default;

  void operator()(Commands& cmd, const Span<Key>& keys, const Segments& segments, const SortOptions& options = {}) const
      requires(!has_values) {
    detail::record_segmented_sort(*kernels_, cmd, {detail::bytes_of(keys)}, segments, options);
  }

  void operator()(Commands& cmd, const Span<Key>& keys, const Span<detail::ValueOrNone<Value>>& values,
                  const Segments& segments, const SortOptions& options = {}) const requires has_values {
    detail::record_segmented_sort(*kernels_, cmd, {detail::bytes_of(keys), detail::bytes_of(values)}, segments,
                                  options);
  }

  /// The scratch for these segments of a span of `count` keys. Only the number of offsets matters, not their values.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count, const Segments& segments) const {
    return detail::SegmentPlan(*kernels_, detail::checked_sort_count(count), segments, {}).scratch_bytes();
  }

  /// The names of the steps that such a sort records.
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const Segments& segments,
                                               const SortOptions& options = {}) const {
    return detail::step_names(
        detail::SegmentPlan(*kernels_, detail::checked_sort_count(count), segments, options).steps());
  }

  [[nodiscard]] const SortTuning& tuning() const noexcept { return kernels_->tuning(); }

 private:
  std::shared_ptr<const detail::SortKernels> kernels_;
};

}  // namespace scoria
