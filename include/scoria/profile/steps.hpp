#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria {

/// One stamp before the first step and one after each.
[[nodiscard]] inline std::size_t stamps_needed(const std::vector<std::string>& steps) noexcept {
  return steps.size() + 1;
}

struct StampOptions {
  /// The index of the first stamp in the pool.
  std::uint32_t first = 0;
  /// From `stamps_needed`. With it, a pool that is too small is refused before anything is recorded.
  std::size_t needed = 1;
};

/// Step `i` ran from stamp `first + i` to the next.
struct StampedSteps {
  std::uint32_t first = 0;
  std::vector<std::string> names;

  /// How many stamps were written.
  [[nodiscard]] std::size_t stamps() const noexcept { return stamps_needed(names); }

  /// The time of each step; empty for one whose stamps are not both valid. Waits as `QueryPool::result` does.
  [[nodiscard]] std::vector<std::optional<double>> nanoseconds(const QueryPool<Timestamp>& pool) const;
};

namespace detail {

StampedSteps record_stamped(Commands& cmd, const QueryPool<Timestamp>& pool, const StampOptions& options,
                            FunctionRef<> record);

}  // namespace detail

/// Calls `record()` and stamps the steps of what it records into `cmd`. A dispatcher without steps, a kernel or a copy
/// is one step. The queries must have been reset. If they run out, the work is still recorded whole, and then refused.
template <std::invocable Record>
StampedSteps stamp_steps(Commands& cmd, const QueryPool<Timestamp>& pool, const StampOptions& options, Record record) {
  return detail::record_stamped(cmd, pool, options, [&] { record(); });
}

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/profile/steps.ipp>
#endif
