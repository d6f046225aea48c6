#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/reduce_by_key.hpp>
#include <scoria/detail/algorithm/call.hpp>
#include <scoria/detail/algorithm/reduce.ipp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedReduceByKey::UntypedReduceByKey(const Device& device, NumberType key, NumberType value)
    : device_(device),
      key_bytes_(key.bytes),
      value_bytes_(value.bytes),
      runs_(device, key, algorithm_tuning(device.info()).select, UntypedSelect::By::runs),
      reduce_(device, value) {}

SCORIA_DETAIL_INLINE void UntypedReduceByKey::record(Commands& cmd, ReduceOperation operation, const ConstBytes& keys,
                                                     const ConstBytes& values, const Bytes& run_keys,
                                                     const Bytes& results, const Span<std::uint32_t>& runs,
                                                     const ReduceByKeyOptions& options) const {
  const Call call("ReduceByKey", device_, cmd);
  const std::uint32_t capacity = call.length("the span of keys", keys.size() / key_bytes_);
  call.expect_size("the span of values", values.size() / value_bytes_, capacity, "one for each key");
  call.expect_room("the span of run keys", run_keys.size() / key_bytes_, capacity, "every key may be a run");
  call.expect_room("the span of results", results.size() / value_bytes_, capacity, "every key may be a run");
  call.expect_size("the number of runs", runs.size(), 1, "it is one count");
  expect_positions(call, operation, options.positions, results.size() / value_bytes_);
  call.expect_count("the count", options.count);
  call.expect_usable({{"the span of keys", keys.bytes()},
                      {"the span of values", values.bytes()},
                      {"the count", options.count.bytes()}},
                     {{"the span of run keys", run_keys.bytes()},
                      {"the span of results", results.bytes()},
                      {"the number of runs", runs.bytes()},
                      {"the span of positions", options.positions.bytes()}});

  const Scratch offset_scratch = cmd.scratch(offset_bytes(capacity));
  const Scratch pyramid = cmd.scratch(SegmentedReduce::scratch_bytes(capacity, capacity));
  const Span<std::uint32_t> offsets = offset_scratch.span().as<std::uint32_t>();
  const auto step = cmd.step("reduce by key");
  runs_.record(cmd, keys, {}, run_keys, runs, {options.count, offsets});
  reduce_.record(cmd, {operation, values, options.count, results, options.positions}, Segments::offsets(offsets),
                 capacity, runs, pyramid.span());
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduceByKey::scratch_bytes(std::size_t count) const {
  check_length("ReduceByKey", "the span for scratch_bytes", count);
  return offset_bytes(count) + runs_.scratch_bytes(count) + SegmentedReduce::scratch_bytes(count, count);
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduceByKey::offset_bytes(std::size_t count) noexcept {
  return (count + 1) * sizeof(std::uint32_t);
}

}  // namespace scoria::detail
