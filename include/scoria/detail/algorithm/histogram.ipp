#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <scoria/algorithm/histogram.hpp>
#include <scoria/detail/algorithm/even_bins.hpp>
#include <scoria/detail/algorithm/generated/histogram.hpp>
#include <scoria/detail/algorithm/generated/histogram_edges.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>

namespace scoria::detail {

[[nodiscard]] inline HistogramTuning histogram_tuning(const Device& device,
                                                      const std::optional<HistogramTuning>& given) {
  // Large workgroups share the cost of clearing and publishing their counters. Hopper's row was measured on an H100.
  constexpr std::uint32_t room = 32 * 1024;
  const HistogramTuning hopper{{1024, 2}, 4096, 2 * device.info().compute_units.value_or(128)};
  const HistogramTuning tuning =
      given.value_or(tuning_row<HistogramTuning>(device.info(), {{nvidia_gpus, hopper},
                                                                 {{Architecture::cpu}, {.tile = {64, 1}, .groups = 64}},
                                                                 {any_device_with(512, room), {{512, 4}, 4096}}}));
  check_tuning(tuning.tile.items <= 4, "items", tuning.tile.items, "from 1 to 4");
  check_tuning(tuning.shared_counters >= 256 && tuning.shared_counters <= 65536, "shared_counters",
               tuning.shared_counters, "from 256 to 65536");
  check_tuning(tuning.groups >= 1, "groups", tuning.groups, "at least 1");
  return tuning;
}

/// A call's input and counts, checked.
struct UntypedHistogram::Job {
  Job(const Call& call, NumberType type, const ConstBytes& input, const Segments* segments,
      const Span<std::uint32_t>& output, const ConstWords& device_count)
      : in(input),
        counts(output),
        count(device_count),
        capacity(call.length("the input", input.size() / type.bytes)),
        row_length(segments != nullptr ? segments->row_length() : capacity) {
    if (segments != nullptr) {
      if (row_length == 0) call.refuse("it takes Segments::rows, not offsets. Make a call for each segment.");
      rows = static_cast<std::uint32_t>(segments->count_in(capacity));
    }
    call.expect_count("the count", count);
    counters = call.length("the span of counts", counts.size());
    if (counters == UINT32_MAX) call.refuse("the span of counts has ", counters, " elements, one too many.");
  }

  ConstBytes in;
  Span<std::uint32_t> counts;
  ConstWords count;
  std::uint32_t capacity;
  std::uint32_t row_length;
  std::uint32_t rows = 1;
  std::uint32_t counters = 0;
};

SCORIA_DETAIL_INLINE UntypedHistogram::UntypedHistogram(const Device& device, NumberType type,
                                                        const std::optional<HistogramTuning>& tuning)
    : type_(type),
      tuning_(histogram_tuning(device, tuning)),
      prepare_(device, spirv::histogram_edges, tile_kernel("histogram edges", tuning_.tile, type)),
      count_(device, spirv::histogram, tile_kernel("histogram", tuning_.tile, type, tuning_.shared_counters)) {
  if (type.bytes != 1)
    count_many_.emplace(device, spirv::histogram, tile_kernel("histogram of many", tuning_.tile, type));
}

SCORIA_DETAIL_INLINE void UntypedHistogram::even(Commands& cmd, const ConstBytes& in, const Segments* rows,
                                                 const Span<std::uint32_t>& counts,
                                                 const EvenHistogramOptions& options) const {
  const Call call("Histogram", count_.device(), cmd);
  call.expect_usable({{"the input", in.bytes()}, {"the count", options.count.bytes()}},
                     {{"the span of counts", counts.bytes()}, {"scratch", options.scratch.bytes()}});
  const Job job(call, type_, in, rows, counts, options.count);
  if (job.rows == 0) return call.expect_size("the span of counts", counts.size(), 0, "the input has no rows");
  if (job.counters == 0 || job.counters % job.rows != 0) {
    call.refuse("the span of counts has ", job.counters, " elements, but needs one or more bins for each of ", job.rows,
                " rows, as many for all.");
  }
  const std::uint32_t bins = job.counters / job.rows;
  const EvenBins even(call, type_, options.low, options.high, bins);
  const Bytes table = call.scratch(options.scratch, scratch_bytes(bins));

  const auto step = cmd.step("histogram");
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  prepare_(cmd, grid_for(cmd.device(), job.counters / tuning_.tile.threads + 1), writes(counts), writes(table),
           bits(even.low()), bits(even.high()), bits(even.width()), bins, job.counters);
  const BinEstimate estimate = even.estimate();
  count(cmd, job, table, even.reachable(), &estimate);
}

SCORIA_DETAIL_INLINE void UntypedHistogram::edges(Commands& cmd, const ConstBytes& in, const Segments* rows,
                                                  const ConstBytes& edges, const Span<std::uint32_t>& counts,
                                                  const HistogramOptions& options) const {
  const Call call("Histogram", count_.device(), cmd);
  call.expect_usable(
      {{"the input", in.bytes()}, {"the span of edges", edges.bytes()}, {"the count", options.count.bytes()}},
      {{"the span of counts", counts.bytes()}});
  const Job job(call, type_, in, rows, counts, options.count);
  call.expect_room("the span of edges", edges.size() / type_.bytes, 2, "n bins take n + 1 edges");
  const std::uint32_t bins = call.length("the span of edges", edges.size() / type_.bytes) - 1;
  call.expect_size("the span of counts", counts.size(), std::size_t{bins} * job.rows,
                   "for each row, one fewer than the edges");
  if (job.rows == 0) return;

  const auto step = cmd.step("histogram");
  const std::uint64_t unused = 0;
  prepare_(cmd, grid_for(cmd.device(), divide_up(job.counters, tuning_.tile.threads)), writes(counts), BufferAccess{},
           unused, unused, unused, bins, job.counters);
  count(cmd, job, edges, bins, nullptr);
}

SCORIA_DETAIL_INLINE std::size_t UntypedHistogram::scratch_bytes(std::size_t bins) const {
  check_length("Histogram", "the span for scratch_bytes", bins);
  return (bins + 1) * table_bytes(type_);
}

SCORIA_DETAIL_INLINE void UntypedHistogram::count(Commands& cmd, const Job& job, const ConstBytes& edges,
                                                  std::uint32_t bins, const BinEstimate* estimate) const {
  if (job.capacity == 0 || bins == 0) return;
  // A limit on a workgroup's tiles keeps its loops within what lavapipe runs.
  constexpr std::uint32_t most_tiles = 32;
  const std::uint32_t tiles = divide_up(job.row_length, tuning_.tile.size() * (16 / type_.bytes));
  const std::uint32_t parts =
      divide_up(tiles, (std::min)(divide_up(tiles, divide_up(tuning_.groups, job.rows)), most_tiles));
  // One copy for each bank at most, and no more than a short row pays for.
  const std::uint32_t used = type_.bytes == 1 ? 256 : bins;
  const std::uint32_t copies =
      std::bit_floor((std::min)({tuning_.shared_counters / used, divide_up(job.row_length / parts, used), 32U}));
  const BinEstimate guess = estimate != nullptr ? *estimate : BinEstimate{};
  const Kernel& kernel = copies != 0 ? count_ : *count_many_;
  kernel(cmd, grid_for(cmd.device(), std::uint64_t{job.rows} * parts), reads(job.in), reads(edges), updates(job.counts),
         reads(job.count), job.capacity, job.row_length, job.rows, parts, job.counters / job.rows, bins,
         estimate != nullptr ? 1U : 0U, copies, guess.origin, guess.scale, guess.certainty);
}

}  // namespace scoria::detail
