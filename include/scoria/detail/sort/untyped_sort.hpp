#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <scoria/algorithm/segments.hpp>
#include <scoria/command/commands.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/sort/data.hpp>
#include <scoria/sort/options.hpp>
#include <scoria/sort/tuning.hpp>

namespace scoria::detail {

class SortKernels;

/// What RadixSort and SegmentedSort do, for any types. Copies share their kernels.
class UntypedSort {
 public:
  /// Without `tuning`, the device's row of the table.
  UntypedSort(const Device& device, SortTypes types, const std::optional<SortTuning>& tuning);

  // Copies only, so that no sort is ever empty.
  UntypedSort(const UntypedSort&) = default;
  UntypedSort& operator=(const UntypedSort&) = default;

  [[nodiscard]] const SortTuning& tuning() const noexcept;

  // Null `segments` mean the whole span.
  void record(Commands& cmd, SortData data, const Segments* segments, const SortOptions& options) const;
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count, const Segments* segments, bool argsort) const;
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const Segments* segments,
                                               const SortOptions& options) const;

  void prepare(std::uint64_t most_keys, bool has_segments) const;
  /// Only for a sort of just this shape, in place and by all bits.
  void prepare_one(std::uint64_t count, const Segments* segments) const;

 private:
  std::shared_ptr<const SortKernels> kernels_;
};

/// The sort behind `argsort`, whose values are indices: `sort` itself if its values are as large.
template <SortKey Key, SortValue Value>
[[nodiscard]] UntypedSort index_sort(const UntypedSort& sort, const Device& device,
                                     const std::optional<SortTuning>& tuning) {
  return sort_types<Key, Value>().value_bytes == 4 ? sort
                                                   : UntypedSort(device, sort_types<Key, std::uint32_t>(), tuning);
}

}  // namespace scoria::detail

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/sort/untyped_sort.ipp>
#endif
