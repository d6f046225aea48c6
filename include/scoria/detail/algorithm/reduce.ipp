#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/detail/algorithm/reduce_plan.hpp>
#include <scoria/detail/core/shared.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedReduce::UntypedReduce(const Device& device, const SumTypes& types,
                                                  const std::optional<ReduceTuning>& tuning)
    : combiner_(new_shared<const Combiner>(device, "Reduce", types)),
      tuning_(checked(tuning.value_or(algorithm_tuning(device).reduce))) {
  static_cast<void>(WholeReduce(*combiner_, tuning_, UINT32_MAX).kernel(Operation::sum, {}));
}

SCORIA_DETAIL_INLINE UntypedReduce::UntypedReduce(const Device& device, const UntypedOperator& combine,
                                                  const std::optional<ReduceTuning>& tuning)
    : combiner_(new_shared<const Combiner>(device, "Reduce", combine)) {
  const ScanTuning row = whole_scan_tuning(algorithm_tuning(device), *combiner_);
  tuning_ = checked(tuning.value_or(ReduceTuning{row.threads, row.items, row.fewest_tiles}));
}

SCORIA_DETAIL_INLINE void UntypedReduce::record(Commands& cmd, std::optional<Operation> operation, const Inputs& in,
                                                const Segments* segments, const Bytes& results,
                                                const ReduceOptions& options) const {
  const Call call("Reduce", combiner_->device(), cmd);
  combiner_->expect_operation(call, operation);
  const Reduction job{operation.value_or(Operation::sum), combiner_->source(call, in), options.count, results,
                      options.positions};
  const std::uint32_t wanted =
      segments != nullptr ? call.length("the span of segments", segments->count_in(job.in.length)) : 1;
  call.expect_size("the span of results", combiner_->results_in(call, "the span of results", results), wanted,
                   segments != nullptr ? "one for each segment" : "a whole span has one result");
  expect_positions(call, job.operation, options.positions, wanted);
  call.expect_count("the count", options.count);
  call.expect_count("the segment count", options.segment_count);
  if (segments == nullptr && is_given(options.segment_count)) call.refuse("a segment count needs Segments.");
  const std::initializer_list<Call::Operand> written{{"the span of results", results.bytes()},
                                                     {"the span of positions", options.positions.bytes()},
                                                     {"scratch", options.scratch.bytes()}};
  call.expect_usable({{"the input", job.in.span.bytes()},
                      {"the span of offsets", offsets_of(segments).bytes()},
                      {"the count", options.count.bytes()},
                      {"the segment count", options.segment_count.bytes()}},
                     written);
  job.in.map.expect_apart(call, written);

  if (segments == nullptr) {
    const WholeReduce whole(*combiner_, tuning_, job.in.length);
    const Bytes tally = call.lasting_scratch(options.scratch, "tally", whole.tally_bytes());
    whole.record(cmd, job, tally.empty() ? call.scratch(options.scratch, whole.scratch_bytes()) : Bytes(), tally);
    return;
  }
  const SegmentedReduce each(*combiner_, *segments, job.in.length);
  const Bytes pyramid = call.scratch(options.scratch, each.scratch_bytes());
  if (wanted != 0) each.record(cmd, job, wanted, options.segment_count, pyramid);
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduce::scratch_bytes(std::size_t count, const Segments* segments) const {
  check_length("Reduce", "the span for scratch_bytes", count);
  if (segments == nullptr) return WholeReduce(*combiner_, tuning_, count).scratch_bytes();
  return SegmentedReduce(*combiner_, *segments, count).scratch_bytes();
}

}  // namespace scoria::detail
