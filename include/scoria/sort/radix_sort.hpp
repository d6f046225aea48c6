#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/sort/untyped_sort.hpp>

namespace scoria {

/// A stable sort of keys, or of keys with values. Floats order as in NumPy: -0 equals +0, every NaN comes last (first
/// when descending), and each key keeps its bits.
///
/// It holds no memory, is cheap to copy, and may record into several lists at once. Each kernel is compiled by the
/// first call that needs it. No span that is written may overlap another. The limit is `sort_limit` keys.
template <SortKey Key, SortValue Value = void>
class RadixSort {
  static constexpr bool has_values = !std::is_void_v<Value>;
  static constexpr detail::SortTypes types = detail::sort_types<Key, Value>();
  using Item = detail::ValueOrNone<Value>;

 public:
  /// Without `tuning`, the device's row of the table.
  explicit RadixSort(const Device& device, const std::optional<SortTuning>& tuning = {})
      : sort_(device, types, tuning),
        argsort_(types.value_bytes == 4
                     ? sort_
                     : detail::UntypedSort(device, detail::sort_types<Key, std::uint32_t>(), tuning)) {}

  /// Sorts `keys` in place.
  void operator()(Commands& cmd, const Span<Key>& keys, const SortOptions& options = {}) const requires(!has_values) {
    sort_copy(cmd, keys, keys, options);
  }

  /// Sorts `keys` in place and moves each value with its key. The spans must have one length.
  void operator()(Commands& cmd, const Span<Key>& keys, const Span<Item>& values,
                  const SortOptions& options = {}) const requires has_values {
    sort_copy(cmd, keys, values, keys, values, options);
  }

  /// Leaves the input alone.
  void sort_copy(Commands& cmd, const Span<const Key>& keys, const Span<Key>& keys_out,
                 const SortOptions& options = {}) const requires(!has_values) {
    sort_.record(cmd, {{detail::bytes_of(keys)}, {detail::bytes_of(keys_out)}}, options);
  }

  void sort_copy(Commands& cmd, const Span<const Key>& keys, const Span<const Item>& values, const Span<Key>& keys_out,
                 const Span<Item>& values_out, const SortOptions& options = {}) const requires has_values {
    sort_.record(cmd,
                 {{detail::bytes_of(keys), detail::bytes_of(values)},
                  {detail::bytes_of(keys_out), detail::bytes_of(values_out)}},
                 options);
  }

  /// Writes the indices that would sort `keys`, which it leaves alone.
  void argsort(Commands& cmd, const Span<const Key>& keys, const Span<std::uint32_t>& indices,
               const SortOptions& options = {}) const {
    argsort_.record(cmd, {{detail::bytes_of(keys)}, {{}, detail::bytes_of(indices)}, true}, options);
  }

  /// The scratch that a sort of a span of up to `count` keys takes, whatever its options.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count) const { return sort_.scratch_bytes(count, false); }
  [[nodiscard]] std::uint64_t argsort_scratch_bytes(std::uint64_t count) const {
    return argsort_.scratch_bytes(count, true);
  }

  /// The names of the steps that a sort in place of a span of `count` keys records.
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const SortOptions& options = {}) const {
    return sort_.steps(count, options);
  }

  [[nodiscard]] const SortTuning& tuning() const noexcept { return sort_.tuning(); }

 private:
  detail::UntypedSort sort_;
  detail::UntypedSort argsort_;
};

}  // namespace scoria
