#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <scoria/command/queue.hpp>

namespace scoria::test {

/// One dispatcher as the fault tests see it.
struct Workload {
  /// Uploads about `count` elements, works on them, and says whether what it downloads is right.
  using Run = std::function<bool(const Queue&, std::size_t count)>;

  std::string name;
  /// Builds the dispatcher, which the result holds.
  std::function<Run(const Device&)> prepare;

  friend std::ostream& operator<<(std::ostream& out, const Workload& workload) { return out << workload.name; }
};

/// Transfers and a user's kernel first, then each dispatcher.
const std::vector<Workload>& workloads();

}  // namespace scoria::test
