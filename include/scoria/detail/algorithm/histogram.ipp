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
#include <scoria/detail/dispatch/kernel_family.hpp>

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
struct HistogramJob {
  HistogramJob(const Call& call, NumberType type, const ConstBytes& input, const Segments* segments,
               const Span<std::uint32_t>& output, const ConstWords& device_count)
      : in(input),
        offsets(offsets_of(segments)),
        counts(output),
        count(device_count),
        capacity(call.length("the input", input.size() / type.bytes)),
        rows(segments != nullptr ? call.length("the span of offsets", segments->count_in(capacity)) : 1) {
    call.expect_count("the count", count);
    counters = call.length("the span of counts", counts.size());
    if (counters == UINT32_MAX) call.refuse("the span of counts has ", counters, " elements, one too many.");
  }

  ConstBytes in;
  ConstWords offsets;
  Span<std::uint32_t> counts;
  ConstWords count;
  std::uint32_t capacity;
  /// Or segments.
  std::uint32_t rows;
  std::uint32_t counters = 0;
};

[[nodiscard]] inline const Kernel& counting_kernel(const KernelFamily& kernels, const HistogramTuning& tuning,
                                                   NumberType type, bool in_shared, bool by_offsets) {
  KernelOptions options = tile_kernel(in_shared ? "histogram" : "histogram of many", tuning.tile, type,
                                      in_shared ? tuning.shared_counters : 0);
  options.constants.emplace_back(algorithm_constants::id_cut, by_offsets);
  return kernels.get(spirv::histogram, options);
}

/// The step that counts a job with one or more rows into the `bins` that its elements can reach. Make it before
/// anything is recorded, as it may compile.
class Counting {
 public:
  Counting(const KernelFamily& kernels, const HistogramTuning& tuning, NumberType type, const HistogramJob& job,
           std::uint32_t bins)
      : job_(job), bins_(bins), stretch_(job.capacity / job.rows) {
    if (job.capacity == 0 || bins == 0) return;
    const std::uint32_t tile = tuning.tile.size() * (16 / type.bytes);
    std::uint32_t usual_length = stretch_;
    if (job.offsets.empty()) {
      const std::uint32_t tiles = divide_up(stretch_, tile);
      parts_ = divide_up(tiles, (std::min)(divide_up(tiles, divide_up(tuning.groups, job.rows)), most_tiles));
      groups_ = std::uint64_t{job.rows} * parts_;
      usual_length /= parts_;
    } else {
      const std::uint32_t tiles = divide_up(divide_up(job.capacity, tile), tuning.groups);
      stretch_ = tile * (std::min)(tiles, most_lone_rounds * tuning.tile.threads / tile);
      groups_ = divide_up(job.capacity, stretch_);
      usual_length = std::clamp(usual_length, 1U, stretch_);
    }
    // One copy for each bank at most, and no more than a short row pays for.
    const std::uint32_t used = type.bytes == 1 ? 256 : bins;
    copies_ = std::bit_floor((std::min)({tuning.shared_counters / used, divide_up(usual_length, used), 32U}));
    kernel_ = &counting_kernel(kernels, tuning, type, copies_ != 0, !job.offsets.empty());
  }

  /// With an estimate, `edges` is a table of ordered keys.
  void record(Commands& cmd, const ConstBytes& edges, const std::optional<BinEstimate>& estimate) const {
    if (kernel_ == nullptr) return;
    const BinEstimate guess = estimate.value_or(BinEstimate{});
    (*kernel_)(cmd, grid_for(cmd.device(), groups_), reads(job_.in), reads(edges), updates(job_.counts),
               reads(job_.count), reads(job_.offsets), job_.capacity, stretch_, job_.rows, parts_,
               job_.counters / job_.rows, bins_, estimate ? 1U : 0U, copies_, guess.origin, guess.scale,
               guess.certainty);
  }

 private:
  // These limits on a workgroup's work keep its loops within what lavapipe runs.
  static constexpr std::uint32_t most_tiles = 32;
  static constexpr std::uint32_t most_lone_rounds = 256;

  const HistogramJob& job_;
  std::uint32_t bins_;
  std::uint32_t stretch_;
  std::uint32_t parts_ = 1;
  std::uint32_t copies_ = 0;
  std::uint64_t groups_ = 0;
  const Kernel* kernel_ = nullptr;
};

SCORIA_DETAIL_INLINE UntypedHistogram::UntypedHistogram(const Device& device, NumberType type,
                                                        const std::optional<HistogramTuning>& tuning)
    : type_(type),
      tuning_(histogram_tuning(device, tuning)),
      prepare_(device, spirv::histogram_edges, tile_kernel("histogram edges", tuning_.tile, type)),
      counting_(new_shared<const KernelFamily>(device)) {
  static_cast<void>(counting_kernel(*counting_, tuning_, type, true, false));
}

SCORIA_DETAIL_INLINE void UntypedHistogram::even(Commands& cmd, const ConstBytes& in, const Segments* segments,
                                                 const Span<std::uint32_t>& counts,
                                                 const EvenHistogramOptions& options) const {
  const Call call("Histogram", prepare_.device(), cmd);
  call.expect_usable({{"the input", in.bytes()},
                      {"the span of offsets", offsets_of(segments).bytes()},
                      {"the count", options.count.bytes()}},
                     {{"the span of counts", counts.bytes()}, {"scratch", options.scratch.bytes()}});
  const HistogramJob job(call, type_, in, segments, counts, options.count);
  if (job.rows == 0) return call.expect_size("the span of counts", counts.size(), 0, "the input has no segments");
  if (job.counters == 0 || job.counters % job.rows != 0) {
    call.refuse("the span of counts has ", job.counters, " elements, but needs one or more bins for each of ", job.rows,
                " segments, as many for all.");
  }
  const std::uint32_t bins = job.counters / job.rows;
  const EvenBins even(call, type_, options.low, options.high, bins);
  const Bytes table = call.scratch(options.scratch, scratch_bytes(bins));
  const Counting counting(*counting_, tuning_, type_, job, even.reachable());

  const auto step = cmd.step("histogram");
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  prepare_(cmd, grid_for(cmd.device(), job.counters / tuning_.tile.threads + 1), writes(counts), writes(table),
           bits(even.low()), bits(even.high()), bits(even.width()), bins, job.counters);
  counting.record(cmd, table, even.estimate());
}

SCORIA_DETAIL_INLINE void UntypedHistogram::edges(Commands& cmd, const ConstBytes& in, const Segments* segments,
                                                  const ConstBytes& edges, const Span<std::uint32_t>& counts,
                                                  const HistogramOptions& options) const {
  const Call call("Histogram", prepare_.device(), cmd);
  call.expect_usable({{"the input", in.bytes()},
                      {"the span of offsets", offsets_of(segments).bytes()},
                      {"the span of edges", edges.bytes()},
                      {"the count", options.count.bytes()}},
                     {{"the span of counts", counts.bytes()}});
  const HistogramJob job(call, type_, in, segments, counts, options.count);
  call.expect_room("the span of edges", edges.size() / type_.bytes, 2, "n bins take n + 1 edges");
  const std::uint32_t bins = call.length("the span of edges", edges.size() / type_.bytes) - 1;
  call.expect_size("the span of counts", counts.size(), std::size_t{bins} * job.rows,
                   "for each segment, one fewer than the edges");
  if (job.rows == 0) return;
  const Counting counting(*counting_, tuning_, type_, job, bins);

  const auto step = cmd.step("histogram");
  const std::uint64_t unused = 0;
  prepare_(cmd, grid_for(cmd.device(), divide_up(job.counters, tuning_.tile.threads)), writes(counts), BufferAccess{},
           unused, unused, unused, bins, job.counters);
  counting.record(cmd, edges, std::nullopt);
}

SCORIA_DETAIL_INLINE std::size_t UntypedHistogram::scratch_bytes(std::size_t bins) const {
  check_length("Histogram", "the span for scratch_bytes", bins);
  return (bins + 1) * table_bytes(type_);
}

}  // namespace scoria::detail
