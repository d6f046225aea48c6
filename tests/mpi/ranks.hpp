// Every rank runs every test case. Use CHECK only: a rank that left a case early would leave the others waiting.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <scoria/device/options.hpp>

#include "support/fake_driver.hpp"

namespace scoria::test {

[[nodiscard]] inline std::size_t own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return static_cast<std::size_t>(rank);
}

[[nodiscard]] inline std::size_t rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return static_cast<std::size_t>(count);
}

[[nodiscard]] inline bool is_last_rank() { return own_rank() + 1 == rank_count(); }
/// How an error of the last rank is introduced on every rank.
[[nodiscard]] inline std::string on_last_rank() { return "on rank " + std::to_string(rank_count() - 1) + ": "; }

/// The numbers at which integers end.
inline constexpr std::array<std::uint64_t, 6> extremes{0, 1, 1ULL << 31U, 1ULL << 32U, 1ULL << 63U, UINT64_MAX};

/// For a device that exchanges through the host's ordinary memory, as those of `device_for_rank` do.
[[nodiscard]] inline DeviceOptions importing() {
  return {.required_extensions = {VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME}};
}

/// It has two queues that only copy. The host cannot see its own memory, and sees its other memory only through
/// flushes.
[[nodiscard]] inline FakeDevice with_separate_memory() {
  return {.families = {{}, {.flags = VK_QUEUE_TRANSFER_BIT, .queues = 2}},
          .memory_types = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
                           {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT}}};
}

}  // namespace scoria::test
