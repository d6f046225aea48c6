#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/sort/plan.hpp>

namespace scoria {

/// A stable sort of keys, or of keys with values. Floats order as in NumPy: -0 equals +0, every NaN comes last (first
/// when descending), and each key keeps its bits.
///
/// It holds no memory, is cheap to copy, and may record into several lists at once. Each kernel is compiled by the
/// first call that needs it. No span that is written may overlap another. The limit is `sort_limit` keys.
template <SortKey Key, SortValue Value = void>
class RadixSort {
  static constexpr bool has_values = !std::is_void_v<Value>;
  using Item = detail::ValueOrNone<Value>;

 public:
  /// Without `tuning`, the device's row of the table.
  explicit RadixSort(const Device& device, const std::optional<SortTuning>& tuning = {})
      : kernels_(make_kernels<Value>(device, tuning)),
        index_kernels_(kernels_->types().value_bytes == 4 ? kernels_ : make_kernels<std::uint32_t>(device, tuning)) {}

  // Copies only, so that no sort is ever empty.
  RadixSort(const RadixSort&) = default;
  RadixSort& operator=(const RadixSort&) = default;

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
    detail::record_sort(*kernels_, cmd, {{detail::bytes_of(keys)}, {detail::bytes_of(keys_out)}}, options);
  }

  void sort_copy(Commands& cmd, const Span<const Key>& keys, const Span<const Item>& values, const Span<Key>& keys_out,
                 const Span<Item>& values_out, const SortOptions& options = {}) const requires has_values {
    detail::record_sort(*kernels_, cmd,
                        {{detail::bytes_of(keys), detail::bytes_of(values)},
                         {detail::bytes_of(keys_out), detail::bytes_of(values_out)}},
                        options);
  }

  /// Writes the indices that would sort `keys`, which it leaves alone.
  void argsort(Commands& cmd, const Span<const Key>& keys, const Span<std::uint32_t>& indices,
               const SortOptions& options = {}) const {
    detail::record_sort(*index_kernels_, cmd, {{detail::bytes_of(keys)}, {{}, detail::bytes_of(indices)}, true},
                        options);
  }

  /// The scratch that a sort of a span of up to `count` keys takes, whatever its options.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count) const {
    return detail::SortPlan(*kernels_, detail::checked_sort_count(count), {}, true, false).scratch_bytes();
  }
  [[nodiscard]] std::uint64_t argsort_scratch_bytes(std::uint64_t count) const {
    return detail::SortPlan(*index_kernels_, detail::checked_sort_count(count), {}, false, true).scratch_bytes();
  }

  /// The names of the steps that a sort in place of a span of `count` keys records.
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const SortOptions& options = {}) const {
    return detail::step_names(
        detail::SortPlan(*kernels_, detail::checked_sort_count(count), options, true, false).steps());
  }

  [[nodiscard]] const SortTuning& tuning() const noexcept { return kernels_->tuning(); }

 private:
  template <class Moved>
  static std::shared_ptr<const detail::SortKernels> make_kernels(const Device& device,
                                                                 const std::optional<SortTuning>& tuning) {
    return detail::make_sort_kernels(device, detail::sort_types<Key, Moved>(), tuning);
  }

  std::shared_ptr<const detail::SortKernels> kernels_;
  std::shared_ptr<const detail::SortKernels> index_kernels_;
};

}  // namespace scoria
