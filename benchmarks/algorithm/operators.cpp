// Users' own code, and the scans, reductions and selections by row and by key.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/algorithm/reduce_by_key.hpp>
#include <scoria/algorithm/scan.hpp>
#include <scoria/dispatch/elementwise.hpp>
#include <scoria/glsl.hpp>

#include "algorithm/beside_peer.hpp"
#include "algorithm/operator_peers.hpp"
#include "harness/cuda.hpp"

namespace bench {
namespace {

using peers::Affine;
using scoria::Buffer;
using scoria::Commands;
using scoria::ScanTuning;
using std::uint32_t;
using Floats = HostArray<float>;
using Peer = std::optional<Measurement>;

std::size_t size_of(const Context& context, unsigned log_count) { return context.size(std::size_t{1} << log_count); }

/// Whole numbers below 16, so that the sums here are exact in any order.
Floats small_floats(std::size_t count, std::uint64_t seed = 0) {
  return {count, [=](std::size_t i) { return static_cast<float>(random_bits(i, seed) % 16); }};
}

Result elementwise(Context& context) {
  const std::size_t count = size_of(context, 26);
  const Floats x = small_floats(count);
  const Floats y = small_floats(count, 1);
  const Floats output(count);
  const Buffer<float> in = context.queue.upload(x);
  const Buffer<float> out = context.queue.upload(y);
  const scoria::Elementwise axpy(context.device, "float a, float x, inout float y", "y += a * x;");
  const auto step = [&](Commands& cmd) { axpy(cmd, 2.0F, in, out); };
  const double time = time_of(context, count, step);
  context.queue.upload(y, out);
  context.queue.submit(step);
  const auto is_right = [&] { return all_of(count, [&](std::size_t i) { return output[i] == y[i] + 2 * x[i]; }); };
  return beside_peer(context, {time, 0}, out, output, is_right, "CUB", [&]() -> Peer {
    if constexpr (cuda::built) return peers::axpy(2, x.data(), y.data(), output.data(), count);
    return {};
  });
}

template <class Tuning>
Result scan_rows(Context& context, const Tuning& tuning) {
  const std::size_t count = size_of(context, 23);
  const std::size_t row = count / 64;
  const Floats input = small_floats(count);
  const Floats output(count);
  const Buffer<float> in = context.queue.upload(input);
  const Buffer<float> out(context.device, count);
  const scoria::Scan<float> scan(context.device, tuning);
  const scoria::Segments rows = scoria::Segments::rows(row);
  const double time = time_of(context, count, [&](Commands& cmd) { scan.inclusive(cmd, in, rows, out); });
  const auto is_right = [&] {
    return all_of(count, [&](std::size_t i) { return output[i] == input[i] + (i % row != 0 ? output[i - 1] : 0); });
  };
  return beside_peer(context, {time, scan.scratch_bytes(count, rows)}, out, output, is_right, "CUB", [&]() -> Peer {
    if constexpr (cuda::built) return peers::inclusive_sum_of_rows(input.data(), output.data(), count, row);
    return {};
  });
}

Result scan_custom(Context& context) {
  const std::size_t count = size_of(context, 24);
  const HostArray<Affine> input(count, [](std::size_t i) {
    return Affine{static_cast<float>(0.5 + random_unit(i) / 2), static_cast<float>(random_unit(i, 1))};
  });
  const HostArray<Affine> output(count);
  const Buffer<Affine> in = context.queue.upload(input);
  const Buffer<Affine> out(context.device, count);
  const scoria::Operator<Affine> compose(
      context.device, {.type = "vec2", .body = "return vec2(b.x * a.x, b.x * a.y + b.y);", .identity = {1, 0}});
  const scoria::Scan<Affine> scan(context.device, compose);
  const double time = time_of(context, count, [&](Commands& cmd) { scan.inclusive(cmd, in, out); });
  const auto is_right = [&] {
    return all_of(count, [&](std::size_t i) {
      const Affine before = i != 0 ? output[i - 1] : Affine{1, 0};
      return std::abs(output[i].scale - input[i].scale * before.scale) < 1e-4 &&
             std::abs(output[i].shift - (input[i].scale * before.shift + input[i].shift)) < 1e-4;
    });
  };
  return beside_peer(context, {time, scan.scratch_bytes(count)}, out, output, is_right, "CUB", [&]() -> Peer {
    if constexpr (cuda::built) return peers::inclusive_composition(input.data(), output.data(), count);
    return {};
  });
}

Result arg_max(Context& context) {
  const std::size_t count = size_of(context, 26);
  const Floats input(count, [](std::size_t i) { return static_cast<float>(random_normal(i)); });
  const HostArray<uint32_t> position(1);
  const Buffer<float> in = context.queue.upload(input);
  const Buffer<float> maximum(context.device, 1);
  const Buffer<uint32_t> where(context.device, 1);
  const scoria::Reduce<float> reduce(context.device);
  const double time =
      time_of(context, count, [&](Commands& cmd) { reduce.maximum(cmd, in, maximum, {.positions = where}); });
  const auto is_right = [&] { return input.begin() + position[0] == std::max_element(input.begin(), input.end()); };
  return beside_peer(context, {time, reduce.scratch_bytes(count)}, where, position, is_right, "CUB", [&]() -> Peer {
    if constexpr (cuda::built) return peers::arg_max(input.data(), position[0], count);
    return {};
  });
}

Result reduce_rows(Context& context) {
  constexpr std::size_t row = 1000;
  const std::size_t rows = size_of(context, 25) / row;
  const Floats input = small_floats(rows * row);
  const Floats sums(rows);
  const Buffer<float> in = context.queue.upload(input);
  const Buffer<float> out(context.device, rows);
  const scoria::Reduce<float> reduce(context.device);
  const scoria::Segments segments = scoria::Segments::rows(row);
  const double time = time_of(context, in.size(), [&](Commands& cmd) { reduce.sum(cmd, in, segments, out); });
  const auto is_right = [&] {
    return all_of(
        rows, [&](std::size_t i) { return sums[i] == std::accumulate(&input[i * row], &input[i * row] + row, 0.0F); });
  };
  return beside_peer(context, {time, reduce.scratch_bytes(in.size(), segments)}, out, sums, is_right, "CUB",
                     [&]() -> Peer {
                       if constexpr (cuda::built) return peers::sum_of_rows(input.data(), sums.data(), rows, row);
                       return {};
                     });
}

/// Runs of about 20, numbered from 1, and room for what either side finds of them.
struct KeyRuns {
  KeyRuns(const Context& context, std::size_t count)
      : keys(count, [](std::size_t i) { return i == 0 || random_bits(i, 2) % 20 == 0 ? 1U : 0U; }),
        found(count),
        found_on_device(context.device, count),
        runs_on_device(context.device, 1) {
    std::partial_sum(keys.begin(), keys.end(), keys.begin());
    in = context.queue.upload(keys);
  }

  [[nodiscard]] bool are_found() const {
    return runs == keys[keys.size() - 1] && all_of(runs, [&](std::size_t i) { return found[i] == i + 1; });
  }

  HostArray<uint32_t> keys;
  HostArray<uint32_t> found;
  uint32_t runs = 0;
  Buffer<uint32_t> in;
  Buffer<uint32_t> found_on_device;
  Buffer<uint32_t> runs_on_device;
};

template <class Tuning>
Result reduce_by_key(Context& context, unsigned log_count, const Tuning& tuning) {
  const std::size_t count = size_of(context, log_count);
  KeyRuns keys(context, count);
  const Floats values = small_floats(count);
  std::vector<float> expected(keys.keys[count - 1]);
  for (std::size_t i = 0; i < count; ++i) expected[keys.keys[i] - 1] += values[i];
  const Floats sums(count);
  const Buffer<float> in = context.queue.upload(values);
  const Buffer<float> out(context.device, count);
  const scoria::ReduceByKey<uint32_t, float> by_key(context.device, tuning);
  const double time = time_of(context, count, [&](Commands& cmd) {
    by_key.sum(cmd, keys.in, in, keys.found_on_device, out, keys.runs_on_device);
  });
  context.queue.download(keys.found_on_device, keys.found);
  keys.runs = context.queue.download(keys.runs_on_device)[0];
  const auto is_right = [&] { return keys.are_found() && std::equal(expected.begin(), expected.end(), sums.begin()); };
  return beside_peer(context, {time, by_key.scratch_bytes(count)}, out, sums, is_right, "CUB", [&]() -> Peer {
    if constexpr (cuda::built) {
      return peers::sum_by_key(keys.keys.data(), values.data(), keys.found.data(), sums.data(), keys.runs, count);
    }
    return {};
  });
}

Result select_runs(Context& context) {
  const std::size_t count = size_of(context, 25);
  KeyRuns keys(context, count);
  const scoria::Select<uint32_t> select(context.device);
  const double time = time_of(
      context, count, [&](Commands& cmd) { select.runs(cmd, keys.in, keys.found_on_device, keys.runs_on_device); });
  keys.runs = context.queue.download(keys.runs_on_device)[0];
  return beside_peer(
      context, {time, select.scratch_bytes(count)}, keys.found_on_device, keys.found, [&] { return keys.are_found(); },
      "CUB",
      [&]() -> Peer {
        if constexpr (cuda::built) return peers::unique(keys.keys.data(), keys.found.data(), keys.runs, count);
        return {};
      });
}

const Topic operators_topic([] {
  add_case("elementwise.26", elementwise);
  add_case("scan.rows.23", [](Context& context) { return scan_rows(context, scoria::DeviceRow{}); });
  add_case("scan.custom.24", scan_custom);
  add_case("reduce.arg_max.26", arg_max);
  add_case("reduce.rows.25", reduce_rows);
  for (const unsigned log_count : {20U, 25U}) {
    add_case("reduce.by_key." + std::to_string(log_count),
             [=](Context& context) { return reduce_by_key(context, log_count, scoria::DeviceRow{}); });
  }
  add_case("select.runs.25", select_runs);

  for (const auto& [threads, items] : {std::pair{256U, 5U}, {256U, 7U}, {512U, 3U}, {512U, 5U}, {1024U, 3U}}) {
    const ScanTuning tuning{.threads = threads, .items = items, .tickets = false};
    const std::string shape = "/" + std::to_string(threads) + "x" + std::to_string(items);
    add_sweep("scan.rows.23" + shape, [=](Context& context) { return scan_rows(context, tuning); });
    add_sweep("reduce.by_key.25" + shape, [=](Context& context) { return reduce_by_key(context, 25, tuning); });
  }
});

}  // namespace
}  // namespace bench
