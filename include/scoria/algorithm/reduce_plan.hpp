// The dispatches of a reduction, for any type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/call.hpp>
#include <scoria/algorithm/generated/reduce.hpp>
#include <scoria/algorithm/generated/reduce_segments.hpp>
#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/segments.hpp>
#include <scoria/algorithm/tuning.hpp>

namespace scoria::detail {

enum class ReduceOperation { sum, minimum, maximum };

/// One reduction, its spans already checked.
struct Reduction {
  ReduceOperation operation = ReduceOperation::sum;
  ConstBytes in;
  ConstWords count;
  Bytes results;
  Span<std::uint32_t> positions;
};

/// One of the two reduction shaders, as a kernel that adds and one that finds extremes.
class ReduceKernels {
 public:
  /// The size of a partial result in scratch.
  static constexpr std::size_t partial_bytes = 16;

  ReduceKernels(const Device& device, NumberType type, SpirvWords narrow, SpirvWords wide, SpirvWords f64,
                const KernelOptions& options)
      : type_(type),
        sum_(device, type.choose_adding(device, "Reduce", narrow, wide, f64), specialised(options, false)),
        extreme_(device, type.choose(narrow, wide), specialised(options, true)) {}

  [[nodiscard]] std::uint32_t capacity(const Reduction& job) const noexcept {
    return static_cast<std::uint32_t>(job.in.size() / type_.bytes);
  }

  /// Passes the `Reduction` of shaders/partial.glsl, then `more`. Only the `last` dispatch gets the outputs.
  template <class... More>
  void dispatch(Commands& cmd, std::uint64_t groups, const Reduction& job, bool last, const More&... more) const {
    const bool greatest = job.operation == ReduceOperation::maximum;
    const Bytes results = last ? job.results : Bytes();
    const Span<std::uint32_t> positions = last ? job.positions : Span<std::uint32_t>();
    const Kernel& kernel = job.operation == ReduceOperation::sum ? sum_ : extreme_;
    kernel(cmd, grid_for(cmd.device(), groups), reads(job.in), reads(job.count), writes(results), writes(positions),
           greatest ? lowest_bits() : highest_bits(), capacity(job), greatest ? ~0U : 0U, more...);
  }

 private:
  [[nodiscard]] KernelOptions specialised(KernelOptions options, bool extreme) const {
    options.name += extreme ? " extreme" : " sum";
    options.constants.emplace_back(1, std::uint32_t{type_.kind});
    options.constants.emplace_back(6, extreme);
    return options;
  }

  [[nodiscard]] std::uint64_t sign_bit() const noexcept { return std::uint64_t{1} << (8 * type_.bytes - 1); }

  [[nodiscard]] std::uint64_t highest_bits() const noexcept {
    if (type_.kind == NumberType::floating) return type_.is_wide() ? 0x7FF0000000000000U : 0x7F800000U;
    return type_.kind == NumberType::signed_integer ? sign_bit() - 1 : UINT64_MAX;
  }

  [[nodiscard]] std::uint64_t lowest_bits() const noexcept {
    return type_.kind == NumberType::floating ? highest_bits() | sign_bit() : ~highest_bits();
  }

  NumberType type_;
  Kernel sum_;
  Kernel extreme_;
};

/// Reduces a whole span: tiles of elements to partials, then tiles of those, until one is left.
class WholeReduce {
 public:
  WholeReduce(const Device& device, NumberType type, const ReduceTuning& tuning)
      : tile_(std::size_t{checked(tuning).threads} * tuning.items * (16 / type.bytes)),
        kernels_(device, type, spirv::reduce, spirv::reduce_wide, spirv::reduce_f64,
                 {.name = "reduce", .constants = {{0, tuning.threads}, {2, tuning.items}}}) {}

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const noexcept {
    std::size_t partials = 0;
    for (std::size_t tiles = divide_up(count, tile_); tiles > 1; tiles = divide_up(tiles, tile_)) partials += tiles;
    return partials * ReduceKernels::partial_bytes;
  }

  void record(Commands& cmd, const Reduction& job) const {
    const Scratch scratch = cmd.scratch(scratch_bytes(kernels_.capacity(job)));
    const auto step = cmd.step("reduce");
    Bytes unused = scratch.span();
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

 private:
  std::size_t tile_;
  ReduceKernels kernels_;
};

/// Reduces segments with the help of a pyramid of partials: see shaders/reduce_segments.comp.
class SegmentedReduce {
 public:
  SegmentedReduce(const Device& device, NumberType type)
      : kernels_(device, type, spirv::reduce_segments, spirv::reduce_segments_wide, spirv::reduce_segments_f64,
                 {.name = "reduce segments", .constants = {{0, threads}}}) {}

  /// For `count` elements in segments of at most `longest`.
  [[nodiscard]] static std::size_t scratch_bytes(std::size_t count, std::size_t longest) noexcept {
    std::size_t partials = 0;
    for (std::uint64_t block = fan; has_level(block, longest); block *= fan) partials += count / block;
    return partials * ReduceKernels::partial_bytes;
  }

  /// `pyramid` has `scratch_bytes`; `segment_capacity` is the number of segments before `segment_count` is applied.
  void record(Commands& cmd, const Reduction& job, const Segments& segments, std::uint32_t segment_capacity,
              const ConstWords& segment_count, const Bytes& pyramid) const {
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

  [[nodiscard]] static std::size_t longest(const Segments& segments, std::size_t count) noexcept {
    return segments.row_length() != 0 ? std::min<std::size_t>(segments.row_length(), count) : count;
  }

 private:
  static constexpr std::uint32_t threads = 128;
  // As in the shader.
  static constexpr std::uint64_t fan = 64;
  static constexpr std::uint64_t elements_per_member = 8;
  static constexpr std::uint64_t largest_team = 32;

  /// A level pays once a segment can hold several of its blocks.
  static bool has_level(std::uint64_t block, std::uint64_t longest) noexcept { return 8 * block <= longest; }

  /// Enough for the largest teams that the shader may choose. Large grids take up to 16 turns a workgroup, so that
  /// little is launched in vain when a count on the device is far below the capacity.
  static std::uint64_t groups_for(std::uint64_t elements, std::uint64_t segments) noexcept {
    const std::uint64_t members = std::clamp(elements / elements_per_member, segments, segments * largest_team);
    const std::uint64_t batches = divide_up(members, threads);
    return std::clamp<std::uint64_t>(8192, divide_up(batches, 16), batches);
  }

  ReduceKernels kernels_;
};

}  // namespace scoria::detail
