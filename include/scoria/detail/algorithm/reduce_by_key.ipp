#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <scoria/algorithm/reduce_by_key.hpp>
#include <scoria/detail/algorithm/reduce_plan.hpp>
#include <scoria/detail/core/shared.hpp>

namespace scoria::detail {

[[nodiscard]] inline ScanPlan plan_by_key(const Combiner& combiner, Operation operation, const ScanTuning& tuning,
                                          std::size_t count) {
  return {combiner, Combiner::Shader::segmented_scan, operation, algorithm_constants::output_run_totals, tuning, count};
}

SCORIA_DETAIL_INLINE UntypedReduceByKey::UntypedReduceByKey(std::shared_ptr<const Combiner> combiner,
                                                            const std::optional<ScanTuning>& tuning)
    : combiner_(std::move(combiner)),
      counter_(new_shared<const Combiner>(combiner_->device(), "ReduceByKey", SumTypes{{.bytes = 0}, {}})),
      tuning_(checked(tuning.value_or(algorithm_tuning(combiner_->device().info()).reduce_by_key))) {}

SCORIA_DETAIL_INLINE UntypedReduceByKey::UntypedReduceByKey(const Device& device, const SumTypes& types,
                                                            const std::optional<ScanTuning>& tuning)
    : UntypedReduceByKey(new_shared<const Combiner>(device, "ReduceByKey", types), tuning) {}

SCORIA_DETAIL_INLINE UntypedReduceByKey::UntypedReduceByKey(const Device& device, const UntypedOperator& combine,
                                                            const std::optional<ScanTuning>& tuning)
    : UntypedReduceByKey(new_shared<const Combiner>(device, "ReduceByKey", combine), tuning) {}

SCORIA_DETAIL_INLINE void UntypedReduceByKey::record(Commands& cmd, std::optional<Operation> operation,
                                                     const Runs& keys, const Inputs* values, const Bytes& run_keys,
                                                     const Bytes& results, const Span<std::uint32_t>& runs,
                                                     const ReduceByKeyOptions& options) const {
  const Combiner& combiner = values != nullptr ? *combiner_ : *counter_;
  const Call call("ReduceByKey", combiner.device(), cmd);
  combiner.expect_operation(call, operation);
  const std::uint32_t capacity = call.length("the span of keys", keys.size());
  ScanJob job{.in = values != nullptr ? combiner.source(call, *values) : Source{capacity},
              .target = results,
              .count = options.count,
              .totals = bytes_of(runs),
              .run_keys = run_keys,
              .positions = options.positions};
  job.cut_by(keys);
  const std::size_t room = combiner.results_in(call, "the span of results", results);
  call.expect_size("the span of values", job.in.length, capacity, "one for each key");
  call.expect_room("the span of run keys", run_keys.size() / job.key.bytes, capacity, "every key may be a run");
  call.expect_room("the span of results", room, capacity, "every key may be a run");
  call.expect_size("the number of runs", runs.size(), 1, "it is one count");
  expect_positions(call, operation.value_or(Operation::sum), options.positions, room);
  call.expect_count("the count", options.count);
  const std::initializer_list<Call::Operand> written{{"the span of run keys", run_keys.bytes()},
                                                     {"the span of results", results.bytes()},
                                                     {"the number of runs", runs.bytes()},
                                                     {"the span of positions", options.positions.bytes()},
                                                     {"scratch", options.scratch.bytes()}};
  call.expect_usable({{"the span of keys", job.cuts.bytes()},
                      {"the span of values", job.in.span.bytes()},
                      {"the count", options.count.bytes()}},
                     written);
  job.in.map.expect_apart(call, written);
  const ScanPlan plan = plan_by_key(combiner, operation.value_or(Operation::sum), tuning_, capacity);
  plan.look_back().check_loops(combiner.device());

  job.board = plan.look_back().take_board(call, options.scratch);
  const Kernel& kernel = plan.kernel("reduce by key", job);
  const Clear clear(combiner_->kernels(), job.board.to_clear());
  const auto step = cmd.step("reduce by key");
  clear.record(cmd);
  ScanPlan::dispatch(cmd, kernel, plan.look_back().tiling().tiles(), job);
}

SCORIA_DETAIL_INLINE std::size_t UntypedReduceByKey::scratch_bytes(std::size_t count) const {
  check_length("ReduceByKey", "the span for scratch_bytes", count);
  const auto bytes = [&](const Combiner& combiner, Operation operation) {
    return plan_by_key(combiner, operation, tuning_, count).look_back().scratch_bytes();
  };
  return (std::max)(
      {bytes(*combiner_, Operation::sum), bytes(*combiner_, Operation::minimum), bytes(*counter_, Operation::sum)});
}

}  // namespace scoria::detail
