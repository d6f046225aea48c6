// Barriers within a list, order between lists and queues, scratch and replay.

#include <functional>

#include <catch2/catch_test_macros.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using WordBuffer = Buffer<std::uint32_t>;

FakeOptions many_queues() {
  return {.devices = {{.families = {{.queues = 2}, {VK_QUEUE_TRANSFER_BIT}}}}, .slow = true};
}

}  // namespace

TEST_CASE("Every barrier of a chain is there, and the checker misses each one that is dropped") {
  FakeDriver fake(many_queues());
  Gpu gpu(fake);
  const WordBuffer a(gpu.device, 64);
  const WordBuffer b(gpu.device, 128);
  const Kernel bound_copy(gpu.device, spirv::bound_copy);
  const Blend blend(gpu.device);
  const AddOne add_one(gpu.device);
  const auto chain = [&](Commands& cmd) {
    const Span<std::uint32_t> high = b.subspan(64);
    cmd.fill(a, 1U);
    bound_copy(cmd, Threads{64}, a, b.subspan(0, 64));
    bound_copy(cmd, Indirect{b.subspan(0, 3)}, a, high);
    cmd.fill(a, 2U);
    blend(cmd, high, a);
    add_one(cmd, a);
    blend(cmd, a, high);
    cmd.copy(high, a);
  };
  const auto run = [&] { gpu.queue.submit(chain); };

  run();
  const std::uint64_t barriers = fake.calls("vkCmdPipelineBarrier");
  CHECK(barriers == 8);
  CHECK(gpu.queue.download(a) == Words(64, 3 * 1 + (3 * 2 + 1 + 1)));
  CHECK(gpu.validation.take_reports().empty());

  for (std::uint64_t dropped = 0; dropped < barriers; ++dropped) {
    CAPTURE(dropped);
    gpu.queue.submit([&](Commands& cmd) { add_one(cmd, a); });
    fake.drop_barrier(dropped);
    run();
    gpu.queue.wait();
    CHECK_FALSE(gpu.validation.take_reports().empty());
  }
}

TEST_CASE("Commands that do not conflict get no barrier, and one barrier serves many") {
  FakeDriver fake;
  Gpu gpu(fake);
  const WordBuffer source = gpu.queue.upload(counting(100));
  const WordBuffer target(gpu.device, 400);
  const Blend blend(gpu.device);
  gpu.queue.submit([&](Commands& cmd) {
    const std::uint64_t before = fake.calls("vkCmdPipelineBarrier");
    for (std::size_t i = 0; i < 4; ++i) cmd.copy(source, target.subspan(100 * i, 100));
    CHECK(fake.calls("vkCmdPipelineBarrier") == before);
    for (std::size_t i = 0; i < 4; ++i) blend(cmd, source, target.subspan(100 * i, 100));
    CHECK(fake.calls("vkCmdPipelineBarrier") == before + 1);
  });
  CHECK(gpu.queue.download(target).back() == 4 * 99);
}

TEST_CASE("Queues wait for each other where they share a buffer or an event, and only there") {
  FakeDriver fake(many_queues());
  std::uint32_t waits = 0;
  fake.replace<PFN_vkQueueSubmit>("vkQueueSubmit", [&](auto next, auto queue, auto count, auto info, auto fence) {
    waits = info->waitSemaphoreCount;
    return next(queue, count, info, fence);
  });
  Gpu gpu(fake);
  const Queue second(gpu.device, {.index = 1});
  const Queue transfer(gpu.device, {.kind = QueueKind::transfer});
  const WordBuffer shared(gpu.device, 64);
  const WordBuffer x(gpu.device, 64);
  const WordBuffer y(gpu.device, 64);
  const auto waits_of = [&](const Queue& queue, const std::function<void(Commands&)>& record,
                            const SubmitOptions& options = {}) {
    queue.submit(record, options);
    return waits;
  };

  CHECK(waits_of(gpu.queue, [&](Commands& cmd) { cmd.fill(shared, 1U); }) == 0);
  CHECK(waits_of(second, [&](Commands& cmd) { cmd.fill(x, 0U); }) == 0);
  CHECK(waits_of(second, [&](Commands& cmd) { cmd.copy(shared, x); }) == 1);
  CHECK(waits_of(transfer, [&](Commands& cmd) { cmd.copy(shared, y); }) == 1);
  CHECK(waits_of(gpu.queue, [&](Commands& cmd) { cmd.fill(shared, 2U); }) == 2);
  const Event event = second.submit([](Commands&) {});
  CHECK(waits_of(gpu.queue, [](Commands&) {}, {.after = {event, Event{}}}) == 1);
  CHECK(gpu.queue.download(x) == Words(64, 1));
  CHECK(second.download(y) == Words(64, 1));
  CHECK(transfer.download(shared) == Words(64, 2));

  CHECK(refuses([&] { transfer.submit([&](Commands& cmd) { AddOne{gpu.device}(cmd, x); }); },
                ErrorKind::invalid_argument, {"transfer-only"}));
  CHECK(refuses([&] { transfer.submit(gpu.queue.record([](Commands&) {})); }, ErrorKind::invalid_argument, {"family"}));
  CHECK(refuses([&] { Queue(Device(gpu.instance)).submit([](Commands&) {}, {.after = {event}}); },
                ErrorKind::invalid_argument, {"another Device"}));
}

TEST_CASE("Scratch is reused within a list, and each replay follows the one before on any queue") {
  FakeDriver fake(many_queues());
  Gpu gpu(fake);
  const WordBuffer total = gpu.queue.upload(Words(100, 0));
  const CommandList list = gpu.queue.record([&](Commands& cmd) {
    const Blend blend(gpu.device);
    std::vector<VkDeviceAddress> addresses;
    for (const std::uint32_t value : {1U, 2U}) {
      const Scratch scratch = cmd.scratch(400);
      const Scratch beside = cmd.scratch(1);
      CHECK_FALSE(scratch.span().bytes().overlaps(beside.span().bytes()));
      CHECK(beside.span().address() % 256 == 0);
      addresses.push_back(scratch.span().address());
      cmd.fill(scratch.span().as<std::uint32_t>(), value);
      blend(cmd, scratch.span().as<std::uint32_t>(), total);
    }
    CHECK(addresses[0] == addresses[1]);
    CHECK(refuses([&] { (void)cmd.scratch(UINT64_MAX); }, ErrorKind::out_of_memory));
  });
  std::uint32_t expected = 0;
  for (const std::uint32_t index : {0U, 0U, 1U, 0U, 1U}) {
    Queue(gpu.device, {.index = index}).submit(list);
    expected = 3 * (3 * expected + 1) + 2;
  }
  CHECK(gpu.queue.download(total) == Words(100, expected));
}
