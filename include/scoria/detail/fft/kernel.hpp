#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <scoria/detail/device/state.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/fft/axis.hpp>
#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

/// The compiled shader of one FftPass.
class FftKernel {
 public:
  FftKernel(const Device& device, const FftPass& pass, const PassIo& io, const std::string& name)
      : kernel_(device,
                compile_glsl(fft_shader(pass, io), {.name = name, .cache_directory = device.state().cache_directory}),
                {.name = name}),
        groups_(grid_for(device, std::uint64_t{pass.groups[0]} * pass.groups[1] * pass.groups[2])),
        buffers_(pass.buffers),
        is_double_(io.is_double) {}

  [[nodiscard]] std::size_t input() const noexcept { return buffers_[0]; }
  [[nodiscard]] std::size_t output() const noexcept { return buffers_[1]; }

  void operator()(Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors,
                  const std::vector<Buffer<std::byte>>& tables, const FftScaling& scaling) const {
    const auto table = [&](std::size_t i) {
      return BufferAccess{i + 2 < buffers_.size() ? tables[buffers_[i + 2]].bytes() : ByteRange{}};
    };
    kernel_(cmd, groups_, BufferAccess{source}, BufferAccess{target, Access::write}, BufferAccess{factors}, table(0),
            table(1), table(2), table(3), bits(scaling.conjugates_source ? -1 : 1), bits(scaling.scale),
            bits(scaling.conjugates_target ? -scaling.scale : scaling.scale));
  }

 private:
  [[nodiscard]] std::uint64_t bits(double value) const noexcept {
    return is_double_ ? std::bit_cast<std::uint64_t>(value) : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }

  Kernel kernel_;
  Groups groups_;
  std::vector<std::size_t> buffers_;
  bool is_double_;
};

}  // namespace scoria::detail
