// How long scratch lives, and how much memory a list takes for it.

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/memory/pool.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"

using namespace scoria;
using namespace scoria::test;

TEST_CASE("A span keeps its scratch, and gives it back when it goes") {
  const Gpu gpu;
  const Buffer<std::uint32_t> seen(gpu.device, 2);
  Span<std::uint32_t> survivor;
  gpu.queue.submit([&](Commands& cmd) {
    auto x = cmd.scratch(4).span().as<std::uint32_t>();
    survivor = cmd.scratch(4).span().as<std::uint32_t>();
    cmd.fill(x, 1U);
    cmd.fill(survivor, 2U);
    cmd.copy(x, seen.subspan(0, 1));
    cmd.copy(survivor, seen.subspan(1));
    const VkDeviceAddress address = x.address();
    x = {};
    CHECK(cmd.scratch(4).span().address() == address);
  });
  CHECK(gpu.queue.download(seen) == Words{1, 2});
  CHECK(gpu.queue.download(survivor) == Words{2});
}

TEST_CASE("Lasting scratch starts as zeros in each list, and keeps what runs leave in it") {
  const auto flags = GENERATE(VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_HOST_COHERENT_BIT}, VkMemoryPropertyFlags{0});
  FakeDriver fake(FakeDevice{
      .memory_types = {{}, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | flags}}});
  const Gpu gpu(fake);
  const Buffer<std::uint32_t> seen(gpu.device, 2);
  for (int round = 0; round < 2; ++round) {
    const CommandList list = gpu.queue.record([&](Commands& cmd) {
      cmd.copy(cmd.lasting_scratch("a", 4).as<std::uint32_t>(), seen.subspan(0, 1));
      cmd.fill(cmd.lasting_scratch("a", 4).as<std::uint32_t>(), 7U);
      cmd.copy(cmd.lasting_scratch("b", 4).as<std::uint32_t>(), seen.subspan(1));
      CHECK(cmd.lasting_scratch("a", 8).size() == 8);
    });
    gpu.queue.submit(list);
    CHECK(gpu.queue.download(seen) == Words{0, 0});
    gpu.queue.submit(list);
    CHECK(gpu.queue.download(seen) == Words{7, 0});
  }
}

TEST_CASE("There is no lasting scratch where the heap for it is full") {
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  FakeDriver fake(FakeDevice{.memory_types = {{}, {visible}, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | visible, 1024}}});
  const Gpu gpu(fake);
  gpu.queue.submit([&](Commands& cmd) { CHECK(cmd.lasting_scratch("a", 4096).empty()); });
}

TEST_CASE("Scratch and scratch images take a small multiple of the largest request, in any order") {
  const Gpu gpu;
  const bool images = GENERATE(false, true);
  constexpr std::uint32_t row_bytes = 4096;
  Words rows = counting(100, 1);
  const auto bytes_for = [&](const Words& counts) {
    const CommandList list = gpu.queue.record([&](Commands& cmd) {
      for (const std::uint32_t count : counts) {
        if (images) cmd.clear(cmd.scratch_image<float, 2>({row_bytes / 4, 4 * count}));
        if (!images) cmd.fill(cmd.scratch(4 * count * row_bytes).span().as<std::uint32_t>(), 0U);
      }
    });
    return MemoryPool(gpu.device).statistics().used_bytes;
  };
  // A GPU pads an image to whole tiles.
  const VkDeviceSize largest = bytes_for({100});
  CHECK(largest < 2 * 400 * row_bytes);
  for (int order = 0; order < 3; ++order) {
    if (order == 1) std::reverse(rows.begin(), rows.end());
    if (order == 2) std::shuffle(rows.begin(), rows.end(), std::mt19937(1));
    CHECK(bytes_for(rows) <= 4 * largest);
  }
}

TEST_CASE("Scratch that lives together keeps its contents and takes no more than it asks for") {
  const Gpu gpu;
  const Buffer<std::uint32_t> seen(gpu.device, 300);
  Words expected;
  gpu.queue.submit([&](Commands& cmd) {
    std::mt19937 random(2);
    std::vector<Span<std::uint32_t>> spans(10);
    std::vector<Image<std::uint32_t, 1>> images(10);
    Words values(10);
    for (std::uint32_t i = 0; i < seen.size(); i += 2) {
      const std::size_t slot = i < 20 ? i / 2 : random() % 10;
      spans[slot] = cmd.scratch(4 + 400 * (random() % (10 + i))).span().as<std::uint32_t>();
      images[slot] = cmd.scratch_image<std::uint32_t, 1>({1 + random() % (10 + 10 * i)});
      cmd.fill(spans[slot], values[slot] = i);
      cmd.clear(images[slot], {i});
      const std::size_t other = i < 20 ? slot : random() % 10;
      cmd.copy(spans[other].subspan(spans[other].size() - 1), seen.subspan(i, 1));
      cmd.copy(images[other].region({images[other].extent().width - 1}, {1}), seen.subspan(i + 1, 1));
      expected.insert(expected.end(), 2, values[other]);
    }
  });
  CHECK(gpu.queue.download(seen) == expected);

  gpu.queue.wait();
  const MemoryPool pool(gpu.device);
  const VkDeviceSize before = pool.statistics().used_bytes;
  gpu.queue.submit([&](Commands& cmd) {
    const Scratch all[]{cmd.scratch(1 << 20), cmd.scratch(1 << 20), cmd.scratch(1 << 20), cmd.scratch(1 << 16)};
    CHECK(pool.statistics().used_bytes - before == (3 << 20) + all[3].span().size());
  });
}
