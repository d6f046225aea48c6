#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/segments.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

/// The position of the extreme of no elements.
inline constexpr std::uint32_t no_position = UINT32_MAX;

struct ReduceOptions {
  /// One element: how many inputs there are, read on the device and clamped to the span.
  Span<const std::uint32_t> count = {};
  /// For `minimum` and `maximum`: receives each result's position in the input, the first of equal ones. As long as
  /// the results.
  Span<std::uint32_t> positions = {};
  /// With Segments, one element: how many there are, read on the device and clamped. Later results stay untouched.
  Span<const std::uint32_t> segment_count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

namespace detail {

enum class ReduceOperation { sum, minimum, maximum };

class SegmentedReduce;
class WholeReduce;

class UntypedReduce {
 public:
  UntypedReduce(const Device& device, NumberType type, const ReduceTuning& tuning);

  // Copies only, so that it is never empty.
  UntypedReduce(const UntypedReduce&) = default;
  UntypedReduce& operator=(const UntypedReduce&) = default;

  /// Reduces the whole span if `segments` is null.
  void record(Commands& cmd, ReduceOperation operation, const ConstBytes& in, const Segments* segments,
              const Bytes& results, const ReduceOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const Segments* segments) const;
  [[nodiscard]] const ReduceTuning& tuning() const noexcept { return tuning_; }

 private:
  Device device_;
  NumberType type_;
  ReduceTuning tuning_;
  std::shared_ptr<const WholeReduce> whole_;
  std::shared_ptr<const SegmentedReduce> segmented_;
};

}  // namespace detail

/// The sum, minimum or maximum of a span, into one result, or of each of its segments, into one result each.
///
/// Integer sums wrap around; float sums repeat bit for bit on one device. Extremes follow the sort's order, where -0
/// equals +0 and NaNs are greatest, and keep their bits. Of no elements, the sum is 0, the minimum is the type's
/// highest value (infinity for floats) and the maximum its lowest. No output may overlap any other span.
template <Number T>
class Reduce {
 public:
  explicit Reduce(const Device& device) : Reduce(device, algorithm_tuning(device.info()).reduce) {}
  Reduce(const Device& device, DeviceRow /*row*/) : Reduce(device) {}
  Reduce(const Device& device, const ReduceTuning& tuning) : reduce_(device, detail::number_type<T>, tuning) {}

  void sum(Commands& cmd, const Span<const T>& in, const Span<T>& result, const ReduceOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::sum, in, nullptr, result, options);
  }
  void minimum(Commands& cmd, const Span<const T>& in, const Span<T>& result, const ReduceOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::minimum, in, nullptr, result, options);
  }
  void maximum(Commands& cmd, const Span<const T>& in, const Span<T>& result, const ReduceOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::maximum, in, nullptr, result, options);
  }

  void sum(Commands& cmd, const Span<const T>& in, const Segments& segments, const Span<T>& results,
           const ReduceOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::sum, in, &segments, results, options);
  }
  void minimum(Commands& cmd, const Span<const T>& in, const Segments& segments, const Span<T>& results,
               const ReduceOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::minimum, in, &segments, results, options);
  }
  void maximum(Commands& cmd, const Span<const T>& in, const Segments& segments, const Span<T>& results,
               const ReduceOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::maximum, in, &segments, results, options);
  }

  /// What a call on `count` elements takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return reduce_.scratch_bytes(count, nullptr); }
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const Segments& segments) const {
    return reduce_.scratch_bytes(count, &segments);
  }

  [[nodiscard]] const ReduceTuning& tuning() const noexcept { return reduce_.tuning(); }

 private:
  void record(Commands& cmd, detail::ReduceOperation operation, const Span<const T>& in, const Segments* segments,
              const Span<T>& results, const ReduceOptions& options) const {
    reduce_.record(cmd, operation, detail::bytes_of(in), segments, detail::bytes_of(results), options);
  }

  detail::UntypedReduce reduce_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/reduce.ipp>
#endif
