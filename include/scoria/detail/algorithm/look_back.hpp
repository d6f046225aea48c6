#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/algorithm/clear.hpp>
#include <scoria/detail/algorithm/constants.hpp>
#include <scoria/detail/algorithm/tiling.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

/// As in scoria/shaders/status.glsl.
[[nodiscard]] constexpr std::uint32_t status_bytes(std::uint32_t sum_words) noexcept {
  return 4 * (sum_words + divide_up(sum_words, 15));
}

/// As in scoria/shaders/board.glsl.
struct Board {
  /// None if no tile needs another.
  Bytes memory = {};
  bool lasts = false;

  [[nodiscard]] Bytes to_clear() const { return lasts ? Bytes() : memory; }
};

/// The host's side of scoria/shaders/look_back.glsl: the tiles of a one-pass kernel, and the board they publish on.
class LookBack {
 public:
  /// `sum_words` is the width of what is summed, which for a selection is not that of the elements.
  LookBack(const ScanTuning& tuning, std::uint32_t per_item, std::uint32_t sum_words, std::size_t count,
           std::size_t rows = 1)
      : tuning_(tuning), tiling_(tuning, per_item, lone_items, count, rows), sum_words_(sum_words) {}

  [[nodiscard]] const Tiling& tiling() const noexcept { return tiling_; }

  [[nodiscard]] KernelOptions kernel_options(std::string name, const Board& board = {}) const {
    using namespace algorithm_constants;
    return {.name = std::move(name),
            .constants = {{id_threads, tuning_.threads},
                          {id_items, tiling_.items()},
                          {id_window, static_cast<std::int32_t>(tuning_.window)},
                          {id_patience, tuning_.patience},
                          {id_tickets, tuning_.tickets},
                          {id_lasting_board, board.lasts}}};
  }

  /// Enough for the board of this span or a shorter one.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return board_bytes(tiling_.most_tiles()); }

  /// The start of `scratch`.
  [[nodiscard]] Board plain_board(const Bytes& scratch) const {
    return {tiling_.tiles_in_row() > 1 ? scratch.subspan(0, board_bytes(tiling_.tiles())) : Bytes()};
  }

  /// The list's lasting board if the tiles fit it, or else a plain one in the scratch that is `given` or the list's.
  [[nodiscard]] Board take_board(const Call& call, const Bytes& given) const {
    using namespace algorithm_constants;
    if (tiling_.tiles_in_row() > 1 && board_bytes(tiling_.tiles()) <= board_header_bytes + board_side_bytes) {
      Bytes lasting = call.lasting_scratch(given, "board", board_header_bytes + 2 * board_side_bytes);
      if (!lasting.empty()) return {std::move(lasting), true};
    }
    return plain_board(call.scratch(given, scratch_bytes()));
  }

  /// Without tickets or patience a tile may add up all before it, and lavapipe silently cuts long loops short.
  void check_loops(const Device& device) const {
    if (device.info().type != DeviceType::cpu || (tuning_.tickets && tuning_.patience != 0)) return;
    if (tiling_.tiles_in_row() <= 128) return;
    fail(ErrorKind::unsupported, "On a CPU device, a tuning without tickets or patience takes at most 128 tiles, not ",
         tiling_.tiles_in_row(), ". Use the device's own tuning.");
  }

 private:
  /// One tile of so many items is quicker than shorter ones that look back.
  static constexpr std::uint32_t lone_items = 3;

  /// The header, then each tile's status, then its claims.
  [[nodiscard]] std::size_t board_bytes(std::size_t tiles) const noexcept {
    return tiles > 1 ? algorithm_constants::board_header_bytes + round_up(tiles * (status_bytes(sum_words_) + 4), 16)
                     : 0;
  }

  ScanTuning tuning_;
  Tiling tiling_;
  std::uint32_t sum_words_;
};

}  // namespace scoria::detail
