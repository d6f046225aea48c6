#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/sort/untyped_sort.hpp>

namespace scoria {

/// Sorts each segment of a span on its own, in place, with RadixSort's order, options and limits. Elements outside
/// all segments are left alone, and a count on the device cuts the segments short.
template <SortKey Key, SortValue Value = void>
class SegmentedSort {
  static constexpr bool has_values = !std::is_void_v<Value>;

 public:
  explicit SegmentedSort(const Device& device, const std::optional<SortTuning>& tuning = {})
      : sort_(device, detail::sort_types<Key, Value>(), tuning) {}

  void operator()(Commands& cmd, const Span<Key>& keys, const Segments& segments, const SortOptions& options = {}) const
      requires(!has_values) {
    sort_.record_segments(cmd, {detail::bytes_of(keys)}, segments, options);
  }

  void operator()(Commands& cmd, const Span<Key>& keys, const Span<detail::ValueOrNone<Value>>& values,
                  const Segments& segments, const SortOptions& options = {}) const requires has_values {
    sort_.record_segments(cmd, {detail::bytes_of(keys), detail::bytes_of(values)}, segments, options);
  }

  /// The scratch for these segments of a span of `count` keys. Only the number of offsets matters, not their values.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count, const Segments& segments) const {
    return sort_.segment_scratch_bytes(count, segments);
  }

  /// The names of the steps that such a sort records.
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const Segments& segments,
                                               const SortOptions& options = {}) const {
    return sort_.segment_steps(count, segments, options);
  }

  [[nodiscard]] const SortTuning& tuning() const noexcept { return sort_.tuning(); }

 private:
  detail::UntypedSort sort_;
};

}  // namespace scoria
