#pragma once

#include <bit>
#include <cstdint>

namespace scoria {

/// An IEEE 754 binary16 number, for storage: convert it to `float` to compute.
class half {  // NOLINT(readability-identifier-naming): spelt like the built-in types it stands beside
 public:
  half() = default;
  /// Rounds to the nearest value, ties to even.
  constexpr explicit half(float value) noexcept : bits_(narrow(std::bit_cast<std::uint32_t>(value))) {}

  [[nodiscard]] static constexpr half from_bits(std::uint16_t bits) noexcept {
    half result{};
    result.bits_ = bits;
    return result;
  }
  [[nodiscard]] constexpr std::uint16_t bits() const noexcept { return bits_; }

  constexpr operator float() const noexcept {
    const std::uint32_t sign = (bits_ & 0x8000U) << 16U;
    const std::uint32_t magnitude = bits_ & 0x7FFFU;
    if (magnitude >= 0x7C00U) return std::bit_cast<float>(sign | 0x7F800000U | magnitude << 13U);
    if (magnitude >= 0x0400U) return std::bit_cast<float>(sign | ((magnitude << 13U) + exponent_shift));
    return std::bit_cast<float>(sign | std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F));
  }

 private:
  static constexpr std::uint32_t exponent_shift = (127U - 15U) << 23U;

  static constexpr std::uint32_t shift_to_even(std::uint32_t value, std::uint32_t shift) noexcept {
    return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1U)) >> shift;
  }

  static constexpr std::uint16_t narrow(std::uint32_t single) noexcept {
    const std::uint32_t magnitude = single & 0x7FFFFFFFU;
    const std::uint32_t exponent = magnitude >> 23U;
    std::uint32_t result = 0;
    if (magnitude > 0x7F800000U) {
      result = 0x7E00U | (magnitude >> 13U & 0x3FFU);
    } else if (exponent >= 127 + 16) {
      result = 0x7C00U;
    } else if (exponent >= 127 - 14) {
      result = shift_to_even(magnitude - exponent_shift, 13);
    } else if (exponent >= 127 - 25) {
      result = shift_to_even((magnitude & 0x7FFFFFU) | 0x800000U, 126 - exponent);
    }
    return static_cast<std::uint16_t>((single >> 16U & 0x8000U) | result);
  }

  std::uint16_t bits_;
};

}  // namespace scoria
