#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/segments.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/dispatch/operator.hpp>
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

class Combiner;

class UntypedReduce {
 public:
  /// Without a tuning they take the device's row.
  UntypedReduce(const Device& device, const SumTypes& types, const std::optional<ReduceTuning>& tuning);
  UntypedReduce(const Device& device, const UntypedOperator& combine, const std::optional<ReduceTuning>& tuning);

  // Copies only, so that it is never empty.
  UntypedReduce(const UntypedReduce&) = default;
  UntypedReduce& operator=(const UntypedReduce&) = default;

  /// Reduces the whole span if `segments` is null, and with the Operator if there is no `operation`.
  void record(Commands& cmd, std::optional<Operation> operation, const Inputs& in, const Segments* segments,
              const Bytes& results, const ReduceOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const Segments* segments) const;
  [[nodiscard]] const ReduceTuning& tuning() const noexcept { return tuning_; }

 private:
  std::shared_ptr<const Combiner> combiner_;
  ReduceTuning tuning_;
};

}  // namespace detail

/// The sum, minimum or maximum of a span, or its combination by an Operator, into one result; or that of each of its
/// segments, into one result each.
///
/// Integer sums wrap around; float sums repeat bit for bit on one device. Extremes follow the sort's order, where -0
/// equals +0 and NaNs are greatest, and keep their bits. Of no elements, the sum is 0, the minimum is the type's
/// highest value (infinity for floats) and the maximum its lowest. No output may overlap any other span.
template <Element T, Element Sum = T>
class Reduce {
 public:
  explicit Reduce(const Device& device) requires SumsInto<T, Sum>
      : reduce_(device, detail::sum_types<T, Sum>(), std::nullopt) {}
  Reduce(const Device& device, DeviceRow /*row*/) requires SumsInto<T, Sum> : Reduce(device) {}
  Reduce(const Device& device, const ReduceTuning& tuning) requires SumsInto<T, Sum>
      : reduce_(device, detail::sum_types<T, Sum>(), tuning) {}

  Reduce(const Device& device, const Operator<T>& combine, DeviceRow /*row*/ = {}) requires std::same_as<T, Sum>
      : reduce_(device, combine.untyped(), std::nullopt) {}
  Reduce(const Device& device, const Operator<T>& combine, const ReduceTuning& tuning) requires std::same_as<T, Sum>
      : reduce_(device, combine.untyped(), tuning) {}

  /// These two combine with the Operator, from left to right. Of no elements the result is its identity.
  void operator()(Commands& cmd, const Terms<T>& in, const Span<Sum>& result, const ReduceOptions& options = {}) const {
    record(cmd, std::nullopt, in, nullptr, result, options);
  }
  void operator()(Commands& cmd, const Terms<T>& in, const Segments& segments, const Span<Sum>& results,
                  const ReduceOptions& options = {}) const {
    record(cmd, std::nullopt, in, &segments, results, options);
  }

  void sum(Commands& cmd, const Terms<T>& in, const Span<Sum>& result, const ReduceOptions& options = {}) const {
    record(cmd, Operation::sum, in, nullptr, result, options);
  }
  void minimum(Commands& cmd, const Terms<T>& in, const Span<Sum>& result, const ReduceOptions& options = {}) const {
    record(cmd, Operation::minimum, in, nullptr, result, options);
  }
  void maximum(Commands& cmd, const Terms<T>& in, const Span<Sum>& result, const ReduceOptions& options = {}) const {
    record(cmd, Operation::maximum, in, nullptr, result, options);
  }

  void sum(Commands& cmd, const Terms<T>& in, const Segments& segments, const Span<Sum>& results,
           const ReduceOptions& options = {}) const {
    record(cmd, Operation::sum, in, &segments, results, options);
  }
  void minimum(Commands& cmd, const Terms<T>& in, const Segments& segments, const Span<Sum>& results,
               const ReduceOptions& options = {}) const {
    record(cmd, Operation::minimum, in, &segments, results, options);
  }
  void maximum(Commands& cmd, const Terms<T>& in, const Segments& segments, const Span<Sum>& results,
               const ReduceOptions& options = {}) const {
    record(cmd, Operation::maximum, in, &segments, results, options);
  }

  /// What a call on `count` elements, or fewer, takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return reduce_.scratch_bytes(count, nullptr); }
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const Segments& segments) const {
    return reduce_.scratch_bytes(count, &segments);
  }

  [[nodiscard]] const ReduceTuning& tuning() const noexcept { return reduce_.tuning(); }

 private:
  void record(Commands& cmd, std::optional<Operation> operation, const Inputs& in, const Segments* segments,
              const Span<Sum>& results, const ReduceOptions& options) const {
    reduce_.record(cmd, operation, in, segments, detail::bytes_of(results), options);
  }

  detail::UntypedReduce reduce_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/reduce.ipp>
#endif
