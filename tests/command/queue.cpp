// Submitting: refusals, threads, lifetimes and long runs.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/memory/pool.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using WordBuffer = Buffer<std::uint32_t>;

std::size_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

TEST_CASE("A refused command records nothing, and the list goes on") {
  Gpu gpu;
  const WordBuffer values = gpu.queue.upload(counting(8));
  constexpr auto invalid = ErrorKind::invalid_argument;
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { cmd.copy(values.subspan(0, 3), values.subspan(4)); }, invalid, {"3 elements", "4"}));
    CHECK(refuses([&] { cmd.copy(values.subspan(0, 4), values.subspan(3, 4)); }, invalid, {"overlap"}));
    cmd.copy(values.subspan(0, 2), values.subspan(2, 2));
  });
  Words three(3);
  CHECK(refuses([&] { gpu.queue.upload(three, values); }, invalid, {"3 elements", "8"}));
  CHECK(refuses([&] { gpu.queue.download(values, three); }, invalid, {"8 elements", "3"}));
  const auto abandon = [&](Commands& cmd) {
    cmd.fill(values, 9U);
    throw std::range_error("the caller's own");
  };
  CHECK_THROWS_AS(gpu.queue.submit(abandon), std::range_error);
  CHECK(gpu.queue.download(values) == Words{0, 1, 0, 1, 4, 5, 6, 7});
}

TEST_CASE("Waiting for a queue includes the release of its lists on another thread") {
  const Gpu gpu;
  std::atomic<bool> begun = false;
  std::atomic<bool> ended = false;
  std::thread other([&] {
    const auto release = [&](const void* /*object*/) {
      begun = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      ended = true;
    };
    gpu.queue.submit([&](Commands& cmd) { cmd.retain(std::shared_ptr<const void>(&begun, release)); }).wait();
  });
  while (!begun) std::this_thread::yield();
  gpu.queue.wait();
  CHECK(ended);
  other.join();
}

TEST_CASE("Eight threads each add one 200 times on one queue") {
  Gpu gpu;
  const AddOne add_one(gpu.device);
  const WordBuffer shared = gpu.queue.upload(Words(64, 0));
  std::vector<Words> results(8);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Words& result : results) {
    threads.emplace_back([&gpu, &add_one, &shared, &result] {
      const WordBuffer own = gpu.queue.upload(Words(64, 0));
      for (int i = 0; i < 200; ++i) {
        gpu.queue.submit([&](Commands& cmd) {
          add_one(cmd, own);
          if (i % 10 == 0) add_one(cmd, shared);
        });
      }
      result = gpu.queue.download(own);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(results == std::vector(8, Words(64, 200)));
  CHECK(gpu.queue.download(shared) == Words(64, 8 * 20));
}

TEST_CASE("Objects die in every order with work in flight") {
  FakeDriver fake(FakeOptions{.slow = true});
  Validation validation(&fake);
  // An instance takes long to make, so one serves all orders, and is dropped first in the last.
  std::optional<Instance> lasting(validation.options());
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  for (bool more = true; more;) {
    std::array<std::shared_ptr<void>, 4> objects;
    {
      const auto device = std::make_shared<Device>(*lasting);
      const auto queue = std::make_shared<Queue>(*device);
      const auto buffer = std::make_shared<WordBuffer>(*device, 64);
      const auto add_one = std::make_shared<AddOne>(*device);
      queue->submit([&](Commands& cmd) { (*add_one)(cmd, *buffer); });
      objects = {device, queue, buffer, add_one};
    }
    const auto now = order;
    more = std::next_permutation(order.begin(), order.end());
    if (!more) lasting.reset();
    for (const std::size_t i : now) objects[i].reset();
    REQUIRE(fake.live_objects() == (more ? "1 DebugUtilsMessengerEXT, 1 Instance" : ""));
  }
}

TEST_CASE("A host that never waits is held back, so what is in flight stays bounded") {
  FakeDriver fake(FakeOptions{.slow = true});
  const Device device{Instance({.get_instance_proc_addr = fake.loader()})};
  const Queue queue(device);
  const MemoryPool pool(device);
  std::uint64_t most = 0;
  for (int i = 0; i < 1600; ++i) {
    queue.submit([&](Commands& cmd) { cmd.fill(WordBuffer(device, 1), 0U); });
    most = std::max(most, pool.statistics().allocations);
  }
  CHECK(most == 1024);
}

TEST_CASE("A command pool is reused, and now and then gives its memory back") {
  FakeDriver fake;
  std::vector<VkCommandPoolResetFlags> resets;
  fake.replace<PFN_vkResetCommandPool>("vkResetCommandPool", [&](auto next, auto device, auto pool, auto flags) {
    resets.push_back(flags);
    return next(device, pool, flags);
  });
  const Gpu gpu(fake);
  while (resets.size() < 128) gpu.queue.submit([](Commands&) {}).wait();
  CHECK(fake.calls("vkCreateCommandPool") == 1);
  CHECK(std::ranges::count(resets, VkCommandPoolResetFlags{VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT}) == 2);
}

// Without validation, whose own records would be most of the time and the memory.
TEST_CASE("Memory stays flat over 100,000 submissions") {
  const Device device;
  const Queue queue(device);
  const MemoryPool pool(device);
  const AddOne add_one(device);
  const WordBuffer count = queue.upload(Words{0});
  const CommandList replayed = queue.record([&](Commands& cmd) { add_one(cmd, count); });
  const auto submit = [&](std::uint32_t times) {
    for (std::uint32_t i = 0; i < times; ++i) {
      // Drivers keep memory for the most work that was ever in flight, which must not depend on timing here.
      if (i % 200 == 0) queue.wait();
      if (i % 10 != 0) {
        queue.submit(replayed);
        continue;
      }
      queue.submit([&](Commands& cmd) {
        const Scratch scratch = cmd.scratch(4);
        const WordBuffer passing(device, 1);
        cmd.copy(count, scratch.span().as<std::uint32_t>());
        add_one(cmd, scratch.span().as<std::uint32_t>());
        cmd.copy(scratch.span().as<std::uint32_t>(), passing);
        cmd.copy(passing, count);
      });
    }
    queue.wait();
    pool.trim();
  };
  submit(10'000);
  const std::size_t host_before = heap_bytes();
  const MemoryStatistics device_before = pool.statistics();
  submit(90'000);
  // Ten bytes a submission would show. The slack is for spare command buffers, whose number depends on timing.
  CHECK(heap_bytes() <= host_before + 900'000);
  CHECK(pool.statistics().used_bytes == device_before.used_bytes);
  CHECK(pool.statistics().reserved_bytes <= device_before.reserved_bytes);
  CHECK(queue.download(count) == Words{100'000});
}
