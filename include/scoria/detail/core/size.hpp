#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria::detail {

[[nodiscard]] std::uint64_t checked_add(std::uint64_t a, std::uint64_t b, std::string_view what);

[[nodiscard]] std::uint64_t checked_multiply(std::uint64_t a, std::uint64_t b, std::string_view what);

/// `value` as a `To`; one that would change is refused.
template <std::integral To, std::integral From>
[[nodiscard]] To checked_cast(From value, std::string_view what) {
  if (!std::in_range<To>(+value)) {
    fail(ErrorKind::invalid_argument, what, " is ", value,
         std::cmp_less(+value, 0) ? ", which is negative."
                                  : concat(", which does not fit in ", 8 * sizeof(To), " bits."));
  }
  return static_cast<To>(value);
}

template <std::unsigned_integral T>
[[nodiscard]] constexpr T divide_up(T value, std::type_identity_t<T> divisor) noexcept {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::unsigned_integral T>
[[nodiscard]] constexpr T round_up(T value, std::type_identity_t<T> multiple) noexcept {
  return divide_up(value, multiple) * multiple;
}

}  // namespace scoria::detail

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/core/size.ipp>
#endif
