#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/scan.hpp>
#include <scoria/detail/algorithm/generated/scan.hpp>
#include <scoria/detail/algorithm/look_back.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedScan::UntypedScan(const Device& device, NumberType type, const ScanTuning& tuning)
    : type_(type),
      tuning_(tuning),
      kernel_(device, choose_adding(device, "Scan", type, spirv::scan, spirv::scan_wide, spirv::scan_f64),
              LookBack(tuning, type, type.bytes).kernel_options("scan")) {}

SCORIA_DETAIL_INLINE void UntypedScan::record(Commands& cmd, const ConstBytes& in, const Bytes& out,
                                              const ScanOptions& options, bool inclusive) const {
  const Call call("Scan", kernel_.device(), cmd);
  const std::uint32_t capacity = call.length("the input", in.size() / type_.bytes);
  call.expect_size("the output", out.size() / type_.bytes, capacity, "one for each input");
  call.expect_count("the count", options.count);
  const bool in_place = is_in_place(out.bytes(), in.bytes());
  call.expect_usable({{"the input", in_place ? ByteRange{} : in.bytes()}, {"the count", options.count.bytes()}},
                     {{"the output", out.bytes()}, {"scratch", options.scratch.bytes()}});
  if (capacity == 0) return;

  const LookBack look_back(tuning_, type_, type_.bytes);
  const Bytes scratch = call.scratch(options.scratch, look_back.board_bytes(capacity), LookBack::board_usage);
  const auto step = cmd.step("scan");
  look_back.record(cmd, capacity, scratch, [&](const Groups& grid, const Bytes& board) {
    kernel_(cmd, grid, reads(in), writes(out), reads(options.count), updates(board), capacity, inclusive ? 1U : 0U);
  });
}

SCORIA_DETAIL_INLINE std::size_t UntypedScan::scratch_bytes(std::size_t count) const {
  check_length("Scan", "the span for scratch_bytes", count);
  return LookBack(tuning_, type_, type_.bytes).board_bytes(count);
}

}  // namespace scoria::detail
