// What the host works out about a histogram's even bins. The edges themselves are made on the device.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

/// As in shaders/histogram.comp. With no certainty every element is compared with the edges.
struct BinEstimate {
  float origin = 0;
  float scale = 0;
  float certainty = 0;
};

class EvenBins {
 public:
  EvenBins(const Call& call, NumberType type, double low, double high, std::uint32_t bins)
      : type_(type),
        low_(low == high ? low - 0.5 : low),
        high_(low == high ? high + 0.5 : high),
        width_((high_ - low_) / bins),
        bins_(bins) {
    const double limit = !type.is_float() || type.is_wide() ? (std::numeric_limits<double>::max)()
                         : type.bytes == 4                  ? double{(std::numeric_limits<float>::max)()}
                                                            : 65504.0;
    if (!(std::abs(low_) <= limit && std::abs(high_) <= limit && std::isfinite(width_))) {
      call.refuse("low, high and their difference must be finite, low and high in the input's type if it is a float.");
    }
    if (low > high) call.refuse("low is above high. Swap them.");
    if (width_ == 0) call.refuse("the range from low to high is too narrow for ", bins, " bins. Widen it.");
  }

  [[nodiscard]] double low() const noexcept { return low_; }
  [[nodiscard]] double high() const noexcept { return high_; }
  [[nodiscard]] double width() const noexcept { return width_; }

  /// How many bins start at or below the type's greatest value; 0 too if all end below its least.
  [[nodiscard]] std::uint32_t reachable() const noexcept {
    if (type_.is_float()) return bins_;
    if (high_ < least_integer()) return 0;
    const double past_greatest = least_integer() + std::ldexp(1.0, 8 * static_cast<int>(type_.bytes));
    std::uint32_t reached = 0;
    for (std::uint32_t beyond = bins_; reached < beyond;) {
      const std::uint32_t bin = reached + (beyond - reached) / 2;
      // As on the device, the product is rounded before the sum.
      const volatile double distance = bin * width_;
      if (std::ceil(distance + low_) < past_greatest) {
        reached = bin + 1;
      } else {
        beyond = bin;
      }
    }
    return reached;
  }

  [[nodiscard]] BinEstimate estimate() const noexcept {
    const double magnitude = (std::max)(std::abs(low_), std::abs(high_));
    if (magnitude > 1e37 || width_ < 1e-37) return {};
    double origin = low_;
    // How far an edge, or an element and the origin as floats, may lie from where they should. A device may flush
    // subnormal numbers to 0.
    double error = type_.bytes == 2 ? magnitude * 0x1.01p-11 + 0x1p-14 : magnitude * 0x1.8p-22 + 0x1p-124;
    if (!type_.is_float()) {
      // Half a step up, an integer is clear of edges that are integers, and on the same side of each.
      const bool has_whole_edges = low_ == std::floor(low_) && width_ == std::floor(width_) && magnitude < 0x1p52;
      origin = low_ - (std::max)(std::ceil(low_), least_integer()) - (has_whole_edges ? 0.5 : 0);
      error = magnitude * 0x1p-49;
    }
    // The second term is for the six roundings on the way to a place, each of which may be towards 0.
    const double doubt = error / width_ + (bins_ + 1.0) * 0x1p-20;
    return {static_cast<float>(origin), static_cast<float>(1 / width_),
            static_cast<float>((std::max)(0.5 - doubt, 0.0))};
  }

 private:
  [[nodiscard]] double least_integer() const noexcept { return -static_cast<double>(type_.sign_bit()); }

  NumberType type_;
  double low_;
  double high_;
  double width_;
  std::uint32_t bins_;
};

}  // namespace scoria::detail
