#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/scan.hpp>
#include <scoria/detail/algorithm/call.hpp>
#include <scoria/detail/algorithm/generated/scan.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedScan::UntypedScan(const Device& device, NumberType type, const ScanTuning& tuning)
    : device_(device),
      type_(type),
      look_back_(tuning, type, type.bytes),
      kernel_(device, type.choose_adding(device, "Scan", spirv::scan, spirv::scan_wide, spirv::scan_f64),
              look_back_.kernel_options("scan")) {}

SCORIA_DETAIL_INLINE void UntypedScan::record(Commands& cmd, const ConstBytes& in, const Bytes& out,
                                              const ScanOptions& options, bool inclusive) const {
  const Call call("Scan", device_, cmd);
  const std::uint32_t capacity = call.length("the input", in.size() / type_.bytes);
  call.expect_size("the output", out.size() / type_.bytes, capacity, "one for each input");
  call.expect_count("the count", options.count);
  const bool in_place = in.handle() == out.handle() && in.offset() == out.offset();
  call.expect_usable({{"the input", in_place ? ByteRange{} : in.bytes()}, {"the count", options.count.bytes()}},
                     {{"the output", out.bytes()}});
  if (capacity == 0) return;

  const auto step = cmd.step("scan");
  look_back_.record(cmd, capacity, [&](const Groups& grid, const Bytes& board) {
    kernel_(cmd, grid, reads(in), writes(out), reads(options.count), updates(board), capacity, inclusive ? 1U : 0U);
  });
}

SCORIA_DETAIL_INLINE std::size_t UntypedScan::scratch_bytes(std::size_t count) const {
  check_length("Scan", "the span for scratch_bytes", count);
  return look_back_.board_bytes(count);
}

}  // namespace scoria::detail
