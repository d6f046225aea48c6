#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

/// Each count is one element, read on the device and clamped to its span.
struct SearchOptions {
  /// How many values to look up. Later positions stay untouched.
  Span<const std::uint32_t> count = {};
  /// How many elements of the sorted span to search.
  Span<const std::uint32_t> sorted_count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

namespace detail {

class KernelFamily;

class UntypedSearch {
 public:
  UntypedSearch(const Device& device, NumberType type, const SearchTuning& tuning);

  void record(Commands& cmd, const ConstBytes& sorted, const ConstBytes& values, const Span<std::uint32_t>& positions,
              const SearchOptions& options, bool upper) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t sorted_count, std::size_t count) const;
  [[nodiscard]] const SearchTuning& tuning() const noexcept { return tuning_; }

 private:
  [[nodiscard]] const Kernel& search_kernel() const;

  /// Of the index; 0 if the search goes without one.
  [[nodiscard]] std::uint32_t levels(std::size_t sorted_count, std::size_t count) const noexcept;

  NumberType type_;
  SearchTuning tuning_;
  std::shared_ptr<const KernelFamily> kernels_;
};

}  // namespace detail

/// Looks up many values in a span that is sorted in ascending order: -0 equals +0, and NaNs are equal and last.
/// `positions` is as long as `values` and overlaps no other span.
template <Number T>
class Search {
 public:
  explicit Search(const Device& device) : Search(device, algorithm_tuning(device.info()).search) {}
  Search(const Device& device, DeviceRow /*row*/) : Search(device) {}
  Search(const Device& device, const SearchTuning& tuning) : search_(device, detail::number_type<T>, tuning) {}

  /// `positions[i]` is the number of sorted elements that are less than `values[i]`.
  void lower_bound(Commands& cmd, const Span<const T>& sorted, const Span<const T>& values,
                   const Span<std::uint32_t>& positions, const SearchOptions& options = {}) const {
    search_.record(cmd, detail::bytes_of(sorted), detail::bytes_of(values), positions, options, false);
  }

  /// `positions[i]` is the number of sorted elements that are less than or equal to `values[i]`.
  void upper_bound(Commands& cmd, const Span<const T>& sorted, const Span<const T>& values,
                   const Span<std::uint32_t>& positions, const SearchOptions& options = {}) const {
    search_.record(cmd, detail::bytes_of(sorted), detail::bytes_of(values), positions, options, true);
  }

  /// What a search for `count` values among `sorted_count` elements takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t sorted_count, std::size_t count) const {
    return search_.scratch_bytes(sorted_count, count);
  }

  [[nodiscard]] const SearchTuning& tuning() const noexcept { return search_.tuning(); }

 private:
  detail::UntypedSearch search_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/search.ipp>
#endif
