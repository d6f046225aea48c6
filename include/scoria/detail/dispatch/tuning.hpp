// The one policy of all tuning tables: a device takes the first row that suits it, or else the dispatcher's default,
// which fits any Vulkan device.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/device/info.hpp>

namespace scoria::detail {

/// The devices that a row is for: some generations of one vendor, if they have the limits that its kernels need.
struct TunedFor {
  Architecture first;
  Architecture last = first;
  std::uint32_t threads = 0;
  std::uint32_t shared_bytes = 0;

  [[nodiscard]] bool suits(const DeviceInfo& info) const noexcept {
    return first <= info.architecture && info.architecture <= last &&
           info.limits.maxComputeWorkGroupInvocations >= threads &&
           info.limits.maxComputeSharedMemorySize >= shared_bytes;
  }
};

/// For a row that any device takes if it has these limits.
[[nodiscard]] constexpr TunedFor any_device_with(std::uint32_t threads, std::uint32_t shared_bytes = 0) noexcept {
  return {Architecture{0}, Architecture{INT32_MAX}, threads, shared_bytes};
}

/// They all take the rows that were measured on an H100. Shared atomics are native from Maxwell on.
inline constexpr TunedFor nvidia_gpus{Architecture::nvidia_maxwell, Architecture::nvidia_blackwell, 1024, 48 * 1024};

/// Their rows are not timed. They keep to what lets two workgroups share a compute unit, by Mesa's compiler.
inline constexpr TunedFor amd_gpus{Architecture::amd_gcn, Architecture::amd_rdna4, 512, 32 * 1024};

template <class Tuning>
struct TuningRow {
  TunedFor devices;
  Tuning tuning;
};

template <class Tuning>
[[nodiscard]] Tuning tuning_row(const DeviceInfo& info, std::initializer_list<TuningRow<Tuning>> table,
                                const Tuning& otherwise = {}) {
  for (const TuningRow<Tuning>& row : table) {
    if (row.devices.suits(info)) return row.tuning;
  }
  return otherwise;
}

inline void check_tuning(bool holds, std::string_view field, std::uint32_t value, std::string_view rule) {
  if (!holds) fail(ErrorKind::invalid_argument, "The tuning's ", field, " is ", value, ", but must be ", rule, ".");
}

}  // namespace scoria::detail
