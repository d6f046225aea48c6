#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/detail/sort/untyped_sort.hpp>

namespace scoria {

/// Sorts each segment of a span on its own, with RadixSort's order, options and limits. Elements outside all segments
/// are left alone, in an output too, and a count on the device cuts the segments short.
template <SortKey Key, SortValue Value = void>
class SegmentedSort {
  static constexpr bool has_values = !std::is_void_v<Value>;
  using Item = detail::ValueOrNone<Value>;

 public:
  explicit SegmentedSort(const Device& device, const std::optional<SortTuning>& tuning = {})
      : sort_(device, detail::sort_types<Key, Value>(), tuning),
        argsort_(detail::index_sort<Key, Value>(sort_, device, tuning)) {}

  /// Compiles now all that sorts and argsorts of spans of up to `most_keys` need, so that recording them never does.
  void prepare(std::uint64_t most_keys) const {
    sort_.prepare(most_keys, true);
    argsort_.prepare(most_keys, true);
  }

  /// Sorts in place.
  void operator()(Commands& cmd, const Span<Key>& keys, const Segments& segments, const SortOptions& options = {}) const
      requires(!has_values) {
    sort_copy(cmd, keys, segments, keys, options);
  }

  void operator()(Commands& cmd, const Span<Key>& keys, const Span<Item>& values, const Segments& segments,
                  const SortOptions& options = {}) const requires has_values {
    sort_copy(cmd, keys, values, segments, keys, values, options);
  }

  /// Leaves the input alone.
  void sort_copy(Commands& cmd, const Span<const Key>& keys, const Segments& segments, const Span<Key>& keys_out,
                 const SortOptions& options = {}) const requires(!has_values) {
    sort_.record(cmd, {{detail::bytes_of(keys)}, {detail::bytes_of(keys_out)}}, &segments, options);
  }

  void sort_copy(Commands& cmd, const Span<const Key>& keys, const Span<const Item>& values, const Segments& segments,
                 const Span<Key>& keys_out, const Span<Item>& values_out,
                 const SortOptions& options = {}) const requires has_values {
    sort_.record(cmd,
                 {{detail::bytes_of(keys), detail::bytes_of(values)},
                  {detail::bytes_of(keys_out), detail::bytes_of(values_out)}},
                 &segments, options);
  }

  /// Writes the indices that would sort each segment, counted from its start, and leaves `keys` alone.
  void argsort(Commands& cmd, const Span<const Key>& keys, const Segments& segments, const Span<std::uint32_t>& indices,
               const SortOptions& options = {}) const {
    argsort_.record(cmd, {{detail::bytes_of(keys)}, {{}, detail::bytes_of(indices)}, true}, &segments, options);
  }

  /// The scratch for these segments of a span of `count` keys. Only the number of offsets matters, not their values.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count, const Segments& segments) const {
    return sort_.scratch_bytes(count, &segments, false);
  }
  [[nodiscard]] std::uint64_t argsort_scratch_bytes(std::uint64_t count, const Segments& segments) const {
    return argsort_.scratch_bytes(count, &segments, true);
  }

  /// The names of the steps that such a sort in place records.
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const Segments& segments,
                                               const SortOptions& options = {}) const {
    return sort_.steps(count, &segments, options);
  }

  [[nodiscard]] const SortTuning& tuning() const noexcept { return sort_.tuning(); }

 private:
  detail::UntypedSort sort_;
  detail::UntypedSort argsort_;
};

}  // namespace scoria
