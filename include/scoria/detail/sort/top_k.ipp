#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/detail/algorithm/clear.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/dispatch/kernel_family.hpp>
#include <scoria/detail/sort/generated/top_k_descend.hpp>
#include <scoria/detail/sort/generated/top_k_pyramid.hpp>
#include <scoria/detail/sort/generated/top_k_select.hpp>
#include <scoria/detail/sort/top_k_plan.hpp>
#include <scoria/detail/sort/untyped_sort.hpp>
#include <scoria/sort/top_k.hpp>

namespace scoria::detail {

/// Measured with floats on an H100. A thread holds each item's key and index in registers.
[[nodiscard]] inline TopKTuning top_k_tuning(const DeviceInfo& info, NumberType type) {
  const std::uint32_t items = type.is_wide() ? 4 : 8;
  const TopKTuning roomy{.segment = {512, 2 * items}, .shared = {512, items}};
  const TopKTuning cpu{.segment = {256, 4}, .short_segment = {32, 4}, .shared = {64, 2}, .groups = 64};
  const TopKTuning amd{.segment = {256, 2 * items}, .shared = roomy.shared};
  return tuning_row<TopKTuning>(
      info, {{{Architecture::cpu}, cpu}, {amd_gpus, amd}, {any_device_with(512, 32 * 1024), roomy}});
}

struct TopKKernels {
  TopKKernels(const Device& on, NumberType of, const TopKTuning& shapes)
      : family(on), type(of), tuning(shapes), sort(on, {of, sizeof(std::uint32_t)}, std::nullopt) {
    for (const TileTuning& tile : {tuning.segment, tuning.short_segment, tuning.shared}) {
      check_tile(tile);
      check_tuning(tile.size() >= 64 && tile.size() <= 32768, "tile", tile.size(), "from 64 to 32768 items");
    }
  }

  /// These compile it if need be.
  const Kernel& pyramid() const {
    return family.get(spirv::top_k_pyramid, tile_kernel("top-k pyramid", tuning.shared, type));
  }

  const Kernel& operator[](const TopKPlan& plan) const {
    constexpr std::uint32_t byte = 8;
    switch (plan.kernel) {
      case TopKKernel::select:
        return family.get(spirv::top_k_select, tile_kernel("top-k select", tuning.shared, type, plan.digit_bits()));
      case TopKKernel::descend_short:
        return family.get(spirv::top_k_descend, tile_kernel("top-k short descent", tuning.short_segment, type, byte));
      default:
        return family.get(spirv::top_k_descend, tile_kernel("top-k descent", tuning.segment, type, byte));
    }
  }

  KernelFamily family;
  NumberType type;
  TopKTuning tuning;
  UntypedSort sort;
};

/// The segments of the results, if there are several.
[[nodiscard]] inline std::optional<Segments> result_rows(const TopKPlan& plan) {
  return plan.segment_count > 1 ? std::optional(Segments::rows(plan.k)) : std::nullopt;
}

/// The sort of the results comes last, so it has the same scratch as the steps before it.
[[nodiscard]] inline std::size_t top_k_scratch_bytes(const TopKKernels& kernels, const TopKPlan& plan) {
  if (!plan.selects()) return plan.scratch_bytes();
  const std::optional<Segments> rows = result_rows(plan);
  return std::max<std::size_t>(plan.scratch_bytes(),
                               kernels.sort.scratch_bytes(plan.results, rows ? &*rows : nullptr, false));
}

inline void prepare_sort_of_results(const TopKKernels& kernels, const TopKPlan& plan) {
  const std::optional<Segments> rows = result_rows(plan);
  kernels.sort.prepare_one(plan.results, rows ? &*rows : nullptr);
}

/// Records a call whose arguments have been checked.
struct TopKRecorder {
  /// The kernels are compiled first, so that a failure there leaves nothing recorded.
  void record() const {
    const Kernel& kernel = kernels[plan];
    const Kernel* pyramid_kernel = plan.levels != 0 ? &kernels.pyramid() : nullptr;
    if (plan.selects()) {
      prepare_sort_of_results(kernels, plan);
      Clear(kernels.family, ledgers()).record(cmd);
    }
    if (pyramid_kernel != nullptr) build_pyramid(*pyramid_kernel);
    if (plan.selects()) {
      for (std::uint32_t level = plan.levels + 1; level-- > 0;) select(kernel, level);
      return sort_results();
    }
    const auto step = cmd.step("top-k descent");
    dispatch(kernel, plan.segment_count, {.writes_results = true});
  }

  /// What a dispatch does besides reading the input and the pyramid.
  struct Work {
    Access of_pyramid = Access::read;
    bool writes_results = false;
    BufferAccess chosen = {};
    BufferAccess ledgers = {};
    BufferAccess tables = {};
    std::uint32_t level = 0;
    std::uint32_t phase = 0;
  };

  void dispatch(const Kernel& kernel, std::uint64_t groups, const Work& work) const {
    kernel(cmd, grid_for(cmd.device(), groups), reads(in), reads(offsets), reads(options.count),
           BufferAccess{scratch.subspan(ledgers().size(), plan.pyramid_bytes(plan.levels)).bytes(), work.of_pyramid},
           work.writes_results ? writes(values) : BufferAccess{},
           work.writes_results ? writes(indices) : BufferAccess{}, work.chosen, work.ledgers, work.tables,
           plan.capacity, plan.row_length, plan.segment_count, plan.k, plan.fan_bits,
           options.order == Order::ascending ? ~0U : 0U, work.level, plan.parts, work.phase);
  }

  void build_pyramid(const Kernel& kernel) const {
    const auto step = cmd.step("top-k pyramid");
    for (std::uint32_t level = 1; level <= plan.levels; ++level) {
      dispatch(kernel, divide_up(plan.nodes(level), plan.tile_nodes(kernels.tuning.shared, level)),
               {.of_pyramid = Access::read_write, .level = level});
    }
  }

  [[nodiscard]] Bytes ledgers() const { return scratch.subspan(0, (plan.levels + 1) * plan.ledger_bytes()); }

  void select(const Kernel& kernel, std::uint32_t level) const {
    const auto step = cmd.step("top-k select");
    const Bytes rest = scratch.subspan(ledgers().size() + plan.pyramid_bytes(plan.levels));
    const Bytes chosen = rest.subspan(0, plan.chosen_bytes());
    for (std::uint32_t phase = 0; phase <= plan.digit_phases(); ++phase) {
      dispatch(kernel, std::uint64_t{plan.segment_count} * plan.parts,
               {.writes_results = level == 0 && phase == plan.digit_phases(),
                .chosen = level == 0 ? reads(chosen) : writes(chosen),
                .ledgers = updates(ledgers().subspan(level * plan.ledger_bytes(), plan.ledger_bytes())),
                .tables = updates(rest.subspan(chosen.size(), plan.table_bytes_of_parts())),
                .level = level,
                .phase = phase});
    }
  }

  void sort_results() const {
    const std::optional<Segments> rows = result_rows(plan);
    kernels.sort.record(cmd, {{values, bytes_of(indices)}, {values, bytes_of(indices)}}, rows ? &*rows : nullptr,
                        {.order = options.order, .scratch = scratch});
  }

  const TopKKernels& kernels;
  const TopKPlan& plan;
  Commands& cmd;
  const ConstBytes& in;
  const ConstWords& offsets;
  const Bytes& values;
  const Span<std::uint32_t>& indices;
  const TopKOptions& options;
  const Bytes& scratch;
};

SCORIA_DETAIL_INLINE UntypedTopK::UntypedTopK(const Device& device, NumberType type,
                                              const std::optional<TopKTuning>& tuning)
    : kernels_(new_shared<const TopKKernels>(device, type, tuning.value_or(top_k_tuning(device.info(), type)))) {}

SCORIA_DETAIL_INLINE void UntypedTopK::record(Commands& cmd, const ConstBytes& in, const Segments* segments,
                                              std::size_t k, const Bytes& values, const Span<std::uint32_t>& indices,
                                              const TopKOptions& options) const {
  const Call call("TopK", kernels_->family.device(), cmd);
  const ConstWords offsets = offsets_of(segments);
  call.expect_usable(
      {{"the input", in.bytes()}, {"the span of offsets", offsets.bytes()}, {"the count", options.count.bytes()}},
      {{"the span of values", values.bytes()},
       {"the span of indices", indices.bytes()},
       {"scratch", options.scratch.bytes()}});
  const NumberType type = kernels_->type;
  const TopKPlan plan(type, kernels_->tuning, in.size() / type.bytes, segments, k);
  call.expect_size("the span of values", values.size() / type.bytes, plan.results, "k for each segment");
  call.expect_size("the span of indices", indices.size(), plan.results, "k for each segment");
  call.expect_count("the count", options.count);
  if (plan.results == 0) return;

  constexpr VkBufferUsageFlags select_usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  const Bytes scratch =
      call.scratch(options.scratch, top_k_scratch_bytes(*kernels_, plan), plan.selects() ? select_usage : 0);
  TopKRecorder{*kernels_, plan, cmd, in, offsets, values, indices, options, scratch}.record();
}

SCORIA_DETAIL_INLINE std::size_t UntypedTopK::scratch_bytes(std::size_t count, const Segments* segments,
                                                            std::size_t k) const {
  return top_k_scratch_bytes(*kernels_, TopKPlan(kernels_->type, kernels_->tuning, count, segments, k));
}

SCORIA_DETAIL_INLINE void UntypedTopK::prepare(std::size_t count, const Segments* segments, std::size_t k) const {
  const TopKPlan plan(kernels_->type, kernels_->tuning, count, segments, k);
  (*kernels_)[plan];
  if (plan.levels != 0) kernels_->pyramid();
  if (!plan.selects()) return;
  Clear::kernel(kernels_->family);
  prepare_sort_of_results(*kernels_, plan);
}

SCORIA_DETAIL_INLINE const TopKTuning& UntypedTopK::tuning() const noexcept { return kernels_->tuning; }

}  // namespace scoria::detail
