#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/algorithm/runs.hpp>
#include <scoria/algorithm/select.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria {

struct ReduceByKeyOptions {
  /// One element: how many pairs there are, read on the device and clamped to the spans.
  Span<const std::uint32_t> count = {};
  /// For `minimum` and `maximum`: receives each result's position in the input, the first of equal ones. As long as
  /// the results.
  Span<std::uint32_t> positions = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

namespace detail {

class UntypedReduceByKey {
 public:
  /// Without a tuning they take the device's row.
  UntypedReduceByKey(const Device& device, const SumTypes& types, const std::optional<ScanTuning>& tuning);
  UntypedReduceByKey(const Device& device, const UntypedOperator& combine, const std::optional<ScanTuning>& tuning);

  // Copies only, so that it is never empty.
  UntypedReduceByKey(const UntypedReduceByKey&) = default;
  UntypedReduceByKey& operator=(const UntypedReduceByKey&) = default;

  /// Counts the keys if `values` is null, and uses the Operator if there is no `operation`.
  void record(Commands& cmd, std::optional<Operation> operation, const Runs& keys, const Inputs* values,
              const Bytes& run_keys, const Bytes& results, const Span<std::uint32_t>& runs,
              const ReduceByKeyOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const;
  [[nodiscard]] const ScanTuning& tuning() const noexcept { return tuning_; }

 private:
  UntypedReduceByKey(std::shared_ptr<const Combiner> combiner, const std::optional<ScanTuning>& tuning);

  std::shared_ptr<const Combiner> combiner_;
  std::shared_ptr<const Combiner> counter_;
  ScanTuning tuning_;
};

}  // namespace detail

/// Reduces the values of each run of equal keys, as Reduce does a segment; sort by key first to make a run of each
/// key. Writes each run's first key to `run_keys`, its result to `results`, and the number of runs to `runs`, which is
/// one element. The outputs are at least as long as the inputs, stay untouched past the runs, and overlap no other
/// span.
template <RealNumber Key, Element Value = std::uint32_t, Element Sum = Value>
class ReduceByKey {
 public:
  explicit ReduceByKey(const Device& device) requires SumsInto<Value, Sum>
      : reduce_(device, detail::sum_types<Value, Sum>(), std::nullopt) {}
  ReduceByKey(const Device& device, DeviceRow /*row*/) requires SumsInto<Value, Sum> : ReduceByKey(device) {}
  ReduceByKey(const Device& device, const ScanTuning& tuning) requires SumsInto<Value, Sum>
      : reduce_(device, detail::sum_types<Value, Sum>(), tuning) {}

  ReduceByKey(const Device& device, const Operator<Value>& combine,
              DeviceRow /*row*/ = {}) requires std::same_as<Value, Sum>
      : reduce_(device, combine.untyped(), std::nullopt) {}
  ReduceByKey(const Device& device, const Operator<Value>& combine,
              const ScanTuning& tuning) requires std::same_as<Value, Sum> : reduce_(device, combine.untyped(), tuning) {
  }

  /// Combines with the Operator, from left to right.
  void operator()(Commands& cmd, const Span<const Key>& keys, const Terms<Value>& values, const Span<Key>& run_keys,
                  const Span<Sum>& results, const Span<std::uint32_t>& runs,
                  const ReduceByKeyOptions& options = {}) const {
    record(cmd, std::nullopt, keys, values, run_keys, results, runs, options);
  }

  /// The length of each run.
  void count(Commands& cmd, const Span<const Key>& keys, const Span<Key>& run_keys, const Span<std::uint32_t>& lengths,
             const Span<std::uint32_t>& runs, const ReduceByKeyOptions& options = {}) const {
    reduce_.record(cmd, Operation::sum, Runs(keys), nullptr, detail::bytes_of(run_keys), detail::bytes_of(lengths),
                   runs, options);
  }

  void sum(Commands& cmd, const Span<const Key>& keys, const Terms<Value>& values, const Span<Key>& run_keys,
           const Span<Sum>& results, const Span<std::uint32_t>& runs, const ReduceByKeyOptions& options = {}) const {
    record(cmd, Operation::sum, keys, values, run_keys, results, runs, options);
  }
  void minimum(Commands& cmd, const Span<const Key>& keys, const Terms<Value>& values, const Span<Key>& run_keys,
               const Span<Sum>& results, const Span<std::uint32_t>& runs,
               const ReduceByKeyOptions& options = {}) const {
    record(cmd, Operation::minimum, keys, values, run_keys, results, runs, options);
  }
  void maximum(Commands& cmd, const Span<const Key>& keys, const Terms<Value>& values, const Span<Key>& run_keys,
               const Span<Sum>& results, const Span<std::uint32_t>& runs,
               const ReduceByKeyOptions& options = {}) const {
    record(cmd, Operation::maximum, keys, values, run_keys, results, runs, options);
  }

  /// What a call on `count` pairs, or fewer, takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return reduce_.scratch_bytes(count); }

  [[nodiscard]] const ScanTuning& tuning() const noexcept { return reduce_.tuning(); }

 private:
  void record(Commands& cmd, std::optional<Operation> operation, const Span<const Key>& keys,
              const Terms<Value>& values, const Span<Key>& run_keys, const Span<Sum>& results,
              const Span<std::uint32_t>& runs, const ReduceByKeyOptions& options) const {
    reduce_.record(cmd, operation, Runs(keys), &values, detail::bytes_of(run_keys), detail::bytes_of(results), runs,
                   options);
  }

  detail::UntypedReduceByKey reduce_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/reduce_by_key.ipp>
#endif
