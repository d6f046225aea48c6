#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/detail/sort/untyped_sort.hpp>

namespace scoria {

/// A stable sort of keys, or of keys with values. Floats order as in NumPy: -0 equals +0, every NaN comes last (first
/// when descending), and each key keeps its bits.
///
/// It holds no memory, is cheap to copy, and may record into several lists at once. Each kernel is compiled by
/// `prepare` or the first call that needs it. No span that is written may overlap another. The limit is `sort_limit`
/// keys.
template <SortKey Key, SortValue Value = void>
class RadixSort {
  static constexpr bool has_values = !std::is_void_v<Value>;
  using Item = detail::ValueOrNone<Value>;

 public:
  /// Without `tuning`, the device's row of the table.
  explicit RadixSort(const Device& device, const std::optional<SortTuning>& tuning = {})
      : sort_(device, detail::sort_types<Key, Value>(), tuning),
        argsort_(detail::index_sort<Key, Value>(sort_, device, tuning)) {}

  /// Compiles now all that sorts and argsorts of spans of up to `most_keys` need, so that recording them never does.
  void prepare(std::uint64_t most_keys) const {
    sort_.prepare(most_keys, false);
    argsort_.prepare(most_keys, false);
  }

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
    sort_.record(cmd, {{detail::bytes_of(keys)}, {detail::bytes_of(keys_out)}}, nullptr, options);
  }

  void sort_copy(Commands& cmd, const Span<const Key>& keys, const Span<const Item>& values, const Span<Key>& keys_out,
                 const Span<Item>& values_out, const SortOptions& options = {}) const requires has_values {
    sort_.record(cmd,
                 {{detail::bytes_of(keys), detail::bytes_of(values)},
                  {detail::bytes_of(keys_out), detail::bytes_of(values_out)}},
                 nullptr, options);
  }

  /// Writes the indices that would sort `keys`, which it leaves alone.
  void argsort(Commands& cmd, const Span<const Key>& keys, const Span<std::uint32_t>& indices,
               const SortOptions& options = {}) const {
    argsort_.record(cmd, {{detail::bytes_of(keys)}, {{}, detail::bytes_of(indices)}, true}, nullptr, options);
  }

  /// The scratch that a sort of a span of up to `count` keys takes, whatever its options.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count) const {
    return sort_.scratch_bytes(count, nullptr, false);
  }
  [[nodiscard]] std::uint64_t argsort_scratch_bytes(std::uint64_t count) const {
    return argsort_.scratch_bytes(count, nullptr, true);
  }

  /// The names of the steps that a sort in place of a span of `count` keys records.
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const SortOptions& options = {}) const {
    return sort_.steps(count, nullptr, options);
  }

  [[nodiscard]] const SortTuning& tuning() const noexcept { return sort_.tuning(); }

 private:
  detail::UntypedSort sort_;
  detail::UntypedSort argsort_;
};

}  // namespace scoria
