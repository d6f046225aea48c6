#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <scoria/algorithm/scan.hpp>
#include <scoria/detail/algorithm/generated/mark_segments.hpp>
#include <scoria/detail/algorithm/scan_plan.hpp>
#include <scoria/detail/core/shared.hpp>

namespace scoria::detail {

/// One scan. Its scratch holds the bits of offsets, then the board, then an initial value that is too large to push.
class ScanCall {
 public:
  ScanCall(const Combiner& combiner, Cuts cuts, Operation operation, const ScanTuning& whole,
           const ScanTuning& segmented, std::size_t count)
      : combiner_(combiner),
        cuts_(cuts),
        plan_(choose_plan(operation, whole, segmented, count)),
        bit_bytes_(has_offsets() ? 16 + 16 * divide_up(count, 128) : 0) {}

  [[nodiscard]] std::size_t scratch_bytes() const {
    return bit_bytes_ + plan_.look_back().scratch_bytes() + (pushes_initial() ? 0 : combiner_.result_type().bytes);
  }

  [[nodiscard]] const Kernel& kernel() const {
    return plan_.kernel(plan_.is_segmented() ? "scan segments" : "scan", job_);
  }

  void check(const Call& call, Source in, const Bytes& out, const ScanOptions& options, bool inclusive) {
    using namespace algorithm_constants;
    const bool uses_operator = combiner_.is_users() && options.operation == Operation::sum;
    combiner_.expect_operation(call, uses_operator ? std::nullopt : std::optional(options.operation));
    const std::size_t outputs = combiner_.results_in(call, "the output", out);
    const bool appends = is_whole() && !inclusive && outputs == std::size_t{in.length} + 1;
    if (!appends) call.expect_size("the output", outputs, in.length, "one for each input");
    const bool in_place =
        is_in_place(out.bytes(), in.span.bytes()) && combiner_.source_type().bytes == combiner_.result_type().bytes;
    job_ = {.in = std::move(in), .target = out, .count = options.count};
    job_.flags = (inclusive ? flag_inclusive : 0) | (appends ? flag_append_total : 0) | (in_place ? flag_in_place : 0);
    call.expect_count("the count", options.count);
    check_cuts(call, options);
    check_initial(call, options.initial);
    check_total(call, options.total);
    const std::initializer_list<Call::Operand> written{{"the output", out.bytes()},
                                                       {"the total", options.total.memory().bytes()},
                                                       {"scratch", options.scratch.bytes()}};
    call.expect_usable({{"the input", in_place ? ByteRange{} : job_.in.span.bytes()},
                        {"the count", options.count.bytes()},
                        {"the span of keys", job_.cuts.bytes()},
                        {"the span of offsets", has_offsets() ? cuts_.segments->offset_span().bytes() : ByteRange{}},
                        {"the segment count", options.segment_count.bytes()},
                        {"the initial value", options.initial.memory().bytes()}},
                       written);
    job_.in.map.expect_apart(call, written);
    plan_.look_back().check_loops(combiner_.device());
  }

  void record(const Call& call, Commands& cmd, const ScanOptions& options) {
    if (job_.in.length == 0 && job_.target.empty() && job_.totals.empty()) return;
    const bool stages_initial = !initial_.empty() && !pushes_initial();
    Bytes scratch;
    if (stages_initial || has_offsets()) {
      scratch = call.scratch(options.scratch, scratch_bytes(), stages_initial ? VK_BUFFER_USAGE_TRANSFER_DST_BIT : 0);
      job_.board = plan_.look_back().plain_board(scratch.subspan(bit_bytes_));
    } else {
      job_.board = plan_.look_back().take_board(call, options.scratch);
    }
    const Kernel& scan = kernel();
    const Clear clear(combiner_.kernels(), has_offsets() ? scratch.subspan(0, bit_bytes_ + job_.board.memory.size())
                                                         : job_.board.to_clear());
    const Kernel* mark = has_offsets() ? &marking_kernel() : nullptr;

    const auto step = cmd.step("scan");
    if (stages_initial) {
      job_.device_initial = scratch.subspan(scratch.size() - initial_.size());
      fill_bytes(cmd, job_.device_initial.bytes(), std::as_bytes(std::span(initial_)));
    }
    clear.record(cmd);
    if (mark != nullptr) mark_segments(cmd, *mark, scratch.subspan(0, bit_bytes_), options.segment_count);
    ScanPlan::dispatch(cmd, scan, plan_.look_back().tiling().tiles(), job_);
  }

 private:
  static constexpr std::uint32_t marking_threads = 128;

  [[nodiscard]] bool is_whole() const noexcept { return cuts_.segments == nullptr && cuts_.runs == nullptr; }
  [[nodiscard]] bool has_offsets() const noexcept {
    return cuts_.segments != nullptr && cuts_.segments->row_length() == 0;
  }
  [[nodiscard]] bool pushes_initial() const noexcept {
    return combiner_.result_type().bytes <= sizeof job_.pushed_initial;
  }

  /// Rows that fill half of the smallest tile, and that start at whole packets, are scanned as whole spans are.
  [[nodiscard]] ScanPlan choose_plan(Operation operation, const ScanTuning& whole, const ScanTuning& segmented,
                                     std::size_t count) const {
    using algorithm_constants::output_prefixes;
    const auto as_whole = [&](std::size_t length, std::size_t rows) {
      return ScanPlan(combiner_, Combiner::Shader::scan, operation, output_prefixes, whole, length, rows);
    };
    if (is_whole()) return as_whole(count, 1);
    const std::size_t row = cuts_.segments != nullptr ? cuts_.segments->row_length() : 0;
    if (row != 0 && row % combiner_.packet_terms() == 0 && 2 * row >= as_whole(1, 1).look_back().tiling().tile_size()) {
      return as_whole(row, divide_up(count, row));
    }
    return {combiner_, Combiner::Shader::segmented_scan, operation, output_prefixes, segmented, count};
  }

  void check_cuts(const Call& call, const ScanOptions& options) {
    call.expect_count("the segment count", options.segment_count);
    if (is_given(options.segment_count) && !has_offsets()) call.refuse("a segment count needs Segments::offsets.");
    if (cuts_.runs != nullptr) {
      call.expect_size("the span of keys", cuts_.runs->size(), job_.in.length, "one for each input");
      job_.cut_by(*cuts_.runs);
    } else if (cuts_.segments != nullptr) {
      segment_capacity_ = call.length("the span of segments", cuts_.segments->count_in(job_.in.length));
      job_.cut = has_offsets() ? algorithm_constants::cut_bits : algorithm_constants::cut_rows;
      job_.row_length = cuts_.segments->row_length();
    }
  }

  void expect_one_result(const Call& call, std::string_view name, const Argument& span) const {
    if (span.type() != combiner_.result_type()) {
      call.refuse(name, " is ", describe(span.type()), ", but the results are ", describe(combiner_.result_type()),
                  ".");
    }
    call.expect_size(name, combiner_.results_in(call, name, span.memory()), 1, "it is one value");
  }

  void check_initial(const Call& call, const Argument& initial) {
    using namespace algorithm_constants;
    if (is_given(initial.memory())) {
      expect_one_result(call, "the initial value", initial);
      job_.initial = initial_on_device;
      job_.device_initial = initial.memory();
    } else if (!initial.value().empty()) {
      initial_ = initial.value();
      initial_.resize(combiner_.result_type().bytes);
      if (initial.type() != combiner_.result_type() &&
          !convert_value(initial, combiner_.result_type(), initial_.data())) {
        call.refuse("the initial value is ", describe(initial.type()), ", which does not convert without loss to ",
                    describe(combiner_.result_type()), ".");
      }
      job_.initial = pushes_initial() ? initial_pushed : initial_on_device;
      if (pushes_initial()) std::memcpy(&job_.pushed_initial, initial_.data(), initial_.size());
    }
  }

  void check_total(const Call& call, const Argument& total) {
    if (!is_given(total.memory()) && total.value().empty()) return;
    if (!total.writable()) call.refuse("the total is written, so it must be a span that is not const.");
    if (!is_whole()) call.refuse("segments have no one total. Use Reduce or ReduceByKey for theirs.");
    expect_one_result(call, "the total", total);
    job_.totals = *total.writable();
  }

  [[nodiscard]] const Kernel& marking_kernel() const {
    return combiner_.kernels().get(
        spirv::mark_segments,
        {.name = "mark segments", .constants = {{algorithm_constants::id_threads, marking_threads}}});
  }

  /// The scan then ends where the last segment does.
  void mark_segments(Commands& cmd, const Kernel& mark, const Bytes& bits, const ConstWords& segment_count) {
    mark(cmd, grid_for(cmd.device(), segment_capacity_ / marking_threads + 1), reads(cuts_.segments->offset_span()),
         reads(segment_count), reads(job_.count), updates(bits), segment_capacity_, job_.in.length);
    job_.cuts = bits;
    job_.count = bits.as<std::uint32_t>().subspan(1, 1);
  }

  const Combiner& combiner_;
  Cuts cuts_;
  ScanPlan plan_;
  std::size_t bit_bytes_;
  ScanJob job_;
  std::uint32_t segment_capacity_ = 0;
  /// The bytes of one from the host.
  std::string initial_;
};

SCORIA_DETAIL_INLINE UntypedScan::UntypedScan(std::shared_ptr<const Combiner> combiner,
                                              const std::optional<ScanTuning>& tuning)
    : combiner_(std::move(combiner)) {
  const AlgorithmTuning row = algorithm_tuning(combiner_->device());
  whole_ = checked(tuning.value_or(whole_scan_tuning(row, *combiner_)));
  segmented_ = tuning.value_or(row.segmented_scan);
}

SCORIA_DETAIL_INLINE UntypedScan::UntypedScan(const Device& device, const SumTypes& types,
                                              const std::optional<ScanTuning>& tuning)
    : UntypedScan(new_shared<const Combiner>(device, "Scan", types), tuning) {
  static_cast<void>(ScanCall(*combiner_, {}, Operation::sum, whole_, segmented_, UINT32_MAX).kernel());
}

SCORIA_DETAIL_INLINE UntypedScan::UntypedScan(const Device& device, const UntypedOperator& combine,
                                              const std::optional<ScanTuning>& tuning)
    : UntypedScan(new_shared<const Combiner>(device, "Scan", combine), tuning) {}

SCORIA_DETAIL_INLINE void UntypedScan::record(Commands& cmd, const Inputs& in, Cuts cuts, const Bytes& out,
                                              const ScanOptions& options, bool inclusive) const {
  const Call call("Scan", combiner_->device(), cmd);
  Source source = combiner_->source(call, in);
  ScanCall scan(*combiner_, cuts, options.operation, whole_, segmented_, source.length);
  scan.check(call, std::move(source), out, options, inclusive);
  scan.record(call, cmd, options);
}

SCORIA_DETAIL_INLINE std::size_t UntypedScan::scratch_bytes(std::size_t count, Cuts cuts) const {
  check_length("Scan", "the span for scratch_bytes", count);
  const auto bytes = [&](Operation operation) {
    return ScanCall(*combiner_, cuts, operation, whole_, segmented_, count).scratch_bytes();
  };
  return (std::max)(bytes(Operation::sum), bytes(Operation::minimum));
}

}  // namespace scoria::detail
