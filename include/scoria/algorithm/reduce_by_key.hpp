#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/algorithm/select.hpp>

namespace scoria {

struct ReduceByKeyOptions {
  /// One element: how many pairs there are, read on the device and clamped to the spans.
  Span<const std::uint32_t> count = {};
  /// For `minimum` and `maximum`: receives each result's position in the input, the first of equal ones. As long as
  /// the results.
  Span<std::uint32_t> positions = {};
};

/// Reduces the values of each run of equal keys, as Reduce does a segment; sort by key first to make a run of each
/// key. Writes each run's first key to `run_keys`, its result to `results`, and the number of runs to `runs`, which is
/// one element. The outputs are at least as long as the inputs, stay untouched past the runs, and overlap no other
/// span.
template <Number Key, Number Value>
class ReduceByKey {
 public:
  explicit ReduceByKey(const Device& device)
      : device_(device),
        runs_(device, detail::number_type<Key>, algorithm_tuning(device.info()).select,
              detail::UntypedSelect::By::runs),
        reduce_(device, detail::number_type<Value>) {}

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

  /// What a call on `count` pairs takes from the list's scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const noexcept {
    return offset_bytes(count) + runs_.scratch_bytes(count) + detail::SegmentedReduce::scratch_bytes(count, count);
  }

 private:
  static std::size_t offset_bytes(std::size_t count) noexcept { return (count + 1) * sizeof(std::uint32_t); }

  void record(Commands& cmd, detail::ReduceOperation operation, const Span<const Key>& keys,
              const Span<const Value>& values, const Span<Key>& run_keys, const Span<Value>& results,
              const Span<std::uint32_t>& runs, const ReduceByKeyOptions& options) const {
    const detail::Call call("ReduceByKey", device_, cmd);
    const std::uint32_t capacity = call.length("the span of keys", keys.size());
    call.expect_size("the span of values", values.size(), capacity, "one for each key");
    call.expect_room("the span of run keys", run_keys.size(), capacity, "every key may be a run");
    call.expect_room("the span of results", results.size(), capacity, "every key may be a run");
    call.expect_size("the number of runs", runs.size(), 1, "it is one count");
    detail::expect_positions(call, operation, options.positions, results.size());
    call.expect_count("the count", options.count);
    call.expect_usable({{"the span of keys", keys.bytes()},
                        {"the span of values", values.bytes()},
                        {"the count", options.count.bytes()}},
                       {{"the span of run keys", run_keys.bytes()},
                        {"the span of results", results.bytes()},
                        {"the number of runs", runs.bytes()},
                        {"the span of positions", options.positions.bytes()}});

    const Scratch offset_scratch = cmd.scratch(offset_bytes(capacity));
    const Scratch pyramid = cmd.scratch(detail::SegmentedReduce::scratch_bytes(capacity, capacity));
    const Span<std::uint32_t> offsets = offset_scratch.span().as<std::uint32_t>();
    const auto step = cmd.step("reduce by key");
    runs_.record(cmd, detail::bytes_of(keys), {}, detail::bytes_of(run_keys), runs, {options.count, offsets});
    reduce_.record(cmd,
                   {operation, detail::bytes_of(values), options.count, detail::bytes_of(results), options.positions},
                   Segments::offsets(offsets), capacity, runs, pyramid.span());
  }

  Device device_;
  detail::UntypedSelect runs_;
  detail::SegmentedReduce reduce_;
};

}  // namespace scoria
