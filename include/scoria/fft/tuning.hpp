#pragma once

#include <cstdint>

namespace scoria {

/// What writes the shaders of an axis.
enum class FftGenerator {
  automatic,  ///< Scoria's own, except where a length's largest prime factor is from 17 to 83.
  stockham,   ///< Scoria's own, for every axis that it can do.
  vkfft,      ///< VkFFT, for every axis that it can do.
};

/// Where transforms in `float` and `half` get their sines and cosines.
enum class FftTwiddles {
  automatic,  ///< From the driver on devices where that was measured to be accurate, and otherwise from tables.
  tables,
  driver,  ///< Vulkan promises an error below 2^-11 at best.
};

/// How a plan is fitted to the device. Empty braces give the device's row.
struct FftTuning {
  FftGenerator generator = FftGenerator::automatic;
  FftTwiddles twiddles = FftTwiddles::automatic;

  // The bounds within which Scoria's own generator shapes each pass. 0: the device's row.

  /// The points that a thread holds in registers, from 64 to 512 bytes.
  std::uint32_t thread_bytes = 0;
  /// The points that a workgroup holds, from 1 to 256 KiB. A longer axis takes several passes.
  std::uint32_t tile_bytes = 0;
  /// The shared memory through which they go at a time, from 1 KiB up. Less takes more barriers, but lets more
  /// workgroups run at once.
  std::uint32_t shared_bytes = 0;

  friend bool operator==(const FftTuning&, const FftTuning&) = default;
};

}  // namespace scoria
