// The public calls, on inputs whose answers are written out.
#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <scoria/sort/radix_sort.hpp>
#include <scoria/sort/segmented_sort.hpp>

#include "sort/trial.hpp"
#include "support/generated/blend.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;
using Words = std::vector<uint32_t>;

Words counting(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0U);
  return words;
}

Words random_words(std::size_t count, uint32_t distinct) {
  std::mt19937 random(static_cast<uint32_t>(count));
  Words words(count);
  for (uint32_t& word : words) word = static_cast<uint32_t>(random() % distinct) * 2654435761U;
  return words;
}

Words stable_order(const Words& keys) {
  Words order = counting(keys.size());
  std::stable_sort(order.begin(), order.end(), [at = keys.data()](uint32_t a, uint32_t b) { return at[a] < at[b]; });
  return order;
}

template <class Key>
struct Sorted {
  std::vector<Key> keys;
  Words values;
};

/// The values start as 0, 1, 2, ...
template <class Key>
Sorted<Key> sort_pairs(const Queue& queue, const RadixSort<Key, uint32_t>& sort, const std::vector<Key>& input,
                       const SortOptions& options = {}) {
  const Buffer<Key> keys = queue.upload(input);
  const Buffer<uint32_t> values = queue.upload(counting(input.size()));
  queue.submit([&](Commands& cmd) { sort(cmd, keys, values, options); });
  return {queue.download(keys), queue.download(values)};
}

TEST_CASE("100,003 pairs with 500 distinct keys sort stably") {
  const Gpu gpu;
  const Words input = random_words(100003, 500);
  const Sorted<uint32_t> sorted = sort_pairs(gpu.queue, RadixSort<uint32_t, uint32_t>(gpu.device), input);
  Words expected = input;
  std::sort(expected.begin(), expected.end());
  CHECK((sorted.keys == expected));
  CHECK((sorted.values == stable_order(input)));
}

TEST_CASE("Unsigned pairs sort as documented") {
  const Gpu gpu;
  const RadixSort<uint32_t, uint32_t> sort(gpu.device);

  const Buffer<std::byte> scratch(gpu.device, sort.scratch_bytes(100003));
  gpu.queue.submit([&](Commands& cmd) { cmd.fill(scratch, std::byte{0xFF}); });
  for (const std::size_t count : {100003UL, 5UL, 4097UL, 1UL, 0UL}) {
    const Words input = random_words(count, UINT32_MAX);
    CHECK((sort_pairs(gpu.queue, sort, input, {.scratch = scratch}).values == stable_order(input)));
  }
  CHECK(sort_pairs(gpu.queue, sort, Words(1023, 0xFFFFFFFF)).values == counting(1023));
  CHECK(sort_pairs(gpu.queue, sort, {1, 2, 1, 2}, {.order = Order::descending}).values == Words{1, 3, 0, 2});
  CHECK(sort_pairs(gpu.queue, sort, {3, 2, 1, 0x100, 0x101}, {.begin_bit = 0, .end_bit = 8}).keys ==
        Words{0x100, 1, 0x101, 2, 3});
  for (const std::size_t count : {10UL, 100000UL}) {
    const Words input = random_words(count, UINT32_MAX);
    CHECK((sort_pairs(gpu.queue, sort, input, {.begin_bit = 0, .end_bit = 0}).keys == input));
  }

  const Buffer<uint32_t> keys = gpu.queue.upload(Words{30, 10, 20, 10});
  const Buffer<uint32_t> values = gpu.queue.upload(Words{5, 6, 7, 8});
  const Buffer<uint32_t> out(gpu.device, 12);
  gpu.queue.submit([&](Commands& cmd) {
    sort.sort_copy(cmd, keys, values, out.subspan(0, 4), out.subspan(4, 4));
    sort.argsort(cmd, keys, out.subspan(8));
  });
  CHECK(gpu.queue.download(out) == Words{10, 10, 20, 30, 6, 8, 7, 5, 1, 3, 2, 0});
  CHECK(gpu.queue.download(keys) == Words{30, 10, 20, 10});
}

TEST_CASE("Floats and signed keys order as in NumPy") {
  const Gpu gpu;
  const RadixSort<float, uint32_t> sort(gpu.device);
  const Sorted<float> zeros = sort_pairs(gpu.queue, sort, {0.0F, -0.0F, 0.0F, -1.0F});
  CHECK(zeros.values == Words{3, 0, 1, 2});
  CHECK(std::bit_cast<uint32_t>(zeros.keys[1]) == 0);
  CHECK(std::bit_cast<uint32_t>(zeros.keys[2]) == 0x80000000);

  for (const uint32_t count : {32U, 129U, 5000U}) {
    std::vector<float> input(count);
    for (uint32_t i = 0; i < count; ++i)
      input[i] = i < 30 && i % 5 == 0 ? std::bit_cast<float>(0xFFC00000U + i) : std::sin(static_cast<float>(i));
    const Sorted<float> sorted = sort_pairs(gpu.queue, sort, input);
    CHECK(std::is_sorted(sorted.keys.begin(), sorted.keys.end() - 6));
    CHECK(Words(sorted.values.end() - 6, sorted.values.end()) == Words{0, 5, 10, 15, 20, 25});
    CHECK(std::bit_cast<uint32_t>(sorted.keys.back()) == 0xFFC00000U + 25);
  }

  CHECK(sort_pairs(gpu.queue, RadixSort<int, uint32_t>(gpu.device), {0, INT_MIN, INT_MAX, -1},
                   {.order = Order::descending})
            .keys == std::vector{INT_MAX, 0, -1, INT_MIN});
}

TEST_CASE("Only the span, and of that only the device's count, is touched") {
  const Gpu gpu;
  const RadixSort<uint32_t> sort(gpu.device);
  const Words input{9, 3, 2, 1, 0};
  const Buffer<uint32_t> keys = gpu.queue.upload(input);
  gpu.queue.submit([&](Commands& cmd) { sort(cmd, keys.subspan(1, 3)); });
  CHECK(gpu.queue.download(keys) == Words{9, 1, 2, 3, 0});

  const Buffer<uint32_t> count(gpu.device, 1);
  const CommandList list = gpu.queue.record([&](Commands& cmd) { sort(cmd, keys.subspan(1, 3), {.count = count}); });
  const auto replay = [&](uint32_t wanted) {
    gpu.queue.upload(input, keys);
    gpu.queue.upload(Words{wanted}, count);
    gpu.queue.submit(list);
    return gpu.queue.download(keys);
  };
  CHECK(replay(2) == Words{9, 2, 3, 1, 0});
  CHECK(replay(0) == input);
  CHECK(replay(UINT32_MAX) == Words{9, 1, 2, 3, 0});
}

TEST_CASE("Segments sort on their own") {
  const Gpu gpu;
  using Triple = std::array<uint32_t, 3>;
  const SegmentedSort<half, Triple> sort(gpu.device);
  const Buffer<half> keys = gpu.queue.upload(std::vector{half(9), half(2), half(-1), half(5), half(4), half(0)});
  const Buffer<Triple> values =
      gpu.queue.upload(std::vector<Triple>{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}, {4, 4, 4}, {5, 5, 5}});
  const auto firsts = [&](const Segments& segments) {
    gpu.queue.submit([&](Commands& cmd) { sort(cmd, keys, values, segments); });
    Words found;
    for (const Triple& value : gpu.queue.download(values)) found.push_back(value[0] + value[1] - value[2]);
    return found;
  };
  CHECK(firsts(Segments::offsets(gpu.queue.upload(Words{1, 3, 3, 5}))) == Words{0, 2, 1, 4, 3, 5});
  CHECK(firsts(Segments::rows(3)) == Words{2, 1, 0, 5, 4, 3});
  CHECK(refuses([&] { firsts(Segments::rows(4)); }, ErrorKind::invalid_argument, {"4", "6"}));
}

TEST_CASE("Segments are copied and argsorted, with indices from each segment's start") {
  const Gpu gpu;
  const SortTuning tuning = small_tuning(gpu.device, SortPath::ballot_sweep);
  const SegmentedSort<uint32_t> sort(gpu.device, tuning);
  const SegmentedSort<uint32_t, uint32_t> pairs(gpu.device, tuning);
  const Words input{9, 30, 10, 20, 10, 5, 4, 0};
  const Buffer<uint32_t> keys = gpu.queue.upload(input);
  const Buffer<uint32_t> values = gpu.queue.upload(counting(8));
  const Segments segments = Segments::offsets(gpu.queue.upload(Words{1, 5, 5, 7}));
  const Buffer<uint32_t> out(gpu.device, 8);
  const Buffer<uint32_t> values_out(gpu.device, 8);
  const Buffer<std::byte> scratch(gpu.device, sort.argsort_scratch_bytes(8, segments));
  const auto written = [&](const auto& record) {
    gpu.queue.submit([&](Commands& cmd) {
      cmd.fill(out, 77U);
      cmd.fill(values_out, 77U);
      record(cmd);
    });
    return gpu.queue.download(out);
  };
  CHECK(written([&](Commands& cmd) { sort.sort_copy(cmd, keys, segments, out); }) ==
        Words{77, 10, 10, 20, 30, 4, 5, 77});
  CHECK(written([&](Commands& cmd) { pairs.sort_copy(cmd, keys, values, segments, out, values_out); }) ==
        Words{77, 10, 10, 20, 30, 4, 5, 77});
  CHECK(gpu.queue.download(values_out) == Words{77, 2, 4, 3, 1, 6, 5, 77});
  CHECK(written([&](Commands& cmd) { sort.argsort(cmd, keys, segments, out, {.scratch = scratch}); }) ==
        Words{77, 1, 3, 2, 0, 1, 0, 77});
  CHECK(written([&](Commands& cmd) {
          pairs.argsort(cmd, keys, Segments::rows(4), out, {.order = Order::descending});
        }) == Words{1, 3, 2, 0, 0, 1, 2, 3});
  CHECK(gpu.queue.download(keys) == input);

  gpu.queue.submit([&](Commands& cmd) {
    const SortOptions too_little{.scratch = scratch.subspan(0, scratch.size() - 16)};
    CHECK(refuses([&] { sort.argsort(cmd, keys, segments, out, too_little); }, ErrorKind::invalid_argument,
                  {"SegmentedSort", "scratch_bytes"}));
    CHECK(refuses([&] { sort.argsort(cmd, keys, segments, out.subspan(1)); }, ErrorKind::invalid_argument, {"7"}));
    CHECK(refuses([&] { sort.argsort(cmd, keys, segments, keys); }, ErrorKind::invalid_argument, {"overlaps"}));
  });
}

TEST_CASE("After prepare, recording compiles nothing") {
  FakeDriver fake;
  // Nothing is submitted, so a shader that compiles at once can stand in for all.
  fake.replace<PFN_vkCreateShaderModule>(
      "vkCreateShaderModule", [](auto next, VkDevice device, const VkShaderModuleCreateInfo* info, auto... rest) {
        VkShaderModuleCreateInfo quick = *info;
        quick.codeSize = sizeof(spirv::blend);
        quick.pCode = spirv::blend;
        return next(device, &quick, rest...);
      });
  const Gpu gpu(fake);
  SortTuning tuning = nvidia_like_tuning(gpu.device);
  tuning.sweep_up_to = 20'000;
  const std::size_t most = GENERATE(100U, 5000U, 70'000U);
  const RadixSort<uint32_t> whole(gpu.device, tuning);
  const SegmentedSort<uint32_t> segmented(gpu.device, tuning);
  const Buffer<uint32_t> keys(gpu.device, most);
  const Buffer<uint32_t> out(gpu.device, most);
  const Buffer<uint32_t> offsets(gpu.device, 5);
  const auto pipelines = [&] { return fake.calls("vkCreateComputePipelines"); };
  const std::uint64_t before = pipelines();
  whole.prepare(most);
  segmented.prepare(most);
  const std::uint64_t prepared = pipelines();
  CHECK(prepared > before);

  for (std::size_t size = most; size != 0; size -= size / 5 + 1) {
    const Span<uint32_t> in = keys.subspan(0, size);
    const Span<uint32_t> to = out.subspan(0, size);
    static_cast<void>(gpu.queue.record([&](Commands& cmd) {
      for (const SortOptions& options : {SortOptions{}, SortOptions{.end_bit = 8, .count = offsets.subspan(0, 1)}}) {
        whole(cmd, in, options);
        whole.argsort(cmd, in, to, options);
      }
      segmented.argsort(cmd, in, Segments::offsets(offsets), to);
      for (std::size_t length = size; length != 0; length /= 3) {
        const std::size_t filled = size - size % length;
        segmented.sort_copy(cmd, in.subspan(0, filled), Segments::rows(length), to.subspan(0, filled));
      }
    }));
    CAPTURE(most, size);
    REQUIRE(pipelines() == prepared);
  }
  whole.prepare(most);
  whole.prepare(0);
  CHECK(pipelines() == prepared);
  CHECK(refuses([&] { whole.prepare(sort_limit + 1); }, ErrorKind::invalid_argument, {"4294967295"}));
}

struct CommandCounter : Observer {
  void begin_command(Commands& /*cmd*/, const CommandInfo& /*command*/) override { ++commands; }
  int commands = 0;
};

TEST_CASE("A sort that is refused records nothing") {
  const Gpu gpu;
  const RadixSort<uint32_t, uint32_t> sort(gpu.device);
  const Buffer<uint32_t> memory(gpu.device, 60000);
  const Span<uint32_t> keys = memory.subspan(0, 20000);
  const Span<uint32_t> values = memory.subspan(20000, 20000);
  const Span<uint32_t> rest = memory.subspan(40000);
  const auto counter = std::make_shared<CommandCounter>();
  gpu.queue.submit([&](Commands& cmd) {
    cmd.observe(counter);
    const auto refused = [&](const Span<uint32_t>& moved, const SortOptions& options, std::string_view word) {
      return refuses([&] { sort(cmd, keys, moved, options); }, ErrorKind::invalid_argument, {word});
    };
    CHECK_NOTHROW(sort(cmd, Span<uint32_t>(), values.subspan(0, 0)));
    CHECK(refused(memory.subspan(19999, 20000), {}, "overlaps"));
    CHECK(refused(values.subspan(1), {}, "19999"));
    CHECK(refused(values, {.begin_bit = 9, .end_bit = 8}, "[9, 8)"));
    CHECK(refused(values, {.end_bit = 33}, "32 bits"));
    CHECK(refused(values, {.count = rest.subspan(0, 2)}, "one element"));
    CHECK(refused(values, {.count = keys.subspan(0, 1)}, "overlaps"));
    CHECK(refused(values, {.scratch = rest.subspan(0, 64).as<std::byte>()}, "scratch_bytes"));
    CHECK(refused(values, {.scratch = rest.subspan(1).as<std::byte>()}, "multiple of 16"));
    CHECK(refuses([&] { sort.sort_copy(cmd, keys, values, keys, rest); }, ErrorKind::invalid_argument, {"in place"}));
    CHECK(refuses([&] { RadixSort<float>(gpu.device)(cmd, keys.as<float>(), {.end_bit = 8}); },
                  ErrorKind::invalid_argument, {"unsigned"}));
  });
  CHECK(counter->commands == 0);
  CHECK(refuses([&] { RadixSort<int>(gpu.device, SortTuning{.lanes = 3}); }, ErrorKind::invalid_argument, {"lanes"}));
}

TEST_CASE("Narrow keys are ordered against commands on the rest of their first and last word") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const RadixSort<uint8_t> sort(gpu.device);
  const auto bytes = gpu.queue.upload(std::vector<uint8_t>{0, 5, 4, 3, 2, 1, 0, 0, 0});
  const auto one = gpu.queue.upload(std::vector<uint8_t>{9});
  const auto barriers = [&](std::size_t before, std::size_t after) {
    const std::uint64_t earlier = fake.calls("vkCmdPipelineBarrier");
    gpu.queue.submit([&](Commands& cmd) {
      cmd.copy(one, bytes.subspan(before, 1));
      sort(cmd, bytes.subspan(1, 5));
      cmd.copy(one, bytes.subspan(after, 1));
    });
    return fake.calls("vkCmdPipelineBarrier") - earlier;
  };
  const std::uint64_t apart = barriers(8, 8) - 1;  // Less the one between the two copies.
  CHECK(barriers(0, 8) == apart + 1);
  CHECK(barriers(8, 6) == apart + 1);
  CHECK(gpu.queue.download(bytes) == std::vector<uint8_t>{9, 1, 2, 3, 4, 5, 9, 0, 9});
}

}  // namespace
