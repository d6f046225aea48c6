#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/select.hpp>
#include <scoria/detail/algorithm/generated/select.hpp>
#include <scoria/detail/algorithm/look_back.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedSelect::UntypedSelect(const Device& device, NumberType type, const ScanTuning& tuning,
                                                  By by)
    : type_(type),
      by_(by),
      tuning_(tuning),
      kernel_(device, type.choose(spirv::select, spirv::select_wide), kernel_options()) {}

SCORIA_DETAIL_INLINE void UntypedSelect::record(Commands& cmd, const ConstBytes& in, const ConstWords& flags,
                                                const Bytes& out, const Span<std::uint32_t>& kept,
                                                const SelectOptions& options) const {
  const Call call("Select", kernel_.device(), cmd);
  const std::uint32_t capacity = call.length("the input", in.size() / type_.bytes);
  if (by_ == By::flags) call.expect_size("the span of flags", flags.size(), capacity, "one for each input");
  call.expect_room("the output", out.size() / type_.bytes, capacity, "every input may be kept");
  call.expect_size("the number kept", kept.size(), 1, "it is one count");
  call.expect_count("the count", options.count);
  if (is_given(options.positions)) {
    call.expect_room("the span of positions", options.positions.size(),
                     std::size_t{capacity} + (by_ == By::runs ? 1 : 0), "one for each input, and for runs their end");
  }
  call.expect_usable(
      {{"the input", in.bytes()}, {"the span of flags", flags.bytes()}, {"the count", options.count.bytes()}},
      {{"the output", out.bytes()},
       {"the number kept", kept.bytes()},
       {"the span of positions", options.positions.bytes()},
       {"scratch", options.scratch.bytes()}});

  const Bytes scratch = call.scratch(options.scratch, scratch_bytes(capacity), LookBack::board_usage);
  const auto step = cmd.step("select");
  look_back().record(cmd, capacity, scratch, [&](const Groups& grid, const Bytes& board) {
    kernel_(cmd, grid, reads(in), reads(flags), writes(out), writes(options.positions), writes(kept),
            reads(options.count), updates(board), capacity);
  });
}

SCORIA_DETAIL_INLINE std::size_t UntypedSelect::scratch_bytes(std::size_t count) const {
  check_length("Select", "the span for scratch_bytes", count);
  return look_back().board_bytes(count);
}

SCORIA_DETAIL_INLINE LookBack UntypedSelect::look_back() const { return {tuning_, type_, sizeof(std::uint32_t)}; }

SCORIA_DETAIL_INLINE KernelOptions UntypedSelect::kernel_options() const {
  KernelOptions options = look_back().kernel_options(by_ == By::runs ? "select runs" : "select flagged");
  options.constants.emplace_back(6, by_ == By::runs);
  return options;
}

}  // namespace scoria::detail
