#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/runs.hpp>
#include <scoria/algorithm/segments.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/dispatch/operator.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct ScanOptions {
  /// One element: how many to scan, read on the device and clamped to the span. Later outputs stay untouched.
  Span<const std::uint32_t> count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
  /// Not for a scan that has an Operator.
  Operation operation = Operation::sum;
  /// What comes before the first element, of the span or of each segment: a value, or a span of one element.
  Argument initial = {};
  /// Without segments, a span of one element: receives the result of all the elements.
  Argument total = {};
  /// With Segments::offsets, one element: how many segments there are, read on the device and clamped.
  Span<const std::uint32_t> segment_count = {};
};

/// How a scan's input is cut.
template <class T>
concept ScanCuts = std::same_as<T, Segments> || std::same_as<T, Runs>;

namespace detail {

class Combiner;

/// At most one is set.
struct Cuts {
  Cuts() = default;
  Cuts(const Segments& given) : segments(&given) {}
  Cuts(const Runs& given) : runs(&given) {}

  const Segments* segments = nullptr;
  const Runs* runs = nullptr;
};

class UntypedScan {
 public:
  /// Without a tuning they take the device's rows.
  UntypedScan(const Device& device, const SumTypes& types, const std::optional<ScanTuning>& tuning);
  UntypedScan(const Device& device, const UntypedOperator& combine, const std::optional<ScanTuning>& tuning);

  // Copies only, so that it is never empty.
  UntypedScan(const UntypedScan&) = default;
  UntypedScan& operator=(const UntypedScan&) = default;

  void record(Commands& cmd, const Inputs& in, Cuts cuts, const Bytes& out, const ScanOptions& options,
              bool inclusive) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, Cuts cuts) const;
  [[nodiscard]] const ScanTuning& tuning() const noexcept { return whole_; }

 private:
  UntypedScan(std::shared_ptr<const Combiner> combiner, const std::optional<ScanTuning>& tuning);

  std::shared_ptr<const Combiner> combiner_;
  ScanTuning whole_;
  ScanTuning segmented_;
};

}  // namespace detail

/// Prefix sums, minima or maxima, or those of an Operator, in one pass over memory.
///
/// Integers wrap around. Float results repeat bit for bit on one device; a sum never falls at a term that is not
/// negative, and stays the same at a zero. `in` and `out` have one length, under 2^32, and either do not overlap or, if
/// they have one type and there is no map, are the same span.
template <Element T, Element Sum = T>
class Scan {
 public:
  explicit Scan(const Device& device) requires SumsInto<T, Sum>
      : scan_(device, detail::sum_types<T, Sum>(), std::nullopt) {}
  Scan(const Device& device, DeviceRow /*row*/) requires SumsInto<T, Sum> : Scan(device) {}
  Scan(const Device& device, const ScanTuning& tuning) requires SumsInto<T, Sum>
      : scan_(device, detail::sum_types<T, Sum>(), tuning) {}

  Scan(const Device& device, const Operator<T>& combine, DeviceRow /*row*/ = {}) requires std::same_as<T, Sum>
      : scan_(device, combine.untyped(), std::nullopt) {}
  Scan(const Device& device, const Operator<T>& combine, const ScanTuning& tuning) requires std::same_as<T, Sum>
      : scan_(device, combine.untyped(), tuning) {}

  /// `out[i]` is the sum of the elements before `in[i]`; `out[0]` is zero, or the initial value. If `out` is one longer
  /// than `in`, the total follows the last result.
  void exclusive(Commands& cmd, const Terms<T>& in, const Span<Sum>& out, const ScanOptions& options = {}) const {
    scan_.record(cmd, in, {}, detail::bytes_of(out), options, false);
  }

  /// `out[i]` is the sum of the elements up to and including `in[i]`.
  void inclusive(Commands& cmd, const Terms<T>& in, const Span<Sum>& out, const ScanOptions& options = {}) const {
    scan_.record(cmd, in, {}, detail::bytes_of(out), options, true);
  }

  /// These two start afresh in each segment or run. Outputs before the first offset and from the last stay untouched.
  void exclusive(Commands& cmd, const Terms<T>& in, const ScanCuts auto& cuts, const Span<Sum>& out,
                 const ScanOptions& options = {}) const {
    scan_.record(cmd, in, cuts, detail::bytes_of(out), options, false);
  }
  void inclusive(Commands& cmd, const Terms<T>& in, const ScanCuts auto& cuts, const Span<Sum>& out,
                 const ScanOptions& options = {}) const {
    scan_.record(cmd, in, cuts, detail::bytes_of(out), options, true);
  }

  /// What a call on `count` elements, or fewer, takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return scan_.scratch_bytes(count, {}); }
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const ScanCuts auto& cuts) const {
    return scan_.scratch_bytes(count, cuts);
  }

  [[nodiscard]] const ScanTuning& tuning() const noexcept { return scan_.tuning(); }

 private:
  detail::UntypedScan scan_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/scan.ipp>
#endif
