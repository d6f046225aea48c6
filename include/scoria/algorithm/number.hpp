#pragma once

#include <concepts>
#include <type_traits>

#include <scoria/detail/dispatch/number_type.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

/// An integer or float of 32 or 64 bits.
template <class T>
concept Number = std::same_as<T, std::remove_cv_t<T>> &&
    (std::integral<T> || std::same_as<T, float> || std::same_as<T, double>)&&(sizeof(T) == 4 || sizeof(T) == 8);

/// A Number, an integer of 8 or 16 bits, or `half`.
template <class T>
concept RealNumber = Number<T> || std::same_as<T, half> ||
    (std::integral<T> && sizeof(T) < 4 && std::same_as<T, std::remove_cv_t<T>> && !std::same_as<T, bool>);

/// `std::complex<float>` or `std::complex<double>`.
template <class T>
concept ComplexNumber = requires(const T& z) {
  { z.imag() } -> std::same_as<typename T::value_type>;
}
&&std::floating_point<typename T::value_type>&& Number<typename T::value_type> &&
    sizeof(T) == 2 * sizeof(typename T::value_type);

/// Whether `T` is a number that may be added up as `Sum`: as itself, or as a wider integer or float that holds all its
/// values.
template <class T, class Sum>
concept SumsInto = (std::same_as<T, Sum> && (RealNumber<T> || ComplexNumber<T>)) ||
                   (RealNumber<T> && RealNumber<Sum> && sizeof(Sum) > sizeof(T) &&
                    std::integral<T> == std::integral<Sum> && (std::is_signed_v<Sum> || std::is_unsigned_v<T>));

namespace detail {

/// Those of a complex number are its parts'.
struct SumTypes {
  NumberType source;
  NumberType result;
  bool is_complex = false;
};

template <class T, class Sum>
[[nodiscard]] constexpr SumTypes sum_types() noexcept {
  if constexpr (ComplexNumber<T>) {
    return {number_type<typename T::value_type>, number_type<typename T::value_type>, true};
  } else {
    return {number_type<T>, number_type<Sum>};
  }
}

}  // namespace detail
}  // namespace scoria
