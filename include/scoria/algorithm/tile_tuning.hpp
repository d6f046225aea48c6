#pragma once

#include <cstdint>

#include <scoria/dispatch/device_row.hpp>

namespace scoria {

/// The shape of a kernel in which each workgroup takes one tile. It changes the speed, never a result.
struct TileTuning {
  /// Of a workgroup: a power of two, at least 16.
  std::uint32_t threads = 128;
  /// What a thread has in flight, 1 to 32.
  std::uint32_t items = 4;

  [[nodiscard]] constexpr std::uint32_t size() const noexcept { return threads * items; }
};

}  // namespace scoria
