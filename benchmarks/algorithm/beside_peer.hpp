#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "harness/host.hpp"
#include "harness/timing.hpp"

namespace bench {

inline double time_of(Context& context, std::size_t count, const std::function<void(scoria::Commands&)>& run) {
  return time_on_device(context,
                        {.run = [&](scoria::Commands& cmd, std::size_t) { run(cmd); }, .batch = batch_for(count)});
}

/// The result of a case whose two sides write `output` in turn. `peer` returns nothing in a build without CUDA.
template <class T>
Result beside_peer(Context& context, Measurement ours, const scoria::Buffer<T>& out, const HostArray<T>& output,
                   const std::function<bool()>& is_right, const std::string& peer_name,
                   const std::function<std::optional<Measurement>()>& peer) {
  context.queue.download(out, output);
  require(is_right(), "our result is wrong");
  if (!context.has_cuda) return {ours, {}, peer_name};
  std::fill(output.begin(), output.end(), T{});
  const std::optional<Measurement> theirs = peer();
  require(is_right(), peer_name + "'s result is wrong");
  return {ours, theirs, peer_name};
}

}  // namespace bench
