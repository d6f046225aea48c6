// Buffers beyond the allocation that a driver promises.

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/algorithm/scan.hpp>

#include "support/gpu.hpp"
#include "support/memory_limits.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

constexpr VkDeviceSize mib = VkDeviceSize{1} << 20U;

/// Fills, transfers and copies through scratch all of `words`, and looks at its ends and on both sides of `edge`.
void check_commands(const Queue& queue, const Span<std::uint32_t>& words, std::size_t edge) {
  constexpr std::size_t window = 1024;
  const std::array<std::size_t, 3> starts{0, edge - window / 2, words.size() - window};
  const auto look = [&](std::size_t start) { return queue.download(words.subspan(start, window)); };
  const auto marks = [](std::size_t start) {
    std::vector<std::uint32_t> values(window);
    std::iota(values.begin(), values.end(), static_cast<std::uint32_t>(start / 3));
    return values;
  };

  queue.submit([&](Commands& cmd) { cmd.fill(words, 7U); });
  for (const std::size_t start : starts) CHECK(look(start) == std::vector<std::uint32_t>(window, 7));

  queue.submit([&](Commands& cmd) { cmd.fill(words.as<std::uint64_t>(), std::uint64_t{0x200000001}); });
  for (const std::size_t start : starts) CHECK(look(start).at(window - 2) + 10 * look(start).back() == 21);

  for (const std::size_t start : starts) queue.upload(marks(start), words.subspan(start, window));
  queue.submit([&](Commands& cmd) {
    const Scratch scratch = cmd.scratch(words.size_bytes());
    cmd.copy(words, scratch.span().as<std::uint32_t>());
    cmd.fill(words, 0U);
    cmd.copy(scratch.span().as<std::uint32_t>(), words);
  });
  for (const std::size_t start : starts) CHECK(look(start) == marks(start));
}

TEST_CASE("Buffers, transfers and scratch pass the promised allocation where the driver lets them") {
  FakeDevice generous = with_limits(mib, 3 * mib + 3);
  generous.exceeds_promise = true;
  FakeDriver fake(generous);
  const Gpu gpu(fake);
  REQUIRE(gpu.device.info().largest_allocation == mib);
  REQUIRE(gpu.device.info().largest_buffer == 3 * mib);

  const Buffer<std::uint32_t> words(gpu.device, 3 * mib / 4);
  check_commands(gpu.queue, words, mib / 4);

  std::vector<std::uint32_t> sent(words.size());
  std::iota(sent.begin(), sent.end(), 1U);
  std::vector<std::uint32_t> received(words.size());
  gpu.queue.upload_async(sent, words);
  gpu.queue.download_async(words, received).wait();
  CHECK((received == sent));
}

TEST_CASE("A driver that keeps to its promise gives an error that names it") {
  FakeDriver fake(with_limits(mib, 8 * mib));
  const Gpu gpu(fake);
  const Refusal refusal = refuses([&] { Buffer<std::byte>(gpu.device, 2 * mib, {.name = "grid"}); },
                                  ErrorKind::out_of_memory, {"\"grid\"", "2097152", "promises at most 1048576"});
  CHECK(refusal);
  CHECK(refusal.result == VK_ERROR_OUT_OF_DEVICE_MEMORY);
  CHECK(refuses([&] { gpu.queue.submit([](Commands& cmd) { static_cast<void>(cmd.scratch(2 * mib)); }); },
                ErrorKind::out_of_memory, {"scratch", "promises at most 1048576"}));
  check_commands(gpu.queue, Buffer<std::uint32_t>(gpu.device, mib / 4), mib / 8);
}

TEST_CASE("maxBufferSize holds where it is below the promised allocation") {
  FakeDriver fake(with_limits(64 * mib, mib));
  const Gpu gpu(fake);
  const std::uint64_t created = fake.calls("vkCreateBuffer");
  CHECK(refuses([&] { Buffer<std::byte>(gpu.device, mib + 1); }, ErrorKind::out_of_memory,
                {"1048577", "holds at most 1048576"}));
  CHECK(refuses([&] { gpu.queue.submit([](Commands& cmd) { static_cast<void>(cmd.scratch(mib + 1)); }); },
                ErrorKind::out_of_memory, {"scratch", "holds at most 1048576"}));
  CHECK(fake.calls("vkCreateBuffer") == created);
  check_commands(gpu.queue, Buffer<std::uint32_t>(gpu.device, mib / 4), mib / 8);
}

// Without validation, whose newer releases report an allocation above the promise.
TEST_CASE("Results are right past 2^32 bytes and 2^31 elements", "[.soak]") {
  constexpr std::size_t count = (std::size_t{1} << 31U) + (1U << 20U);
  const Device device;
  if (device.info().largest_buffer < 4 * count || device.info().local_memory() < 10 * count) {
    SKIP("The device cannot hold two buffers of 8 GiB.");
  }
  const Queue queue(device);
  const Buffer<std::uint32_t> words(device, count);
  check_commands(queue, words, std::size_t{1} << 30U);
  check_commands(queue, words, std::size_t{1} << 31U);

  const Buffer<std::uint32_t> total(device, 1);
  const Reduce<std::uint32_t> reduce(device);
  const Scan<std::uint32_t> scan(device);
  queue.submit([&](Commands& cmd) {
    cmd.fill(words, 1U);
    reduce.sum(cmd, words, total);
    scan.exclusive(cmd, words, words);
  });
  CHECK(queue.download(total).front() == count);
  for (const std::size_t index : {count / 3, std::size_t{1} << 30U, std::size_t{1} << 31U, count - 1}) {
    CHECK(queue.download(words.subspan(index, 1)).front() == index);
  }
}

}  // namespace
