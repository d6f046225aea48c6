#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

/// An integer or float of 32 or 64 bits.
template <class T>
concept Number = std::same_as<T, std::remove_cv_t<T>> &&
    (std::integral<T> || std::same_as<T, float> || std::same_as<T, double>)&&(sizeof(T) == 4 || sizeof(T) == 8);

namespace detail {

using SpirvWords = std::span<const std::uint32_t>;

/// A Number's type as shaders/value.glsl sees it, so that recording is compiled once for all of them.
struct NumberType {
  enum Kind : std::uint32_t { unsigned_integer, signed_integer, floating };

  Kind kind = unsigned_integer;
  std::size_t bytes = 4;

  [[nodiscard]] bool is_wide() const noexcept { return bytes == 8; }

  /// The variant of a shader that moves or compares such numbers.
  [[nodiscard]] SpirvWords choose(SpirvWords narrow, SpirvWords wide) const noexcept {
    return is_wide() ? wide : narrow;
  }

  /// The variant of a shader that adds them. `what` names the dispatcher.
  [[nodiscard]] SpirvWords choose_adding(const Device& device, std::string_view what, SpirvWords narrow,
                                         SpirvWords wide, SpirvWords f64) const;
};

template <Number T>
inline constexpr NumberType number_type{std::floating_point<T> ? NumberType::floating
                                        : std::is_signed_v<T>  ? NumberType::signed_integer
                                                               : NumberType::unsigned_integer,
                                        sizeof(T)};

}  // namespace detail
}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/number.ipp>
#endif
