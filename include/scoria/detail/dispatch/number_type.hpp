#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

#include <scoria/core/half.hpp>
#include <scoria/core/scalar_kind.hpp>

namespace scoria::detail {

using SpirvWords = std::span<const std::uint32_t>;

/// An integer or float of 1 to 8 bytes as a kernel sees it, so that a dispatcher is compiled once for all of them.
struct NumberType {
  std::uint32_t bytes = 4;
  ScalarKind kind = ScalarKind::unsigned_integer;

  [[nodiscard]] constexpr bool is_wide() const noexcept { return bytes == 8; }
  [[nodiscard]] constexpr bool is_float() const noexcept { return kind == ScalarKind::floating; }

  /// The kind as scoria/shaders/order.glsl numbers it.
  [[nodiscard]] constexpr std::uint32_t kind_constant() const noexcept { return static_cast<std::uint32_t>(kind); }

  /// 0 for an unsigned type.
  [[nodiscard]] constexpr std::uint64_t sign_bit() const noexcept {
    return kind == ScalarKind::unsigned_integer ? 0 : std::uint64_t{1} << (8 * bytes - 1);
  }

  /// The bits of the highest value, infinity for floats. Those beyond the type's width have no meaning.
  [[nodiscard]] constexpr std::uint64_t highest_bits() const noexcept {
    if (!is_float()) return sign_bit() - 1;
    return is_wide() ? 0x7FF0000000000000U : bytes == 4 ? 0x7F800000U : 0x7C00U;
  }
  [[nodiscard]] constexpr std::uint64_t lowest_bits() const noexcept {
    return is_float() ? highest_bits() | sign_bit() : sign_bit();
  }

  /// The variant of a shader that moves or compares such numbers.
  [[nodiscard]] constexpr SpirvWords choose(SpirvWords narrow, SpirvWords wide) const noexcept {
    return is_wide() ? wide : narrow;
  }

  friend constexpr bool operator==(const NumberType&, const NumberType&) = default;
};

template <class T>
requires std::integral<T> || std::floating_point<T> || std::same_as<T, half>
inline constexpr NumberType number_type{sizeof(T), !std::integral<T>     ? ScalarKind::floating
                                                   : std::is_signed_v<T> ? ScalarKind::signed_integer
                                                                         : ScalarKind::unsigned_integer};

}  // namespace scoria::detail
