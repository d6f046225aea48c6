#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <scoria/command/queue.hpp>

#include "harness/cache.hpp"
#include "harness/mode.hpp"
#include "harness/result.hpp"

namespace bench {

/// What every case runs with. Each mode has its own.
struct Context {
  Mode mode = Mode::own;
  scoria::Device device;
  scoria::Queue queue;
  /// Whether CUDA has a context on the same GPU. Test it inside `if constexpr (cuda::built)`.
  bool has_cuda = false;
  /// Whether the run only checks that the cases work.
  bool quick = false;
  /// Whether `time_on_device` also notes the time of each step.
  bool steps = false;
  /// This program's path, for a case that needs a new process.
  std::string program{};

  /// The cases that have run so far in this mode, by their names without its prefix.
  std::map<std::string, Result> results{};
  /// Lines to print under the case that is running.
  std::vector<std::string> notes{};

  /// Lets the variants of a sweep share their input and the peer's time. Emptied when a case that is no sweep ends.
  Cache cached{};
  /// The same for all modes of a case too, so it must hold nothing of a device.
  Cache& shared;
  /// Lasts the whole run: for dispatchers, with their compiled kernels.
  Store kept{};

  /// The number of elements to use where a case asks for `wanted`.
  [[nodiscard]] std::size_t size(std::size_t wanted) const {
    return quick ? std::min<std::size_t>(wanted, 1U << 15U) : wanted;
  }
};

}  // namespace bench
