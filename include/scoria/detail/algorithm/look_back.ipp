#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/detail/algorithm/look_back.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE LookBack::LookBack(const ScanTuning& tuning, NumberType elements, std::size_t sum_bytes)
    : tuning_(checked(tuning)), kind_(elements.kind_constant()), sum_bytes_(sum_bytes) {}

SCORIA_DETAIL_INLINE KernelOptions LookBack::kernel_options(std::string name) const {
  return {.name = std::move(name),
          .constants = {{0, tuning_.threads},
                        {1, kind_},
                        {2, tuning_.items},
                        {3, static_cast<std::int32_t>(tuning_.window)},
                        {4, tuning_.patience},
                        {5, tuning_.tickets}}};
}

SCORIA_DETAIL_INLINE std::size_t LookBack::board_bytes(std::size_t count) const noexcept {
  return tiles(count) > 1 ? 16 + tiles(count) * (sum_bytes_ + 4) : 0;
}

SCORIA_DETAIL_INLINE void LookBack::record(Commands& cmd, std::size_t count, const Bytes& board,
                                           FunctionRef<const Groups&, const Bytes&> dispatch) const {
  check_loops(cmd.device(), tiles(count));
  const Groups grid = grid_for(cmd.device(), tiles(count));
  if (tiles(count) <= 1) return dispatch(grid, Bytes());
  cmd.fill(board.as<std::uint32_t>(), 0U);
  dispatch(grid, board);
}

SCORIA_DETAIL_INLINE void LookBack::check_loops(const Device& device, std::size_t tile_count) const {
  if (device.info().type != DeviceType::cpu || (tuning_.tickets && tuning_.patience != 0) || tile_count <= 128) return;
  fail(ErrorKind::unsupported, "On a CPU device, a tuning without tickets or patience takes at most 128 tiles, not ",
       tile_count, ". Use the device's own tuning.");
}

SCORIA_DETAIL_INLINE std::size_t LookBack::tiles(std::size_t count) const noexcept {
  return divide_up(count, std::size_t{tuning_.threads} * tuning_.items * (16 / sum_bytes_));
}

}  // namespace scoria::detail
