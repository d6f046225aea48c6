#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <scoria/algorithm/segments.hpp>
#include <scoria/command/commands.hpp>
#include <scoria/core/linkage.hpp>
#include <scoria/sort/data.hpp>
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

  void record(Commands& cmd, SortData data, const SortOptions& options) const;
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t count, bool argsort) const;
  [[nodiscard]] std::vector<std::string> steps(std::uint64_t count, const SortOptions& options) const;

  void record_segments(Commands& cmd, const SortColumns<std::byte>& data, const Segments& segments,
                       const SortOptions& options) const;
  [[nodiscard]] std::uint64_t segment_scratch_bytes(std::uint64_t count, const Segments& segments) const;
  [[nodiscard]] std::vector<std::string> segment_steps(std::uint64_t count, const Segments& segments,
                                                       const SortOptions& options) const;

 private:
  std::shared_ptr<const SortKernels> kernels_;
};

}  // namespace scoria::detail

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/sort/untyped_sort.ipp>
#endif
