#pragma once

#include <cstddef>
#include <functional>

#include "harness/case.hpp"
#include "harness/repeat.hpp"

namespace bench {

struct Work {
  /// Restores the input of the whole batch before each repetition. Not timed.
  std::function<void(scoria::Commands&)> prepare{};
  /// Records one run; the second argument says which of the batch.
  std::function<void(scoria::Commands&, std::size_t)> run{};
  std::size_t batch = 1;
};

/// The median time of one run by the GPU's clock, in microseconds. As in a CUDA stream, runs do not overlap.
/// Under --steps it first runs the work with a profiler, and adds the time of each step to the context's notes.
double time_on_device(Context& context, const Work& work);

}  // namespace bench
