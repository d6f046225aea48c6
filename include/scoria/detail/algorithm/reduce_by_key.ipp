#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/reduce_by_key.hpp>
#include <scoria/detail/algorithm/look_back.hpp>
#include <scoria/detail/algorithm/reduce.ipp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedReduceByKey::UntypedReduceByKey(const Device& device, NumberType key, NumberType value,
                                                            const ScanTuning& tuning)
    : device_(device),
      key_bytes_(key.bytes),
      value_bytes_(value.bytes),
      runs_(device, key, tuning, UntypedSelect::By::runs),
      reduce_(std::make_shared<const SegmentedReduce>(device, value)) {}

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
                      {"the span of positions", options.positions.bytes()},
                      {"scratch", options.scratch.bytes()}});

  const Bytes scratch = call.scratch(options.scratch, scratch_bytes(capacity), LookBack::board_usage);
  const Bytes pyramid = scratch.subspan(0, SegmentedReduce::scratch_bytes(capacity, capacity));
  const auto offsets =
      scratch.subspan(pyramid.size(), offset_bytes(capacity)).as<std::uint32_t>().subspan(0, std::size_t{capacity} + 1);
  const auto step = cmd.step("reduce by key");
  runs_.record(cmd, keys, {}, run_keys, runs,
               {options.count, offsets, scratch.subspan(pyramid.size() + offset_bytes(capacity))});
  reduce_->record(cmd, {operation, values, options.count, results, options.positions}, Segments::offsets(offsets),
                  capacity, runs, pyramid);
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduceByKey::scratch_bytes(std::size_t count) const {
  check_length("ReduceByKey", "the span for scratch_bytes", count);
  return offset_bytes(count) + runs_.scratch_bytes(count) + SegmentedReduce::scratch_bytes(count, count);
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduceByKey::offset_bytes(std::size_t count) noexcept {
  return round_up((count + 1) * sizeof(std::uint32_t), 16);
}

}  // namespace scoria::detail
