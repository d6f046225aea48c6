#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <scoria/scoria.hpp>

#include "harness/case.hpp"
#include "harness/cuda.hpp"
#include "harness/timing.hpp"
#include "sort/keys.hpp"
#include "sort/peers.hpp"

namespace bench {
namespace {

using scoria::Commands;
using std::uint32_t;
using std::uint64_t;

/// One column of a batch on the GPU: the input, and the buffer that it is sorted in.
template <class T>
class Column {
 public:
  Column(Context& context, const HostArray<T>& input, std::size_t capacity = 0)
      : queue_(context.queue), input_(queue_.upload(input)), work_(context.device, std::max(input.size(), capacity)) {}

  [[nodiscard]] scoria::Span<T> row(std::size_t index, std::size_t length) {
    return work_.subspan(index * length, length);
  }
  void restore(Commands& cmd) { cmd.copy(input_, row(0, input_.size())); }
  [[nodiscard]] HostArray<T> download() {
    HostArray<T> output(input_.size());
    queue_.download(row(0, input_.size()), output);
    return output;
  }

 private:
  scoria::Queue queue_;
  scoria::Buffer<T> input_;
  scoria::Buffer<T> work_;
};

template <class T>
HostArray<T> copy_of(const HostArray<T>& array) {
  return {array.size(), [&](std::size_t i) { return array[i]; }};
}

/// Checks our output, then adds CUB's time for the same rows of `count` keys.
template <class Key>
Result beside_cub(const Context& context, Measurement ours, const HostArray<Key>& input, HostArray<Key> output,
                  std::size_t count) {
  const auto row_of = [=](std::size_t i) { return i / count; };
  require(keys_are_sorted(input, output, row_of), "our keys are wrong");
  Result result{.ours = ours, .peer_name = "CUB"};
  if constexpr (cuda::built) {
    if (context.has_cuda) {
      output = copy_of(input);
      result.peer = peers::sort_keys(output.data(), count, input.size() / count);
      require(keys_are_sorted(input, output, row_of), "CUB's keys are wrong");
    }
  }
  return result;
}

template <class Key>
Result sort_keys(Context& context, const scoria::RadixSort<Key>& sort, std::size_t count, Distribution<Key> make) {
  const std::size_t batch = batch_for(count);
  const HostArray<Key> input = make(count * batch);
  Column<Key> keys(context, input);
  const Work work{.prepare = [&](Commands& cmd) { keys.restore(cmd); },
                  .run = [&](Commands& cmd, std::size_t run) { sort(cmd, keys.row(run, count)); },
                  .batch = batch};
  const Measurement ours{time_on_device(context, work), sort.scratch_bytes(count)};
  return beside_cub(context, ours, input, keys.download(), count);
}

template <class Key>
Result sort_pairs(Context& context, const scoria::RadixSort<Key, uint32_t>& sort, std::size_t count) {
  const std::size_t batch = batch_for(count);
  const HostArray<Key> input = uniform<Key>(count * batch);
  HostArray<uint32_t> indices(input.size(), [](std::size_t i) { return static_cast<uint32_t>(i); });
  Column<Key> keys(context, input);
  Column<uint32_t> values(context, indices);
  const auto restore = [&](Commands& cmd) {
    keys.restore(cmd);
    values.restore(cmd);
  };
  const auto run = [&](Commands& cmd, std::size_t i) { sort(cmd, keys.row(i, count), values.row(i, count)); };
  Result result{.ours = {time_on_device(context, {restore, run, batch}), sort.scratch_bytes(count)},
                .peer_name = "CUB"};
  require(pairs_are_sorted(input, keys.download(), values.download(), count), "our pairs are wrong");
  if constexpr (cuda::built) {
    if (context.has_cuda) {
      const HostArray<Key> output = copy_of(input);
      result.peer = peers::sort_pairs(output.data(), indices.data(), count, batch);
      require(pairs_are_sorted(input, output, indices, count), "CUB's pairs are wrong");
    }
  }
  return result;
}

/// Our count is read on the device and is half the capacity; CUB gets it from the host.
Result sort_indirect(Context& context) {
  const std::size_t count = context.size(std::size_t{1} << 24U);
  const scoria::RadixSort<uint32_t> sort(context.device);
  const HostArray<uint32_t> input = uniform<uint32_t>(count);
  Column<uint32_t> keys(context, input, 2 * count);
  const auto device_count = context.queue.upload(std::vector{static_cast<uint32_t>(count)});
  const Work work{
      .prepare = [&](Commands& cmd) { keys.restore(cmd); },
      .run = [&](Commands& cmd, std::size_t) { sort(cmd, keys.row(0, 2 * count), {.count = device_count}); }};
  const Measurement ours{time_on_device(context, work), sort.scratch_bytes(2 * count)};
  return beside_cub(context, ours, input, keys.download(), count);
}

Result sort_segmented(Context& context) {
  const std::size_t count = context.size(std::size_t{1} << 24U);
  std::vector<uint32_t> offsets{0};
  while (offsets.back() < count) {
    offsets.push_back(
        static_cast<uint32_t>(std::min(count, offsets.back() + 1 + random_bits(offsets.size(), 1) % 4096)));
  }
  const HostArray<uint32_t> segments(count, [&](std::size_t i) {
    return static_cast<uint32_t>(std::upper_bound(offsets.begin(), offsets.end(), i) - offsets.begin());
  });
  const auto segment_of = [&](std::size_t i) { return segments[i]; };

  const scoria::SegmentedSort<uint32_t> sort(context.device);
  const HostArray<uint32_t> input = uniform<uint32_t>(count);
  Column<uint32_t> keys(context, input);
  const auto device_offsets = context.queue.upload(offsets);
  const auto run = [&](Commands& cmd, std::size_t) {
    sort(cmd, keys.row(0, count), scoria::Segments::offsets(device_offsets));
  };
  const Work work{.prepare = [&](Commands& cmd) { keys.restore(cmd); }, .run = run};
  const std::size_t scratch = sort.scratch_bytes(count, scoria::Segments::offsets(device_offsets));
  Result result{.ours = {time_on_device(context, work), scratch}, .peer_name = "CUB"};
  require(keys_are_sorted(input, keys.download(), segment_of), "our keys are wrong");
  if constexpr (cuda::built) {
    if (context.has_cuda) {
      const HostArray<uint32_t> output = copy_of(input);
      result.peer = peers::sort_segments(output.data(), count, offsets.data(), offsets.size() - 1);
      require(keys_are_sorted(input, output, segment_of), "CUB's keys are wrong");
    }
  }
  return result;
}

std::string name_of(const std::string& kind, unsigned log_count) {
  return "sort." + kind + "." + std::to_string(log_count);
}

template <class Key>
void add_keys(const std::string& kind, unsigned log_count, Distribution<Key> make) {
  add_case(name_of(kind, log_count), [=](Context& context) {
    return sort_keys(context, scoria::RadixSort<Key>(context.device), context.size(std::size_t{1} << log_count), make);
  });
}

template <class Key>
void add_pairs(const std::string& kind, unsigned log_count) {
  add_case(name_of(kind, log_count), [=](Context& context) {
    return sort_pairs(context, scoria::RadixSort<Key, uint32_t>(context.device),
                      context.size(std::size_t{1} << log_count));
  });
}

/// A 2^26 case with other tiles for the passes, on each path that sweeps.
void add_sweeps(const std::string& name, std::size_t key_bytes, std::size_t value_bytes,
                Result (*sort)(Context&, const scoria::SortTuning&, std::size_t)) {
  for (const scoria::SortPath path : {scoria::SortPath::atomic_sweep, scoria::SortPath::ballot_sweep}) {
    for (const scoria::SortTile tile : {scoria::SortTile{128, 16},
                                        {256, 8},
                                        {256, 12},
                                        {256, 16},
                                        {256, 21},
                                        {256, 32},
                                        {256, 42},
                                        {512, 8},
                                        {512, 16}}) {
      const std::string variant = (path == scoria::SortPath::atomic_sweep ? "/atomic." : "/ballot.") +
                                  std::to_string(tile.threads) + "x" + std::to_string(tile.rows);
      add_sweep(name + variant, [=](Context& context) {
        scoria::SortTuning tuning = scoria::sort_tuning(context.device.info(), key_bytes, value_bytes);
        if (tuning.path == scoria::SortPath::portable) throw Skipped("this device has no sweep path");
        tuning.path = path;
        tuning.pass = tile;
        return sort(context, tuning, context.size(std::size_t{1} << 26U));
      });
    }
  }
}

template <class Key>
Result sweep_keys(Context& context, const scoria::SortTuning& tuning, std::size_t count) {
  return sort_keys(context, scoria::RadixSort<Key>(context.device, tuning), count, uniform<Key>);
}

Result sweep_pairs(Context& context, const scoria::SortTuning& tuning, std::size_t count) {
  return sort_pairs(context, scoria::RadixSort<uint32_t, uint32_t>(context.device, tuning), count);
}

const Topic sort_topic([] {
  for (const unsigned log_count : {10U, 14U, 17U, 20U, 24U, 26U, 28U}) add_keys("u32", log_count, uniform<uint32_t>);
  for (const unsigned log_count : {20U, 26U}) add_pairs<uint32_t>("pairs", log_count);
  add_keys("u64", 26, uniform<uint64_t>);
  add_pairs<uint64_t>("pairs64", 24);
  add_keys("f32_normal", 26, normal);
  add_keys("u32_low16", 26, low16);
  add_keys("u32_sorted", 26, in_order);
  add_keys("u32_equal", 26, all_equal);
  add_keys("u32_and3", 26, and_of_three);
  add_keys("u32_zipf", 26, zipf);
  add_keys("u32_repeats", 26, repeats);
  add_keys("u32_cluster", 26, cluster);
  add_keys("u32_sphere", 26, sphere);
  add_keys("u64_groups", 24, groups);
  add_case("sort.indirect.24", sort_indirect);
  add_case("sort.segmented.24", sort_segmented);
  add_sweeps("sort.u32.26", 4, 0, sweep_keys<uint32_t>);
  add_sweeps("sort.u64.26", 8, 0, sweep_keys<uint64_t>);
  add_sweeps("sort.pairs.26", 4, 4, sweep_pairs);
});

}  // namespace
}  // namespace bench
