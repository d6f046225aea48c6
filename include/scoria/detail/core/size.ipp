#pragma once

#include <cstdint>
#include <string_view>

#include <scoria/detail/core/size.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE std::uint64_t checked_add(std::uint64_t a, std::uint64_t b, std::string_view what) {
  if (a > UINT64_MAX - b) fail(ErrorKind::invalid_argument, what, ": ", a, " + ", b, " does not fit in 64 bits.");
  return a + b;
}

SCORIA_DETAIL_INLINE std::uint64_t checked_multiply(std::uint64_t a, std::uint64_t b, std::string_view what) {
  if (b != 0 && a > UINT64_MAX / b) {
    fail(ErrorKind::invalid_argument, what, ": ", a, " x ", b, " does not fit in 64 bits.");
  }
  return a * b;
}

}  // namespace scoria::detail
