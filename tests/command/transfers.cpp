#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/memory/mapping.hpp>
#include <scoria/memory/pool.hpp>

#include "support/gpu.hpp"
#include "support/guarded.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using test::Gpu;
using test::refuses;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

Words numbered(std::size_t count, std::uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

/// Keeps Catch2 from printing millions of elements.
bool same(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

test::FakeOptions slow_discrete_gpu() {
  constexpr VkMemoryPropertyFlags uncoherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  return {
      .devices = {{.families = {{}, {.flags = VK_QUEUE_TRANSFER_BIT}}, .memory_types = {{}, {.flags = uncoherent}}}},
      .slow = true};
}

}  // namespace

TEST_CASE("a transfer of many chunks arrives whole, through bounded staging") {
  const Gpu gpu;
  const Words words = numbered(6 * mebibyte + 77);
  const Buffer<std::uint32_t> buffer(gpu.device, words.size() + 1);
  const MemoryPool pool(gpu.device);
  const std::uint64_t before = pool.statistics().used_bytes;
  gpu.queue.upload(words, buffer.subspan(1));
  CHECK(pool.statistics().used_bytes - before <= 8 * mebibyte);
  CHECK(same(gpu.queue.download(buffer.subspan(1)), words));
  CHECK(pool.statistics().used_bytes == before);
}

TEST_CASE("asynchronous transfers never wait, and deliver by their event") {
  test::FakeDriver fake(slow_discrete_gpu());
  const Gpu gpu(fake);
  const Queue transfer(gpu.device, {.kind = QueueKind::transfer});
  const Buffer<std::uint32_t> a(gpu.device, 1000);
  const Image<std::uint32_t, 2> b(gpu.device, {40, 25});
  std::vector<Words> results(10, Words(1000));
  std::vector<Words> sources;
  std::vector<Event> events;
  for (std::uint32_t i = 0; i < 10; ++i) {
    transfer.upload_async(sources.emplace_back(numbered(1000, i)), a);
    gpu.queue.submit([&](Commands& cmd) { cmd.copy(a, b); });
    events.push_back(i % 2 == 0 ? transfer.download_async(b, results[i]) : transfer.download_async(a, results[i]));
  }
  CHECK(fake.calls("vkWaitSemaphores") == 0);
  CHECK_FALSE(events[0].ready());
  CHECK(results[0] == Words(1000));
  CHECK(events[0].wait_for(std::chrono::seconds(60)));
  CHECK(results[0] == sources[0]);

  events.clear();
  transfer.wait();
  CHECK(results == sources);
}

TEST_CASE("a download is delivered once, and never after its device has gone") {
  test::FakeDriver fake(slow_discrete_gpu());
  Words result(3);
  {
    const Gpu gpu(fake);
    const Buffer<std::uint32_t> buffer = gpu.queue.upload(numbered(3, 1));
    const Event done = gpu.queue.download_async(buffer, result);
    done.wait();
    CHECK(result == Words{1, 2, 3});
    result = {7, 7, 7};
    done.wait();
    gpu.queue.download_async(buffer, result);
    CHECK(
        refuses([&] { gpu.queue.download_async(buffer.subspan(1), result); }, ErrorKind::invalid_argument, {"2", "3"}));
  }
  CHECK(result == Words{7, 7, 7});
}

TEST_CASE("a mapping waits for the device and publishes the host's writes") {
  test::FakeDriver fake(slow_discrete_gpu());
  const Gpu gpu(fake);
  const Buffer<std::uint32_t> in(gpu.device, 101, {.memory = Memory::upload});
  const Buffer<std::uint32_t> out(gpu.device, 100, {.memory = Memory::readback});
  const CommandList list = gpu.queue.record([&](Commands& cmd) { cmd.copy(in.subspan(1), out); });
  for (const std::uint32_t first : {5U, 900U}) {
    {
      const Mapping<std::uint32_t> words = map(in.subspan(1));
      std::iota(words.begin(), words.end(), first);
    }
    gpu.queue.submit(list);
    CHECK(same(map(Span<const std::uint32_t>(out)), numbered(100, first)));
  }
  CHECK(refuses([&] { static_cast<void>(map(Buffer<int>(gpu.device, 1))); }, ErrorKind::invalid_argument,
                {"Memory::upload"}));
}

TEST_CASE("large copies by shader are right at every alignment and stay in their range") {
  test::FakeDriver fake(test::FakeDevice{.type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                         .limits = [](auto& limits) { limits.maxComputeWorkGroupCount[0] = 256; }});
  const Gpu gpu(fake);
  const std::size_t part = mebibyte / 4 + 16;
  const Words source = numbered(part, 1);
  const Buffer<std::uint32_t> from = gpu.queue.upload(source);
  Words expected(8 * part);
  const Buffer<std::uint32_t> to = gpu.queue.upload(expected);
  gpu.queue.submit([&](Commands& cmd) {
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t count = mebibyte / 4 + i % 5;
      const std::size_t skip = i < 4 ? i : 1;
      const std::span<std::uint32_t> model = std::span(expected).subspan(i * part + i % 4, count);
      cmd.copy(from.subspan(skip, count), to.subspan(i * part + i % 4, count));
      std::copy_n(&source[skip], count, model.begin());
    }
  });
  CHECK(fake.calls("vkCmdDispatch") >= 16);
  CHECK(same(gpu.queue.download(to), expected));
}

TEST_CASE("a large fill with a pattern of several words") {
  using Triple = std::array<std::uint32_t, 3>;
  const Gpu gpu;
  const std::size_t count = 200'003;
  const test::Guarded<std::uint32_t> words(gpu.queue, Words(3 * count));
  gpu.queue.submit([&](Commands& cmd) { cmd.fill(words.span().as<Triple>(), {0, 1, 2}); });
  Words expected = numbered(3 * count);
  for (std::uint32_t& word : expected) word %= 3;
  CHECK(same(words.download(), expected));
}

TEST_CASE("a range is copied from one device to another") {
  const Gpu first;
  const Gpu second;
  const Words words = numbered(mebibyte / 2 + 5);
  const Buffer<std::uint32_t> from = first.queue.upload(words);
  const Buffer<std::uint32_t> to(second.device, words.size());
  CHECK(
      refuses([&] { first.queue.copy_from(first.queue, from, to); }, ErrorKind::invalid_argument, {"another Device"}));
  second.queue.copy_from(first.queue, from, to);
  CHECK(same(second.queue.download(to), words));
}

TEST_CASE("a transfer queue refuses a region that cuts its tiles") {
  test::FakeDriver fake(slow_discrete_gpu());
  fake.replace<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
      "vkGetPhysicalDeviceQueueFamilyProperties",
      [](auto next, VkPhysicalDevice device, std::uint32_t* count, VkQueueFamilyProperties* families) {
        next(device, count, families);
        if (families != nullptr) families[1].minImageTransferGranularity = {16, 16, 8};
      });
  const Gpu gpu(fake);
  const Queue transfer(gpu.device, {.kind = QueueKind::transfer});
  const Image<std::uint32_t, 2> image(gpu.device, {20, 2});
  transfer.upload(numbered(40), image);
  CHECK(transfer.download<std::uint32_t>(image.region({16}, {4, 2})) == Words{16, 17, 18, 19, 36, 37, 38, 39});
  CHECK(refuses(
      [&] {
        transfer.upload(Words(2), image.region({1}, {1, 2}));
      },
      ErrorKind::unsupported, {"16 x 16 x 8"}));
}

TEST_CASE("without the driver's figures, the budget is the heap and what the pool has taken of it") {
  test::FakeDriver fake(test::FakeDevice{
      .hidden_extensions = {"VK_EXT_memory_budget"},
      .memory_types = {{.heap_bytes = 64 * mebibyte}, {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 32 * mebibyte}}});
  const Gpu gpu(fake);
  const MemoryPool pool(gpu.device);
  const Buffer<std::byte> buffer(gpu.device, 5 * mebibyte);
  CHECK(pool.budget().budget_bytes == 64 * mebibyte);
  CHECK(pool.budget().used_bytes == fake.allocated_bytes());
  CHECK(pool.budget(Memory::upload).budget_bytes == 32 * mebibyte);
  CHECK(pool.budget(Memory::upload).used_bytes == 0);
}
