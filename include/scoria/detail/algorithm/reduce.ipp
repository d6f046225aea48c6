#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/detail/algorithm/reduce_plan.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

inline void expect_positions(const Call& call, ReduceOperation operation, const Span<std::uint32_t>& positions,
                             std::size_t results) {
  if (!is_given(positions)) return;
  if (operation == ReduceOperation::sum) call.refuse("a sum has no position. Leave the positions out.");
  call.expect_size("the span of positions", positions.size(), results, "one for each result");
}

SCORIA_DETAIL_INLINE UntypedReduce::UntypedReduce(const Device& device, NumberType type, const ReduceTuning& tuning)
    : device_(device),
      type_(type),
      tuning_(tuning),
      whole_(std::make_shared<const WholeReduce>(device, type, tuning)),
      segmented_(std::make_shared<const SegmentedReduce>(device, type)) {}

SCORIA_DETAIL_INLINE void UntypedReduce::record(Commands& cmd, ReduceOperation operation, const ConstBytes& in,
                                                const Segments* segments, const Bytes& results,
                                                const ReduceOptions& options) const {
  const Call call("Reduce", device_, cmd);
  const std::uint32_t capacity = call.length("the input", in.size() / type_.bytes);
  const std::uint32_t wanted =
      segments != nullptr ? call.length("the span of segments", segments->count_in(capacity)) : 1;
  call.expect_size("the span of results", results.size() / type_.bytes, wanted,
                   segments != nullptr ? "one for each segment" : "a whole span has one result");
  expect_positions(call, operation, options.positions, wanted);
  call.expect_count("the count", options.count);
  call.expect_count("the segment count", options.segment_count);
  if (segments == nullptr && is_given(options.segment_count)) call.refuse("a segment count needs Segments.");
  call.expect_usable({{"the input", in.bytes()},
                      {"the span of offsets", segments != nullptr ? segments->offset_span().bytes() : ByteRange{}},
                      {"the count", options.count.bytes()},
                      {"the segment count", options.segment_count.bytes()}},
                     {{"the span of results", results.bytes()},
                      {"the span of positions", options.positions.bytes()},
                      {"scratch", options.scratch.bytes()}});

  const Bytes scratch = call.scratch(options.scratch, scratch_bytes(capacity, segments));
  const Reduction job{operation, in, options.count, results, options.positions};
  if (segments == nullptr) {
    whole_->record(cmd, job, scratch);
  } else if (wanted != 0) {
    segmented_->record(cmd, job, *segments, wanted, options.segment_count, scratch);
  }
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduce::scratch_bytes(std::size_t count, const Segments* segments) const {
  check_length("Reduce", "the span for scratch_bytes", count);
  if (segments == nullptr) return whole_->scratch_bytes(count);
  return SegmentedReduce::scratch_bytes(count, SegmentedReduce::longest(*segments, count));
}

}  // namespace scoria::detail
