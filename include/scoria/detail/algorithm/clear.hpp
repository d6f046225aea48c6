#pragma once

#include <cstdint>
#include <utility>

#include <scoria/detail/algorithm/constants.hpp>
#include <scoria/detail/algorithm/generated/clear.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/dispatch/kernel_family.hpp>

namespace scoria::detail {

/// Zeroes scratch that starts and ends at multiples of 16 bytes. Make it before anything is recorded, as it may
/// compile.
class Clear {
 public:
  Clear(const KernelFamily& kernels, Bytes scratch)
      : scratch_(std::move(scratch)), kernel_(scratch_.empty() ? nullptr : &kernel(kernels)) {}

  static const Kernel& kernel(const KernelFamily& kernels) {
    return kernels.get(spirv::clear, {.name = "clear", .constants = {{algorithm_constants::id_threads, threads}}});
  }

  void record(Commands& cmd) const {
    if (kernel_ == nullptr) return;
    const auto count = static_cast<std::uint32_t>(scratch_.size() / 16);
    (*kernel_)(cmd, grid_for(cmd.device(), divide_up(count, threads)), writes(scratch_), count);
  }

 private:
  static constexpr std::uint32_t threads = 128;

  Bytes scratch_;
  const Kernel* kernel_;
};

}  // namespace scoria::detail
