#pragma once

#include <cstdint>

#include <scoria/detail/algorithm/constants.hpp>
#include <scoria/detail/algorithm/generated/clear.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/dispatch/kernel_family.hpp>

namespace scoria::detail {

/// Zeroes scratch that starts and ends at multiples of 16 bytes.
class Clear {
 public:
  explicit Clear(const KernelFamily& kernels)
      : kernel_(
            kernels.get(spirv::clear, {.name = "clear", .constants = {{algorithm_constants::id_threads, threads}}})) {}

  void operator()(Commands& cmd, const Bytes& scratch) const {
    const auto count = static_cast<std::uint32_t>(scratch.size() / 16);
    if (count != 0) kernel_(cmd, grid_for(cmd.device(), divide_up(count, threads)), writes(scratch), count);
  }

 private:
  static constexpr std::uint32_t threads = 128;

  const Kernel& kernel_;
};

}  // namespace scoria::detail
