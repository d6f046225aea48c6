#pragma once

#include <chrono>

namespace scoria {

/// How long to wait, from any duration. One too long for 64-bit nanoseconds is endless, and a negative one is 0.
class Timeout : public std::chrono::nanoseconds {
 public:
  constexpr Timeout() noexcept : std::chrono::nanoseconds(0) {}

  template <class Rep, class Period>
  constexpr Timeout(const std::chrono::duration<Rep, Period>& time) : std::chrono::nanoseconds(clamped(time)) {}

 private:
  template <class Rep, class Period>
  static constexpr std::chrono::nanoseconds clamped(const std::chrono::duration<Rep, Period>& time) {
    const std::chrono::duration<double, std::nano> real = time;
    if (real.count() >= 9e18) return (std::chrono::nanoseconds::max)();
    return std::chrono::nanoseconds(real.count() > 0 ? static_cast<rep>(real.count()) : 0);
  }
};

}  // namespace scoria
