#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/host.hpp"
#include "sort/problem.hpp"

namespace bench {

/// The runs of a batch on the host. Without values, that array is empty.
struct HostColumns {
  HostArray<std::byte> keys;
  HostArray<std::uint32_t> values;
};

/// A problem's input, and room for a result to check. Both take linear time on all cores.
class Workload {
 public:
  explicit Workload(Problem made_for);

  /// Fails the case unless `output` is the input with each segment in stable order. `side` says whose it is.
  void check_output(const std::string& side) const;

  Problem problem;
  std::vector<std::uint32_t> offsets;
  std::size_t batch;
  /// The elements from one run to the next, so that each starts aligned.
  std::size_t stride;
  HostColumns input;
  HostColumns output;

 private:
  std::uint64_t fingerprint_ = 0;
};

}  // namespace bench
