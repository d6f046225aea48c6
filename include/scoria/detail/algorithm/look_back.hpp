#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/algorithm/constants.hpp>
#include <scoria/detail/algorithm/generated/clear.hpp>
#include <scoria/detail/algorithm/tiling.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/dispatch/kernel_family.hpp>

namespace scoria::detail {

/// Zeroes scratch that starts and ends at multiples of 16 bytes.
class Clear {
 public:
  explicit Clear(const KernelFamily& kernels)
      : kernel_(kernels.get(spirv::clear, {.name = "clear", .constants = {{0, threads}}})) {}

  void operator()(Commands& cmd, const Bytes& scratch) const {
    const auto count = static_cast<std::uint32_t>(scratch.size() / 16);
    if (count != 0) kernel_(cmd, grid_for(cmd.device(), divide_up(count, threads)), writes(scratch), count);
  }

 private:
  static constexpr std::uint32_t threads = 128;

  const Kernel& kernel_;
};

/// The host's side of scoria/shaders/look_back.glsl: the tiles of a one-pass kernel, and the board they publish on.
class LookBack {
 public:
  /// `sum_words` is the width of what is summed, which for a selection is not that of the elements.
  LookBack(const ScanTuning& tuning, std::uint32_t per_item, std::uint32_t sum_words, std::size_t count)
      : tuning_(tuning), tiling_(tuning, per_item, count), sum_words_(sum_words) {}

  [[nodiscard]] const Tiling& tiling() const noexcept { return tiling_; }

  [[nodiscard]] KernelOptions kernel_options(std::string name) const {
    using namespace algorithm_constants;
    return {.name = std::move(name),
            .constants = {{id_threads, tuning_.threads},
                          {id_items, tiling_.items()},
                          {id_window, static_cast<std::int32_t>(tuning_.window)},
                          {id_patience, tuning_.patience},
                          {id_tickets, tuning_.tickets}}};
  }

  /// Enough for the board of this span or a shorter one.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return board_bytes(tiling_.most_tiles()); }

  /// The part of `scratch` to clear and to give to the kernel: none if there is one tile.
  [[nodiscard]] Bytes board(const Bytes& scratch) const {
    return tiling_.tiles() > 1 ? scratch.subspan(0, board_bytes(tiling_.tiles())) : Bytes();
  }

  /// Without tickets or patience a tile may add up all before it, and lavapipe silently cuts long loops short.
  void check_loops(const Device& device) const {
    if (device.info().type != DeviceType::cpu || (tuning_.tickets && tuning_.patience != 0)) return;
    if (tiling_.tiles() <= 128) return;
    fail(ErrorKind::unsupported, "On a CPU device, a tuning without tickets or patience takes at most 128 tiles, not ",
         tiling_.tiles(), ". Use the device's own tuning.");
  }

 private:
  /// The ticket, then each tile's status, then its claims.
  [[nodiscard]] std::size_t board_bytes(std::size_t tiles) const noexcept {
    return tiles > 1 ? 16 + round_up(tiles * 4 * (sum_words_ + divide_up(sum_words_, 15) + 1), 16) : 0;
  }

  ScanTuning tuning_;
  Tiling tiling_;
  std::uint32_t sum_words_;
};

}  // namespace scoria::detail
