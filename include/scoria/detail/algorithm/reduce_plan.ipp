#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <scoria/detail/algorithm/generated/reduce.hpp>
#include <scoria/detail/algorithm/generated/reduce_segments.hpp>
#include <scoria/detail/algorithm/reduce_plan.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

template <class... More>
void ReduceKernels::dispatch(Commands& cmd, std::uint64_t groups, const Reduction& job, bool last,
                             const More&... more) const {
  const bool greatest = job.operation == ReduceOperation::maximum;
  const Bytes results = last ? job.results : Bytes();
  const Span<std::uint32_t> positions = last ? job.positions : Span<std::uint32_t>();
  const Kernel& kernel = job.operation == ReduceOperation::sum ? sum_ : extreme_;
  kernel(cmd, grid_for(cmd.device(), groups), reads(job.in), reads(job.count), writes(results), writes(positions),
         greatest ? type_.lowest_bits() : type_.highest_bits(), capacity(job), greatest ? ~0U : 0U, more...);
}

SCORIA_DETAIL_INLINE ReduceKernels::ReduceKernels(const Device& device, NumberType type, SpirvWords narrow,
                                                  SpirvWords wide, SpirvWords f64, const KernelOptions& options)
    : type_(type),
      sum_(device, choose_adding(device, "Reduce", type, narrow, wide, f64), specialised(options, false)),
      extreme_(device, type.choose(narrow, wide), specialised(options, true)) {}

SCORIA_DETAIL_INLINE std::uint32_t ReduceKernels::capacity(const Reduction& job) const noexcept {
  return static_cast<std::uint32_t>(job.in.size() / type_.bytes);
}

SCORIA_DETAIL_INLINE KernelOptions ReduceKernels::specialised(KernelOptions options, bool extreme) const {
  options.name += extreme ? " extreme" : " sum";
  options.constants.emplace_back(1, type_.kind_constant());
  options.constants.emplace_back(6, extreme);
  return options;
}

SCORIA_DETAIL_INLINE WholeReduce::WholeReduce(const Device& device, NumberType type, const ReduceTuning& tuning)
    : tile_(std::size_t{checked(tuning).threads} * tuning.items * (16 / type.bytes)),
      kernels_(device, type, spirv::reduce, spirv::reduce_wide, spirv::reduce_f64,
               {.name = "reduce", .constants = {{0, tuning.threads}, {2, tuning.items}}}) {}

SCORIA_DETAIL_INLINE std::size_t WholeReduce::scratch_bytes(std::size_t count) const noexcept {
  std::size_t partials = 0;
  for (std::size_t tiles = divide_up(count, tile_); tiles > 1; tiles = divide_up(tiles, tile_)) partials += tiles;
  return partials * ReduceKernels::partial_bytes;
}

SCORIA_DETAIL_INLINE void WholeReduce::record(Commands& cmd, const Reduction& job, const Bytes& scratch) const {
  const auto step = cmd.step("reduce");
  Bytes unused = scratch;
  Bytes below;
  std::uint32_t level = 0;
  for (std::size_t tiles = divide_up(std::size_t{kernels_.capacity(job)}, tile_); tiles > 1;
       tiles = divide_up(tiles, tile_)) {
    const Bytes partials = unused.subspan(0, tiles * ReduceKernels::partial_bytes);
    kernels_.dispatch(cmd, tiles, job, false, reads(below), writes(partials), level++);
    unused = unused.subspan(partials.size());
    below = partials;
  }
  kernels_.dispatch(cmd, 1, job, true, reads(below), writes(Bytes()), level);
}

SCORIA_DETAIL_INLINE SegmentedReduce::SegmentedReduce(const Device& device, NumberType type)
    : kernels_(device, type, spirv::reduce_segments, spirv::reduce_segments_wide, spirv::reduce_segments_f64,
               {.name = "reduce segments", .constants = {{0, threads}}}) {}

SCORIA_DETAIL_INLINE std::size_t SegmentedReduce::scratch_bytes(std::size_t count, std::size_t longest) noexcept {
  std::size_t partials = 0;
  for (std::uint64_t block = fan; has_level(block, longest); block *= fan) partials += count / block;
  return partials * ReduceKernels::partial_bytes;
}

SCORIA_DETAIL_INLINE void SegmentedReduce::record(Commands& cmd, const Reduction& job, const Segments& segments,
                                                  std::uint32_t segment_capacity, const ConstWords& segment_count,
                                                  const Bytes& pyramid) const {
  const auto step = cmd.step("reduce segments");
  const std::uint32_t capacity = kernels_.capacity(job);
  std::size_t built = 0;
  std::uint32_t top = 0;
  for (std::uint64_t block = fan; has_level(block, longest(segments, capacity)); block *= fan) {
    const auto blocks = static_cast<std::uint32_t>(capacity / block);
    const Bytes level = pyramid.subspan(built, blocks * ReduceKernels::partial_bytes);
    kernels_.dispatch(cmd, groups_for(capacity, blocks), job, false, reads(ConstWords()), reads(ConstWords()),
                      reads(pyramid.subspan(0, built)), writes(level), blocks, static_cast<std::uint32_t>(block),
                      top++);
    built += level.size();
  }
  kernels_.dispatch(cmd, groups_for(capacity, segment_capacity), job, true, reads(segments.offset_span()),
                    reads(segment_count), reads(pyramid), writes(Bytes()), segment_capacity, segments.row_length(),
                    top);
}

SCORIA_DETAIL_INLINE std::size_t SegmentedReduce::longest(const Segments& segments, std::size_t count) noexcept {
  return segments.row_length() != 0 ? std::min<std::size_t>(segments.row_length(), count) : count;
}

SCORIA_DETAIL_INLINE bool SegmentedReduce::has_level(std::uint64_t block, std::uint64_t longest) noexcept {
  return 8 * block <= longest;
}

SCORIA_DETAIL_INLINE std::uint64_t SegmentedReduce::groups_for(std::uint64_t elements,
                                                               std::uint64_t segments) noexcept {
  const std::uint64_t members = std::clamp(elements / elements_per_member, segments, segments * largest_team);
  const std::uint64_t batches = divide_up(members, threads);
  return std::clamp<std::uint64_t>(8192, divide_up(batches, 16), batches);
}

}  // namespace scoria::detail
