#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/select.hpp>
#include <scoria/detail/algorithm/generated/select.hpp>
#include <scoria/detail/algorithm/look_back.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/dispatch/bound_arguments.hpp>
#include <scoria/detail/dispatch/snippet.hpp>

namespace scoria::detail {

[[nodiscard]] inline LookBack select_look_back(const ScanTuning& tuning, std::size_t count) {
  return {tuning, 4, 1, count};
}

/// Elements move in the widest pieces, up to 16 bytes, that their size and `addresses`, joined by OR, allow.
[[nodiscard]] inline KernelOptions select_kernel_options(const LookBack& look_back, const Board& board,
                                                         const Marks& marks, std::size_t element_bytes,
                                                         VkDeviceAddress addresses, bool partition) {
  using namespace algorithm_constants;
  const std::uint64_t bits = element_bytes | addresses | 16U;
  const auto unit = static_cast<std::uint32_t>(bits & (~bits + 1));
  const std::uint32_t source = marks.condition != nullptr ? marks_predicate
                               : marks.run_key            ? marks_runs
                               : marks.flag_bytes == 1    ? marks_byte_flags
                                                          : marks_word_flags;
  const NumberType key = marks.run_key.value_or(NumberType{});
  KernelOptions options = look_back.kernel_options(partition       ? "partition"
                                                   : marks.run_key ? "select runs"
                                                                   : "select flagged",
                                                   board);
  options.constants.insert(options.constants.end(), {{id_marks, source},
                                                     {id_partition, partition},
                                                     {id_unit_bytes, unit},
                                                     {id_units, static_cast<std::uint32_t>(element_bytes / unit)},
                                                     {id_key_bytes, key.bytes},
                                                     {id_key_kind, key.kind_constant()}});
  return options;
}

SCORIA_DETAIL_INLINE UntypedSelect::UntypedSelect(const Device& device, std::size_t element_bytes,
                                                  const ScanTuning& tuning)
    : element_bytes_(element_bytes), tuning_(checked(tuning)), kernels_(new_shared<const KernelFamily>(device)) {
  constexpr std::size_t largest = 1024;
  if (element_bytes > largest) {
    fail(ErrorKind::unsupported, "Select: an element has ", element_bytes, " bytes; the limit is ", largest,
         ". Select their indices instead.");
  }
  KernelOptions options = select_kernel_options(select_look_back(tuning, UINT32_MAX), {}, {}, element_bytes, 0, false);
  MapArguments().specialise(options);
  kernels_->get(spirv::select, options);
}

SCORIA_DETAIL_INLINE void UntypedSelect::record(Commands& cmd, const ConstBytes& in, const Marks& marks,
                                                const Bytes& out, const Span<std::uint32_t>& kept,
                                                const SelectOptions& options, bool partition) const {
  const Call call("Select", kernels_->device(), cmd);
  const std::uint32_t length = call.length("the input", in.size() / element_bytes_);
  const auto limit = static_cast<std::uint32_t>(std::min<std::size_t>(options.capacity.value_or(length), length));
  MapArguments arguments;
  if (marks.condition != nullptr) {
    const auto& [snippet, inputs] = *marks.condition;
    if (snippet->kernels.device() != cmd.device()) call.refuse("the Predicate belongs to another Device.");
    arguments = {call, snippet->signature.parameters, inputs.arguments(), length};
  } else if (!marks.run_key) {
    call.expect_size("the span of flags", marks.flags.size() / marks.flag_bytes, length, "one for each input");
  }
  if (partition && options.capacity) call.refuse("a partition moves every element. Leave the capacity out.");
  call.expect_room("the output", out.size() / element_bytes_, limit, "every input may be kept, up to the capacity");
  call.expect_size("the number kept", kept.size(), 1, "it is one count");
  call.expect_count("the count", options.count);
  if (is_given(options.positions)) {
    call.expect_room("the span of positions", options.positions.size(), std::size_t{limit} + (marks.run_key ? 1 : 0),
                     "one for each output, and for runs their end");
  }
  const std::initializer_list<Call::Operand> written{{"the output", out.bytes()},
                                                     {"the number kept", kept.bytes()},
                                                     {"the span of positions", options.positions.bytes()},
                                                     {"scratch", options.scratch.bytes()}};
  call.expect_usable(
      {{"the input", in.bytes()}, {"the span of flags", marks.flags.bytes()}, {"the count", options.count.bytes()}},
      written);
  arguments.expect_apart(call, written);
  const LookBack look_back = select_look_back(tuning_, length);
  look_back.check_loops(cmd.device());

  const Board board = look_back.take_board(call, options.scratch);
  const auto kernel = [&](bool moves_all) -> const Kernel& {
    KernelOptions shape =
        select_kernel_options(look_back, board, marks, element_bytes_, in.address() | out.address(), moves_all);
    arguments.specialise(shape);
    if (marks.condition == nullptr) return kernels_->get(spirv::select, shape);
    return marks.condition->snippet->kernels.get(marks.condition->snippet->modules[0], shape);
  };
  const auto dispatch = [&](const Kernel& select, bool only_counts) {
    select(cmd, grid_for(cmd.device(), look_back.tiling().tiles()), reads(in), reads(marks.flags),
           writes(only_counts ? Bytes() : out), writes(only_counts ? Span<std::uint32_t>() : options.positions),
           updates(kept), reads(options.count), updates(board.memory), length, only_counts ? 0 : limit,
           arguments.words(), arguments.reached());
  };
  const Kernel& keep = kernel(false);
  const Kernel& last = kernel(partition);
  const Clear clear(*kernels_, board.to_clear());
  const auto step = cmd.step(partition ? "partition" : "select");
  clear.record(cmd);
  if (partition) dispatch(keep, true);
  dispatch(last, false);
}

SCORIA_DETAIL_INLINE std::size_t UntypedSelect::scratch_bytes(std::size_t count) const {
  check_length("Select", "the span for scratch_bytes", count);
  return select_look_back(tuning_, count).scratch_bytes();
}

}  // namespace scoria::detail
