#pragma once

namespace scoria {

/// What writes the shaders of an axis.
enum class FftGenerator {
  automatic,  ///< For each axis, the one that the device's row names.
  stockham,   ///< Scoria's own, for every axis that it can do.
  vkfft,      ///< VkFFT, for every axis that it can do.
};

/// Where transforms in `float` and `half` get their sines and cosines.
enum class FftTwiddles {
  automatic,  ///< From the driver on devices where that was measured to be accurate, and otherwise from tables.
  tables,
  driver,  ///< Vulkan promises only an error below 2^-11.
};

/// How a plan is fitted to the device. Empty braces give the device's row.
struct FftTuning {
  FftGenerator generator = FftGenerator::automatic;
  FftTwiddles twiddles = FftTwiddles::automatic;

  friend bool operator==(const FftTuning&, const FftTuning&) = default;
};

}  // namespace scoria
