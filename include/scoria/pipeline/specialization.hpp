#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <scoria/core/scalar_kind.hpp>

namespace scoria {

/// The value for a shader's `layout(constant_id = id)`. It must have the constant's size; a `bool` has 4 bytes.
struct SpecializationConstant {
  std::uint32_t id = 0;
  std::uint64_t bits = 0;
  std::uint32_t bytes = 4;
  ScalarKind kind = ScalarKind::unsigned_integer;

  constexpr SpecializationConstant() = default;

  template <class T>
  requires(std::is_arithmetic_v<T> && sizeof(T) <= 8) constexpr SpecializationConstant(std::uint32_t constant_id,
                                                                                       T value)
      : id(constant_id), bytes(sizeof(T)) {
    if constexpr (std::is_same_v<T, bool>) {
      bits = value ? 1 : 0;
      bytes = 4;
      kind = ScalarKind::boolean;
    } else if constexpr (std::is_floating_point_v<T>) {
      bits = std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value);
      kind = ScalarKind::floating;
    } else {
      bits = static_cast<std::make_unsigned_t<T>>(value);
      kind = std::is_signed_v<T> ? ScalarKind::signed_integer : ScalarKind::unsigned_integer;
    }
  }
};

}  // namespace scoria
