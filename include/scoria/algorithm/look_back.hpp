#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/call.hpp>
#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tuning.hpp>

namespace scoria::detail {

/// The host's side of shaders/look_back.glsl: the tiles of a one-pass kernel, and the board they publish on.
class LookBack {
 public:
  /// `sum_bytes` is the width of what is summed, which for a selection is not that of the elements.
  LookBack(const ScanTuning& tuning, NumberType elements, std::size_t sum_bytes)
      : tuning_(checked(tuning)), kind_(elements.kind), sum_bytes_(sum_bytes) {}

  [[nodiscard]] KernelOptions kernel_options(std::string name) const {
    return {.name = std::move(name),
            .constants = {{0, tuning_.threads},
                          {1, std::uint32_t{kind_}},
                          {2, tuning_.items},
                          {3, static_cast<std::int32_t>(tuning_.window)},
                          {4, tuning_.patience},
                          {5, tuning_.tickets}}};
  }

  [[nodiscard]] std::size_t board_bytes(std::size_t count) const noexcept {
    return tiles(count) > 1 ? 16 + tiles(count) * (sum_bytes_ + 4) : 0;
  }

  /// Calls `dispatch(grid, board)` with a cleared board, or none if there is one tile.
  template <class Dispatch>
  void record(Commands& cmd, std::size_t count, const Dispatch& dispatch) const {
    check_loops(cmd.device(), tiles(count));
    const Groups grid = grid_for(cmd.device(), tiles(count));
    if (tiles(count) <= 1) return dispatch(grid, Bytes());
    const Scratch board = cmd.scratch(board_bytes(count));
    cmd.fill(board.span().as<std::uint32_t>(), 0U);
    dispatch(grid, board.span());
  }

 private:
  /// Without tickets or patience a tile may add up all before it, and lavapipe silently cuts long loops short.
  void check_loops(const Device& device, std::size_t tile_count) const {
    if (device.info().type != DeviceType::cpu || (tuning_.tickets && tuning_.patience != 0) || tile_count <= 128)
      return;
    fail(ErrorKind::unsupported, "On a CPU device, a tuning without tickets or patience takes at most 128 tiles, not ",
         tile_count, ". Use the device's own tuning.");
  }

  [[nodiscard]] std::size_t tiles(std::size_t count) const noexcept {
    return divide_up(count, std::size_t{tuning_.threads} * tuning_.items * (16 / sum_bytes_));
  }

  ScanTuning tuning_;
  NumberType::Kind kind_;
  std::size_t sum_bytes_;
};

}  // namespace scoria::detail
