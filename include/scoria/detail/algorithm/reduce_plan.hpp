// The dispatches of a reduction, for any type.
#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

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
                const KernelOptions& options);

  [[nodiscard]] std::uint32_t capacity(const Reduction& job) const noexcept;

  /// Passes the `Reduction` of shaders/partial.glsl, then `more`. Only the `last` dispatch gets the outputs.
  template <class... More>
  void dispatch(Commands& cmd, std::uint64_t groups, const Reduction& job, bool last, const More&... more) const;

 private:
  [[nodiscard]] KernelOptions specialised(KernelOptions options, bool extreme) const;

  NumberType type_;
  Kernel sum_;
  Kernel extreme_;
};

/// Reduces a whole span: tiles of elements to partials, then tiles of those, until one is left.
class WholeReduce {
 public:
  WholeReduce(const Device& device, NumberType type, const ReduceTuning& tuning);

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const noexcept;

  void record(Commands& cmd, const Reduction& job, const Bytes& scratch) const;

 private:
  std::size_t tile_;
  ReduceKernels kernels_;
};

/// Reduces segments with the help of a pyramid of partials: see shaders/reduce_segments.comp.
class SegmentedReduce {
 public:
  SegmentedReduce(const Device& device, NumberType type);

  /// For `count` elements in segments of at most `longest`.
  [[nodiscard]] static std::size_t scratch_bytes(std::size_t count, std::size_t longest) noexcept;

  /// `pyramid` has `scratch_bytes`; `segment_capacity` is the number of segments before `segment_count` is applied.
  void record(Commands& cmd, const Reduction& job, const Segments& segments, std::uint32_t segment_capacity,
              const ConstWords& segment_count, const Bytes& pyramid) const;

  [[nodiscard]] static std::size_t longest(const Segments& segments, std::size_t count) noexcept;

 private:
  static constexpr std::uint32_t threads = 128;
  // As in the shader.
  static constexpr std::uint64_t fan = 64;
  static constexpr std::uint64_t elements_per_member = 8;
  static constexpr std::uint64_t largest_team = 32;

  /// A level pays once a segment can hold several of its blocks.
  static bool has_level(std::uint64_t block, std::uint64_t longest) noexcept;

  /// Enough for the largest teams that the shader may choose. Large grids take up to 16 turns a workgroup, so that
  /// little is launched in vain when a count on the device is far below the capacity.
  static std::uint64_t groups_for(std::uint64_t elements, std::uint64_t segments) noexcept;

  ReduceKernels kernels_;
};

}  // namespace scoria::detail

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/reduce_plan.ipp>
#endif
