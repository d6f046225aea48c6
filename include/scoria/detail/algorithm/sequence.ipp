#pragma once

#include <cstdint>
#include <optional>

#include <scoria/algorithm/sequence.hpp>
#include <scoria/detail/algorithm/generated/expand.hpp>
#include <scoria/detail/algorithm/generated/iota.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedSequence::UntypedSequence(const Device& device, NumberType type,
                                                      const std::optional<TileTuning>& tuning)
    : type_(type),
      tuning_(tuning.value_or(TileTuning{.items = 8})),
      iota_(device, choose_adding(device, "Sequence", type, spirv::iota, spirv::iota, spirv::iota_f64),
            tile_kernel("iota", tuning_, type)),
      expand_(device, spirv::expand, tile_kernel("expand", tuning_)) {}

SCORIA_DETAIL_INLINE void UntypedSequence::iota(Commands& cmd, const Bytes& out, std::uint64_t first,
                                                std::uint64_t step, const SequenceOptions& options) const {
  const Call call("Sequence", iota_.device(), cmd);
  const std::uint32_t capacity = call.length("the output", out.size() / type_.bytes);
  call.expect_count("the count", options.count);
  call.expect_usable({{"the count", options.count.bytes()}}, {{"the output", out.bytes()}});
  if (capacity == 0) return;

  const auto named = cmd.step("iota");
  iota_(cmd, grid_for(iota_.device(), divide_up(capacity, tuning_.size())), writes(out), reads(options.count), first,
        step, capacity);
}

SCORIA_DETAIL_INLINE void UntypedSequence::expand(Commands& cmd, const ConstWords& offsets,
                                                  const Span<std::uint32_t>& owners, const Span<std::uint32_t>& ranks,
                                                  const SequenceOptions& options) const {
  const Call call("Sequence", expand_.device(), cmd);
  call.expect_usable({{"the span of offsets", offsets.bytes()}, {"the count", options.count.bytes()}},
                     {{"the span of owners", owners.bytes()}, {"the span of ranks", ranks.bytes()}});
  call.expect_room("the span of offsets", offsets.size(), 1, "n segments take n + 1 offsets");
  const std::uint32_t segments = call.length("the span of offsets", offsets.size()) - 1;
  const std::uint32_t capacity = call.length("the span of owners", owners.size());
  if (is_given(ranks)) call.expect_size("the span of ranks", ranks.size(), capacity, "one for each owner");
  call.expect_count("the count", options.count);
  if (capacity == 0 || segments == 0) return;

  const auto step = cmd.step("expand");
  expand_(cmd, grid_for(expand_.device(), divide_up(capacity, tuning_.size())), reads(offsets), writes(owners),
          writes(ranks), reads(options.count), segments, capacity);
}

}  // namespace scoria::detail
