#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct ScanOptions {
  /// One element: how many to scan, read on the device and clamped to the span. Later outputs stay untouched.
  Span<const std::uint32_t> count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

namespace detail {

class UntypedScan {
 public:
  UntypedScan(const Device& device, NumberType type, const ScanTuning& tuning);

  void record(Commands& cmd, const ConstBytes& in, const Bytes& out, const ScanOptions& options, bool inclusive) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const;
  [[nodiscard]] const ScanTuning& tuning() const noexcept { return tuning_; }

 private:
  NumberType type_;
  ScanTuning tuning_;
  Kernel kernel_;
};

}  // namespace detail

/// Prefix sums in one pass over memory. Integers wrap around. Float results repeat bit for bit on one device.
/// `in` and `out` have one length, under 2^32, and are either the same span or do not overlap.
template <Number T>
class Scan {
 public:
  explicit Scan(const Device& device) : Scan(device, tuning_for(device)) {}
  Scan(const Device& device, DeviceRow /*row*/) : Scan(device) {}
  Scan(const Device& device, const ScanTuning& tuning) : scan_(device, detail::number_type<T>, tuning) {}

  /// `out[i]` is the sum of the elements before `in[i]`; `out[0]` is zero.
  void exclusive(Commands& cmd, const Span<const T>& in, const Span<T>& out, const ScanOptions& options = {}) const {
    scan_.record(cmd, detail::bytes_of(in), detail::bytes_of(out), options, false);
  }

  /// `out[i]` is the sum of the elements up to and including `in[i]`.
  void inclusive(Commands& cmd, const Span<const T>& in, const Span<T>& out, const ScanOptions& options = {}) const {
    scan_.record(cmd, detail::bytes_of(in), detail::bytes_of(out), options, true);
  }

  /// What a call on `count` elements takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return scan_.scratch_bytes(count); }

  [[nodiscard]] const ScanTuning& tuning() const noexcept { return scan_.tuning(); }

 private:
  static ScanTuning tuning_for(const Device& device) {
    const AlgorithmTuning row = algorithm_tuning(device.info());
    return sizeof(T) == 8 ? row.wide_scan : row.scan;
  }

  detail::UntypedScan scan_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/scan.ipp>
#endif
