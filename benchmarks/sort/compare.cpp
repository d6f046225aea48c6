#include "sort/compare.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "harness/cuda.hpp"
#include "sort/device_workload.hpp"
#include "sort/peers.hpp"

namespace bench {
namespace {

/// What the modes and variants of a problem share.
struct SharedSort {
  Workload work;
  /// Only its peer is filled in.
  std::optional<Result> cub{};
};

SharedSort& shared_sort(Context& context, const Problem& problem) {
  // Known before the host makes its copies: the device holds the input, the keys being sorted, and the scratch.
  const std::size_t bytes = context.size(problem.count) * (problem.type.bytes() + (problem.has_values ? 4 : 0));
  if (3 * bytes > context.device.info().local_memory()) throw Skipped("the device cannot hold three copies");
  return context.shared(problem.name, [&] { return SharedSort{Workload(sized(context, problem))}; });
}

Result time_cub(const Context& context, const Workload& work) {
  Result best;
  if constexpr (cuda::built) {
    if (!context.has_cuda) return best;
    const Problem& problem = work.problem;
    peers::SortJob job{.type = problem.type,
                       .keys = {work.input.keys.data(), work.output.keys.data(), work.input.keys.size()},
                       .values = {work.input.values.data(), work.output.values.data(),
                                  work.input.values.size() * sizeof(std::uint32_t)},
                       .count = problem.count,
                       .batch = work.batch,
                       .stride = work.stride,
                       .end_bit = problem.end_bit.value_or(problem.type.bits),
                       .offsets = work.offsets.data(),
                       .segments = work.offsets.size() - 1};
    const auto enter = [&](peers::CubSort which, const std::string& name) {
      const Measurement measured = peers::sort(which, job);
      work.check_output(name + "'s");
      if (measured.microseconds >= job.rival_microseconds) return;
      job.rival_microseconds = measured.microseconds;
      best = {.peer = measured, .peer_name = name};
    };
    if (problem.is_segmented()) {
      enter(peers::CubSort::segmented, "CUB segmented");
      if (problem.has_values) enter(peers::CubSort::segmented_radix, "CUB segmented radix");
    } else {
      enter(peers::CubSort::radix, "CUB");
    }
  }
  return best;
}

/// A sort compiles the kernels that it needs when it is recorded.
void compile_sort(Context& context, const Problem& problem) {
  const SortBuffers buffers(context.device, problem, problem.cut ? problem.offsets().size() : 0, problem.capacity());
  const Sorter& sorter = sorter_of(context, problem);
  static_cast<void>(context.queue.record([&](scoria::Commands& cmd) { sorter.record(cmd, buffers.arguments(0)); }));
}

}  // namespace

Problem sized(const Context& context, Problem problem) {
  problem.count = context.size(problem.count);
  if (problem.row_length != 0) {
    problem.row_length = std::min(problem.row_length, problem.count / 2);
    problem.count -= problem.count % problem.row_length;
  }
  return problem;
}

const Workload& workload_of(Context& context, const Problem& problem) { return shared_sort(context, problem).work; }

const Sorter& sorter_of(Context& context, const Problem& problem) {
  const std::string key = (problem.is_segmented() ? "segments." : "sort.") + problem.type.name() +
                          (problem.has_values ? ".pairs" : ".keys");
  return context.kept(key, [&] { return make_sorter(context.device, problem); });
}

Result beside_cub(Context& context, const Problem& problem, const Sorter& sorter) {
  SharedSort& shared = shared_sort(context, problem);
  const Measurement ours = DeviceWorkload(context, shared.work).time(sorter);
  if (!shared.cub) {
    context.device.drain();
    shared.cub = time_cub(context, shared.work);
  }
  return {ours, shared.cub->peer, shared.cub->peer_name};
}

Case case_of(const Problem& problem, std::vector<Mode> also_in) {
  return {.name = problem.name,
          .run = [=](Context& context) { return beside_cub(context, problem, sorter_of(context, problem)); },
          .compile = [=](Context& context) { compile_sort(context, sized(context, problem)); },
          .also_in = std::move(also_in)};
}

}  // namespace bench
