#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/segments.hpp>
#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct HistogramOptions {
  /// One element: how many inputs there are, read on the device and clamped to the span.
  Span<const std::uint32_t> count = {};
};

struct EvenHistogramOptions {
  /// The first and the last edge. If they are equal, they are moved 0.5 apart each, as in NumPy.
  double low = 0;
  double high = 1;
  /// One element: how many inputs there are, read on the device and clamped to the span.
  Span<const std::uint32_t> count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

struct HistogramTuning {
  /// The items are loads of 16 bytes, at most 4.
  TileTuning tile = {};
  /// Counters in a workgroup's shared memory, 256 to 65,536; it takes 32 more. More bins than this are counted in
  /// device memory.
  std::uint32_t shared_counters = 4064;
  /// How many workgroups share a large input.
  std::uint32_t groups = 1024;
};

namespace detail {

class KernelFamily;

class UntypedHistogram {
 public:
  UntypedHistogram(const Device& device, NumberType type, const std::optional<HistogramTuning>& tuning);

  // Copies only, so that it is never empty.
  UntypedHistogram(const UntypedHistogram&) = default;
  UntypedHistogram& operator=(const UntypedHistogram&) = default;

  // Null `segments` mean the whole span.
  void even(Commands& cmd, const ConstBytes& in, const Segments* segments, const Span<std::uint32_t>& counts,
            const EvenHistogramOptions& options) const;
  void edges(Commands& cmd, const ConstBytes& in, const Segments* segments, const ConstBytes& edges,
             const Span<std::uint32_t>& counts, const HistogramOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t bins) const;
  [[nodiscard]] const HistogramTuning& tuning() const noexcept { return tuning_; }

 private:
  NumberType type_;
  HistogramTuning tuning_;
  Kernel prepare_;
  std::shared_ptr<const KernelFamily> counting_;
};

}  // namespace detail

/// Counts elements by bin as `numpy.histogram` does: a bin holds its lower edge, and the last one its upper edge too.
/// NaNs and elements outside the edges count nowhere. `counts` is overwritten and overlaps no other span. With
/// `Segments` it holds one histogram after another.
template <RealNumber T>
class Histogram {
 public:
  explicit Histogram(const Device& device) : histogram_(device, detail::number_type<T>, std::nullopt) {}
  Histogram(const Device& device, DeviceRow /*row*/) : Histogram(device) {}
  Histogram(const Device& device, const HistogramTuning& tuning) : histogram_(device, detail::number_type<T>, tuning) {}

  /// Bins of one width, as many as `counts` holds. The edges are NumPy's to the last bit.
  void even(Commands& cmd, const Span<const T>& in, const Span<std::uint32_t>& counts,
            const EvenHistogramOptions& options) const {
    histogram_.even(cmd, detail::bytes_of(in), nullptr, counts, options);
  }
  void even(Commands& cmd, const Span<const T>& in, const Segments& segments, const Span<std::uint32_t>& counts,
            const EvenHistogramOptions& options) const {
    histogram_.even(cmd, detail::bytes_of(in), &segments, counts, options);
  }

  /// n bins take n + 1 edges that do not fall.
  void edges(Commands& cmd, const Span<const T>& in, const Span<const T>& edges, const Span<std::uint32_t>& counts,
             const HistogramOptions& options = {}) const {
    histogram_.edges(cmd, detail::bytes_of(in), nullptr, detail::bytes_of(edges), counts, options);
  }
  void edges(Commands& cmd, const Span<const T>& in, const Segments& segments, const Span<const T>& edges,
             const Span<std::uint32_t>& counts, const HistogramOptions& options = {}) const {
    histogram_.edges(cmd, detail::bytes_of(in), &segments, detail::bytes_of(edges), counts, options);
  }

  /// What `even` takes as scratch for histograms of this many bins, of any input. `edges` takes none.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t bins) const { return histogram_.scratch_bytes(bins); }

  [[nodiscard]] const HistogramTuning& tuning() const noexcept { return histogram_.tuning(); }

 private:
  detail::UntypedHistogram histogram_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/histogram.ipp>
#endif
