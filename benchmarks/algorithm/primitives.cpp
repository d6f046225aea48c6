// Gather, search, merge, histograms, random numbers and top-k.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <scoria/algorithm/histogram.hpp>
#include <scoria/algorithm/permute.hpp>
#include <scoria/algorithm/random.hpp>
#include <scoria/algorithm/search.hpp>
#include <scoria/sort/merge.hpp>
#include <scoria/sort/top_k.hpp>

#include "algorithm/beside_peer.hpp"
#include "algorithm/peers.hpp"
#include "algorithm/primitive_peers.hpp"
#include "harness/case.hpp"
#include "harness/cuda.hpp"
#include "harness/host.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

using scoria::Buffer;
using scoria::Commands;
using std::uint32_t;
using Words = HostArray<uint32_t>;

constexpr std::size_t large = std::size_t{1} << 26U;

/// Sorted runs of `run` keys that spread over all 32 bits, with exponential gaps as sorted random keys have.
Words sorted_runs(std::size_t count, std::size_t run) {
  const double mean_gap = 0.9 * 0x1p32 / static_cast<double>(run);
  Words keys(count, [=](std::size_t i) { return static_cast<uint32_t>(-std::log(random_unit(i)) * mean_gap); });
  for (std::size_t i = 0; i < count; ++i) keys[i] += i % run != 0 ? keys[i - 1] : 0;
  return keys;
}

Words random_keys(std::size_t count) {
  return {count, [](std::size_t i) { return static_cast<uint32_t>(random_bits(i, 1)); }};
}

HostArray<float> normal_floats(std::size_t count) {
  return {count, [](std::size_t i) { return static_cast<float>(random_normal(i)); }};
}

Result gather(Context& context) {
  const std::size_t count = context.size(large);
  const Words input = random_keys(count);
  // Each round is one to one below a power of two.
  const Words indices(count, [count](std::uint64_t i) {
    for (std::uint64_t round = 0; round < 3; ++round) {
      i = i * (random_bits(round) | 1U) % count;
      i ^= i >> (std::countr_zero(count) / 2);
    }
    return static_cast<uint32_t>(i);
  });
  const Words output(count);
  const Buffer<uint32_t> in = context.queue.upload(input);
  const Buffer<uint32_t> map = context.queue.upload(indices);
  const Buffer<uint32_t> out(context.device, count);
  const scoria::Permute<uint32_t> permute(context.device);
  const double time = time_of(context, count, [&](Commands& cmd) { permute.gather(cmd, in, map, out); });
  const auto is_right = [&] { return all_of(count, [&](std::size_t i) { return output[i] == input[indices[i]]; }); };
  return beside_peer(context, {time, 0}, out, output, is_right, "Thrust", [&]() -> std::optional<Measurement> {
    if constexpr (cuda::built) return peers::gather(input.data(), indices.data(), output.data(), count);
    return {};
  });
}

Result search(Context& context) {
  const std::size_t count = context.size(large / 2);
  const Words sorted = sorted_runs(count, count);
  const Words values(count,
                     [&](std::size_t i) { return static_cast<uint32_t>(random_bits(i, 1) % sorted[count - 1]); });
  const Words output(count);
  const Buffer<uint32_t> in = context.queue.upload(sorted);
  const Buffer<uint32_t> wanted = context.queue.upload(values);
  const Buffer<uint32_t> out(context.device, count);
  const scoria::Search<uint32_t> search(context.device);
  const double time = time_of(context, count, [&](Commands& cmd) { search.lower_bound(cmd, in, wanted, out); });
  const auto is_right = [&] {
    return all_of(count, [&](std::size_t i) {
      const uint32_t at = output[i];
      return at < count && sorted[at] >= values[i] && (at == 0 || sorted[at - 1] < values[i]);
    });
  };
  const Measurement ours{time, search.scratch_bytes(count, count)};
  return beside_peer(context, ours, out, output, is_right, "Thrust", [&]() -> std::optional<Measurement> {
    if constexpr (cuda::built) return peers::lower_bound(sorted.data(), values.data(), output.data(), count);
    return {};
  });
}

Result merge(Context& context) {
  const std::size_t count = context.size(large);
  const std::size_t half = count / 2;
  const Words input = sorted_runs(count, half);
  const Words expected(count);
  std::merge(input.begin(), input.begin() + half, input.begin() + half, input.end(), expected.begin());
  const Words output(count);
  const Buffer<uint32_t> in = context.queue.upload(input);
  const Buffer<uint32_t> out(context.device, count);
  const scoria::Merge<uint32_t> merge(context.device);
  const double time =
      time_of(context, count, [&](Commands& cmd) { merge(cmd, in.subspan(0, half), in.subspan(half), out); });
  const auto is_right = [&] { return std::equal(output.begin(), output.end(), expected.begin()); };
  const Measurement ours{time, merge.scratch_bytes(count)};
  return beside_peer(context, ours, out, output, is_right, "CUB", [&]() -> std::optional<Measurement> {
    if constexpr (cuda::built) return peers::merge_halves(input.data(), output.data(), count);
    return {};
  });
}

/// The edges must be exact in `T`.
template <class T>
Result histogram(Context& context, const HostArray<T>& input, std::size_t bins, double low, double high) {
  const std::size_t count = input.size();
  const double width = (high - low) / static_cast<double>(bins);
  std::vector<uint32_t> expected(bins);
  for (const double x : input) {
    if (x < low || x > high) continue;
    ++expected[std::min(static_cast<std::size_t>(std::floor(x / width) - low / width), bins - 1)];
  }
  const Words output(bins);
  const Buffer<T> in = context.queue.upload(input);
  const Buffer<uint32_t> out(context.device, bins);
  const scoria::Histogram<T> histogram(context.device);
  const double time = time_of(context, count, [&](Commands& cmd) { histogram.even(cmd, in, out, {low, high}); });
  double tolerance = 0;
  const auto is_right = [&] {
    return sum_of(bins, [&](std::size_t i) { return std::abs(double(output[i]) - expected[i]); }) <= tolerance;
  };
  const Measurement ours{time, histogram.scratch_bytes(bins)};
  return beside_peer(context, ours, out, output, is_right, "CUB", [&]() -> std::optional<Measurement> {
    // CUB rounds a float near an edge into either bin.
    tolerance = static_cast<double>(count) / 1000;
    if constexpr (cuda::built) return peers::histogram(input.data(), count, low, high, output.data(), bins);
    return {};
  });
}

Result random_floats(Context& context, bool normal) {
  const std::size_t count = context.size(large);
  const HostArray<float> output(count);
  const Buffer<float> out(context.device, count);
  const scoria::Random random(context.device);
  const double time =
      time_of(context, count, [&](Commands& cmd) { normal ? random.normal(cmd, out) : random.uniform(cmd, out); });
  // The first two moments, to more than four standard errors.
  const auto is_right = [&] {
    const auto n = static_cast<double>(count);
    const double mean = sum_of(count, [&](std::size_t i) { return double{output[i]}; }) / n;
    const double square = sum_of(count, [&](std::size_t i) { return double{output[i]} * output[i]; }) / n;
    return std::max(std::abs(mean - (normal ? 0 : 0.5)), std::abs(square - (normal ? 1 : 1.0 / 3))) < 6 / std::sqrt(n);
  };
  return beside_peer(context, {time, 0}, out, output, is_right, "cuRAND", [&]() -> std::optional<Measurement> {
    if constexpr (cuda::built) return peers::random(output.data(), count, normal);
    return {};
  });
}

/// Each result must come before the next, and no more than k elements of a row may come before or be its last.
Result top_k(Context& context, const HostArray<float>& input, std::size_t row_length, std::size_t k) {
  row_length = std::min(row_length, input.size());
  const std::size_t rows = input.size() / row_length;
  const scoria::Segments segments = scoria::Segments::rows(row_length);
  const Buffer<float> in = context.queue.upload(input);
  const Buffer<float> out_values(context.device, rows * k);
  const Buffer<uint32_t> out_indices(context.device, rows * k);
  const scoria::TopK<float> top(context.device);
  const double time =
      time_of(context, input.size(), [&](Commands& cmd) { top(cmd, in, segments, k, out_values, out_indices); });

  const std::vector<float> values = context.queue.download(out_values);
  const std::vector<uint32_t> indices = context.queue.download(out_indices);
  const auto is_before = [&](float value, std::size_t index, std::size_t result) {
    return value == values[result] ? index < indices[result] : value > values[result];
  };
  const bool is_sorted = all_of(values.size(), [&](std::size_t i) {
    return indices[i] < row_length && values[i] == input[i / k * row_length + indices[i]] &&
           (i % k == 0 || is_before(values[i - 1], indices[i - 1], i));
  });
  const std::size_t before_last = sum_of(input.size(), [&](std::size_t i) -> std::size_t {
    return is_before(input[i], i % row_length, (i / row_length + 1) * k - 1) ? 1 : 0;
  });
  require(is_sorted && before_last == rows * (k - 1), "our top k are wrong");
  return {{time, top.scratch_bytes(input.size(), segments, k)}};
}

/// Beside one read of the input, which bounds it.
Result top_k_of_all(Context& context, const HostArray<float>& input, std::size_t k) {
  Result result = top_k(context, input, input.size(), k);
  result.peer_name = "CUB sum";
  if constexpr (cuda::built) {
    float sum = 0;
    if (context.has_cuda) result.peer = peers::sum(input.data(), sum, input.size());
  }
  return result;
}

void add_top_k_of_rows(const std::string& name, std::size_t rows, std::size_t row_length, std::size_t k) {
  add_case(name, [=](Context& context) {
    return top_k(context, normal_floats(context.size(rows * row_length)), row_length, k);
  });
}

const Topic primitives_topic([] {
  add_case("gather.26", gather);
  add_case("search.25", search);
  add_case("merge.26", merge);
  for (const std::size_t bins : {256U, 4096U}) {
    add_case("histogram." + std::to_string(bins),
             [=](Context& context) { return histogram(context, normal_floats(context.size(large)), bins, -4, 4); });
  }
  add_case("histogram.equal", [](Context& context) {
    const HostArray<std::uint8_t> bytes(context.size(large), [](std::size_t) { return std::uint8_t{42}; });
    return histogram(context, bytes, 256, 0, 256);
  });
  add_case("random.uniform.26", [](Context& context) { return random_floats(context, false); });
  add_case("random.normal.26", [](Context& context) { return random_floats(context, true); });
  for (const std::size_t k : {100U, 10'000U}) {
    add_case("topk." + std::to_string(k) + ".26",
             [=](Context& context) { return top_k_of_all(context, normal_floats(context.size(large)), k); });
  }
  add_case("topk.rising.26", [](Context& context) {
    // Neighbouring floats from 1 up, so that no two are equal.
    const auto rising = [](std::size_t i) { return std::bit_cast<float>(static_cast<uint32_t>(0x3F800000 + i)); };
    return top_k_of_all(context, {context.size(large), rising}, 100);
  });
  add_top_k_of_rows("topk.row", 1, 131'072, 50);
  add_top_k_of_rows("topk.rows64", 64, 131'072, 50);
  add_top_k_of_rows("topk.rows16384", 16'384, 1024, 16);
});

}  // namespace
}  // namespace bench
