#pragma once

#include <cstdint>

namespace scoria {

struct MemoryStatistics {
  std::uint64_t used_bytes = 0;      ///< In resources, those that work in flight still holds included.
  std::uint64_t reserved_bytes = 0;  ///< Taken from the driver.
  std::uint64_t allocations = 0;
  std::uint64_t blocks = 0;
};

struct MemoryBudget {
  std::uint64_t budget_bytes = 0;  ///< What this process can take from the heap before allocations fail or slow down.
  std::uint64_t used_bytes = 0;    ///< What it has taken.
};

}  // namespace scoria
