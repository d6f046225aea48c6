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

}  // namespace scoria
