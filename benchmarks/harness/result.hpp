#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace bench {

struct Measurement {
  double microseconds = 0;
  std::optional<std::size_t> scratch_bytes{};
};

/// What a case found. The peer is missing where it cannot run, such as CUB without CUDA.
struct Result {
  Measurement ours{};
  std::optional<Measurement> peer{};
  std::string peer_name{};
};

/// Thrown by a case that cannot run here. It is reported, and is no failure.
struct Skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Fails the case unless `holds`.
inline void require(bool holds, const std::string& fault) {
  if (!holds) throw std::runtime_error(fault);
}

}  // namespace bench
