#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <scoria/detail/core/side_by_side.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/fft/axis.hpp>
#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

/// What a call adds for the passes that count their batch, as all with a callback do.
struct PieceArguments {
  std::uint32_t batch = 0;
  /// The arrays before this piece.
  std::uint32_t first_array = 0;
  /// The callbacks' arguments, and the buffers among them.
  std::array<std::uint32_t, callback_words> words = {};
  std::vector<BufferAccess> accesses = {};
};

/// The compiled shader of one FftPass.
class FftKernel {
 public:
  /// `ordered_batch` is the planned batch, if the workgroups take its arrays one after another, and otherwise 0.
  FftKernel(const Device& device, const FftPass& pass, const PassIo& io, const std::string& name,
            std::uint64_t ordered_batch = 0)
      : kernel_(device,
                compile_glsl(fft_shader(pass, io, device.info().limits.maxComputeWorkGroupCount[0]),
                             {.name = name, .cache_directory = device.state().cache_directory}),
                {.name = name}),
        groups_(pass.groups),
        buffers_(pass.buffers),
        ordered_batch_(ordered_batch),
        is_double_(io.is_double),
        is_counted_(io.is_counted),
        has_callback_(!io.load.glsl.empty() || !io.store.glsl.empty()) {}

  [[nodiscard]] std::size_t input() const noexcept { return buffers_[0]; }
  [[nodiscard]] std::size_t output() const noexcept { return buffers_[1]; }

  void operator()(Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors,
                  const std::vector<Buffer<std::byte>>& tables, const FftScaling& scaling,
                  const PieceArguments& piece = {}) const {
    const auto table = [&](std::size_t i) {
      return BufferAccess{i + 2 < buffers_.size() ? tables[buffers_[i + 2]].bytes() : ByteRange{}};
    };
    const auto dispatch = [&](const auto&... more) {
      kernel_(cmd, grid_for(kernel_.device(), groups_for(piece.batch)), BufferAccess{source},
              BufferAccess{target, Access::write}, BufferAccess{factors}, table(0), table(1), table(2), table(3),
              bits(scaling.conjugates_source ? -1 : 1), bits(scaling.scale),
              bits(scaling.conjugates_target ? -scaling.scale : scaling.scale), more...);
    };
    if (!is_counted_) return dispatch();
    dispatch(piece.batch, piece.first_array, piece.words, has_callback_ ? Reached{piece.accesses} : Reached{});
  }

 private:
  /// Both generators give the slowest axis of their grid to the lines, in equal shares.
  [[nodiscard]] std::uint64_t groups_for(std::uint64_t batch) const noexcept {
    const std::uint64_t all = std::uint64_t{groups_[0]} * groups_[1] * groups_[2];
    if (ordered_batch_ == 0) return all;
    const std::uint64_t slowest = groups_[groups_[2] > 1 ? 2 : groups_[1] > 1 ? 1 : 0];
    return all / slowest * divide_up(slowest * batch, ordered_batch_);
  }

  [[nodiscard]] std::uint64_t bits(double value) const noexcept {
    return is_double_ ? std::bit_cast<std::uint64_t>(value) : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }

  Kernel kernel_;
  std::array<std::uint32_t, 3> groups_;
  std::vector<std::size_t> buffers_;
  std::uint64_t ordered_batch_;
  bool is_double_;
  bool is_counted_;
  bool has_callback_;
};

/// `make(i)` for each of `count` passes. Several are compiled side by side, since each takes a driver up to a second.
template <class Make>
[[nodiscard]] std::vector<FftKernel> compile_kernels(std::size_t count, const Make& make) {
  if (count == 1) return {make(0)};
  std::vector<std::optional<FftKernel>> made(count);
  run_side_by_side(count, [&](std::size_t i) { made[i] = make(i); });
  std::vector<FftKernel> kernels;
  for (const std::optional<FftKernel>& kernel : made) {
    if (kernel) kernels.push_back(*kernel);
  }
  return kernels;
}

}  // namespace scoria::detail
