#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <scoria/command/queue.hpp>

namespace scoria::test {

/// Where a workload runs: transfers on the queue, and commands there too unless `elsewhere` takes them.
struct Venue {
  using Record = std::function<void(Commands&)>;

  Queue queue;
  std::function<void(const Record&)> elsewhere = {};

  void submit(const Record& record) const { elsewhere ? elsewhere(record) : static_cast<void>(queue.submit(record)); }
};

/// One dispatcher as the fault tests see it.
struct Workload {
  /// Downloads the result and says whether it is right. It does not hold the dispatcher.
  using Check = std::function<bool()>;
  /// Uploads about `count` elements and submits work on them.
  using Start = std::function<Check(const Venue&, std::size_t count)>;

  std::string name;
  /// Builds the dispatcher, which the result holds.
  std::function<Start(const Device&)> prepare;

  friend std::ostream& operator<<(std::ostream& out, const Workload& workload) { return out << workload.name; }
};

/// Transfers and a user's kernels first, then each dispatcher.
const std::vector<Workload>& workloads();

}  // namespace scoria::test
