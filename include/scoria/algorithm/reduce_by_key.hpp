#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/reduce.hpp>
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
  UntypedReduceByKey(const Device& device, NumberType key, NumberType value, const ScanTuning& tuning);

  // Copies only, so that it is never empty.
  UntypedReduceByKey(const UntypedReduceByKey&) = default;
  UntypedReduceByKey& operator=(const UntypedReduceByKey&) = default;

  void record(Commands& cmd, ReduceOperation operation, const ConstBytes& keys, const ConstBytes& values,
              const Bytes& run_keys, const Bytes& results, const Span<std::uint32_t>& runs,
              const ReduceByKeyOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const;
  [[nodiscard]] const ScanTuning& tuning() const noexcept { return runs_.tuning(); }

 private:
  static std::size_t offset_bytes(std::size_t count) noexcept;

  Device device_;
  std::size_t key_bytes_;
  std::size_t value_bytes_;
  UntypedSelect runs_;
  std::shared_ptr<const SegmentedReduce> reduce_;
};

}  // namespace detail

/// Reduces the values of each run of equal keys, as Reduce does a segment; sort by key first to make a run of each
/// key. Writes each run's first key to `run_keys`, its result to `results`, and the number of runs to `runs`, which is
/// one element. The outputs are at least as long as the inputs, stay untouched past the runs, and overlap no other
/// span.
template <Number Key, Number Value>
class ReduceByKey {
 public:
  explicit ReduceByKey(const Device& device) : ReduceByKey(device, algorithm_tuning(device.info()).select) {}
  ReduceByKey(const Device& device, DeviceRow /*row*/) : ReduceByKey(device) {}
  /// `tuning` shapes the kernel that finds the runs, as Select's.
  ReduceByKey(const Device& device, const ScanTuning& tuning)
      : reduce_(device, detail::number_type<Key>, detail::number_type<Value>, tuning) {}

  void sum(Commands& cmd, const Span<const Key>& keys, const Span<const Value>& values, const Span<Key>& run_keys,
           const Span<Value>& results, const Span<std::uint32_t>& runs, const ReduceByKeyOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::sum, keys, values, run_keys, results, runs, options);
  }
  void minimum(Commands& cmd, const Span<const Key>& keys, const Span<const Value>& values, const Span<Key>& run_keys,
               const Span<Value>& results, const Span<std::uint32_t>& runs,
               const ReduceByKeyOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::minimum, keys, values, run_keys, results, runs, options);
  }
  void maximum(Commands& cmd, const Span<const Key>& keys, const Span<const Value>& values, const Span<Key>& run_keys,
               const Span<Value>& results, const Span<std::uint32_t>& runs,
               const ReduceByKeyOptions& options = {}) const {
    record(cmd, detail::ReduceOperation::maximum, keys, values, run_keys, results, runs, options);
  }

  /// What a call on `count` pairs takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return reduce_.scratch_bytes(count); }

  [[nodiscard]] const ScanTuning& tuning() const noexcept { return reduce_.tuning(); }

 private:
  void record(Commands& cmd, detail::ReduceOperation operation, const Span<const Key>& keys,
              const Span<const Value>& values, const Span<Key>& run_keys, const Span<Value>& results,
              const Span<std::uint32_t>& runs, const ReduceByKeyOptions& options) const {
    reduce_.record(cmd, operation, detail::bytes_of(keys), detail::bytes_of(values), detail::bytes_of(run_keys),
                   detail::bytes_of(results), runs, options);
  }

  detail::UntypedReduceByKey reduce_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/reduce_by_key.ipp>
#endif
