#pragma once

#include <cstddef>
#include <string>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

/// The host's side of scoria/shaders/look_back.glsl: the tiles of a one-pass kernel, and the board they publish on.
class LookBack {
 public:
  /// `sum_bytes` is the width of what is summed, which for a selection is not that of the elements.
  LookBack(const ScanTuning& tuning, NumberType elements, std::size_t sum_bytes);

  /// What a caller's scratch needs for the board to be cleared.
  static constexpr VkBufferUsageFlags board_usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;

  [[nodiscard]] KernelOptions kernel_options(std::string name) const;

  [[nodiscard]] std::size_t board_bytes(std::size_t count) const noexcept;

  /// Calls `dispatch(grid, board)` with the `board_bytes` of `board` cleared, or with none if there is one tile.
  void record(Commands& cmd, std::size_t count, const Bytes& board,
              FunctionRef<const Groups&, const Bytes&> dispatch) const;

 private:
  /// Without tickets or patience a tile may add up all before it, and lavapipe silently cuts long loops short.
  void check_loops(const Device& device, std::size_t tile_count) const;

  [[nodiscard]] std::size_t tiles(std::size_t count) const noexcept;

  ScanTuning tuning_;
  std::uint32_t kind_;
  std::size_t sum_bytes_;
};

}  // namespace scoria::detail

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/look_back.ipp>
#endif
