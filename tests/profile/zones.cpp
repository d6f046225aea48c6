#include <map>
#include <memory>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/profile/profiler.hpp>
#include <scoria/sort/radix_sort.hpp>

#include "profile/counted_clock.hpp"
#include "support/host.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

std::uint64_t runs_of(const Profiler& profiler, std::string_view path) {
  const ProfileReport report = profiler.report();
  return report.find(path) != nullptr ? report.find(path)->count : 0;
}

TEST_CASE("The report gives count, median, share and rate of zones, steps and kernels") {
  CountedClock clock;
  const Gpu gpu(clock.fake);
  const Ticks ticks(gpu);
  const Profiler profiler(gpu.device, {.median_of = 3});
  for (const std::size_t length : {16U, 1U, 9U, 4U}) {
    gpu.queue
        .submit([&](Commands& cmd) {
          ticks(cmd, 5);
          {
            const auto zone = profiler.zone(cmd, "frame");
            const auto step = cmd.step("step");
            ticks(cmd, length);
          }
          ticks(cmd, 5);
          const auto zone = profiler.zone(cmd, "line\nbreak");
          ticks(cmd, 15);
        })
        .wait();
  }
  const ProfileReport report = profiler.report();
  const ZoneStatistics* kernel = report.find("frame/step/add one");
  REQUIRE(kernel != nullptr);
  CHECK((kernel->count == 4 && kernel->depth == 2 && kernel->bytes == 30 * Ticks::bytes));
  CHECK(kernel->total_nanoseconds == 60);
  CHECK(kernel->median_nanoseconds == 8);
  std::ostringstream text;
  text << report;
  CHECK(text.str() ==
        "  count    median us   share     GB/s  zone\n"
        "      4          0.0   33.3%    256.0  frame\n"
        "      4          0.0   33.3%    256.0    step\n"
        "      4          0.0   33.3%    256.0      add one\n"
        "      4          0.0   66.7%    256.0  line\\u000abreak\n"
        "      4          0.0   66.7%    256.0    add one\n");
  profiler.clear();
  CHECK(profiler.report().zones.empty());
}

TEST_CASE("The report gives no rate for work that may touch less than it declares") {
  CountedClock clock;
  const Gpu gpu(clock.fake);
  const Profiler profiler(gpu.device);
  const Kernel add_one(gpu.device, spirv::add_one);
  const Blend blend(gpu.device);
  const Buffer<std::uint32_t> data = gpu.queue.upload(Words(1024, 1));
  const Buffer<std::uint32_t> other(gpu.device, 1024);
  const Image<float, 2> image(gpu.device, {8, 8});
  gpu.queue
      .submit([&](Commands& cmd) {
        const auto all = profiler.zone(cmd, "all");
        const auto in_zone = [&](std::string_view name, auto record) {
          const auto zone = profiler.zone(cmd, name);
          record();
        };
        in_zone("whole", [&] {
          cmd.copy(data, other);
          cmd.fill(other, 1U);
          cmd.clear(image);
          add_one(cmd, Threads{1024}, data);
        });
        in_zone("part", [&] { add_one(cmd, Threads{64}, data); });
        in_zone("indirect", [&] { add_one(cmd, Indirect{other.subspan(0, 3)}, data); });
        in_zone("address", [&] { blend(cmd, data, other); });
        in_zone("region", [&] { cmd.copy(data.subspan(0, 4), image.region({0, 0}, {2, 2})); });
      })
      .wait();
  const ProfileReport report = profiler.report();
  REQUIRE(report.zones.size() == 14);
  for (const ZoneStatistics& zone : report.zones) {
    INFO(zone.path);
    CHECK(zone.bytes > 0);
    CHECK(zone.touches_all == zone.path.starts_with("all/whole"));
  }
  CHECK(report.find("all/whole")->gigabytes_per_second() > 0);
  CHECK(report.find("all/part")->gigabytes_per_second() == 0);
}

TEST_CASE("The report of a sort has times and no rates") {
  CountedClock clock;
  const Gpu gpu(clock.fake);
  const Profiler profiler(gpu.device);
  const Buffer<std::uint32_t> keys = gpu.queue.upload(Words{3, 1, 2});
  gpu.queue
      .submit([&](Commands& cmd) {
        const auto zone = profiler.zone(cmd, "frame");
        RadixSort<std::uint32_t>(gpu.device)(cmd, keys);
      })
      .wait();
  const ProfileReport report = profiler.report();
  REQUIRE(report.find("frame/sort") != nullptr);
  for (const ZoneStatistics& zone : report.zones)
    CHECK((zone.total_nanoseconds > 0 && zone.gigabytes_per_second() == 0));
  CHECK(to_string(report).find("-  frame\n") != std::string::npos);
}

/// Records a random nest and works out what each place in it must come to.
struct RandomNest {
  const Profiler& profiler;
  const Ticks& ticks;
  std::mt19937 random;
  std::map<std::string, std::pair<std::uint64_t, double>> expected = {};

  double note(const std::string& path, double nanoseconds) {
    if (!path.empty())
      expected[path.substr(1)] = {expected[path.substr(1)].first + 1, expected[path.substr(1)].second + nanoseconds};
    return nanoseconds;
  }

  /// `path` is empty outside all zones.
  double fill(Commands& cmd, const std::string& path, int depth) {
    double total = 0;
    for (auto parts = random() % 4 + (depth == 0 ? 3 : 0); parts > 0; --parts) {
      const std::string name(1, static_cast<char>('a' + random() % 3));
      const auto kind = depth == 4 ? 0 : random() % 3;
      const std::string inner = path.empty() && kind != 1 ? "" : path + "/" + (kind == 0 ? "add one" : name);
      if (kind == 0) {
        const std::size_t length = 1 + random() % 16;
        ticks(cmd, length);
        total += note(inner, static_cast<double>(length) * CountedClock::period);
      } else if (kind == 1) {
        const auto zone = profiler.zone(cmd, name);
        total += note(inner, fill(cmd, inner, depth + 1));
      } else {
        const auto step = cmd.step(name);
        total += note(inner, fill(cmd, inner, depth + 1));
      }
    }
    return total;
  }
};

TEST_CASE("Random nests of zones, steps and kernels get exactly their own time") {
  CountedClock clock;
  const Gpu gpu(clock.fake);
  const Ticks ticks(gpu);
  const Profiler profiler(gpu.device);
  RandomNest nest{profiler, ticks, std::mt19937(6)};
  for (int list = 0; list < 20; ++list) gpu.queue.submit([&](Commands& cmd) { nest.fill(cmd, "", 0); }).wait();
  decltype(nest.expected) found;
  for (const ZoneStatistics& zone : profiler.report().zones) found[zone.path] = {zone.count, zone.total_nanoseconds};
  CHECK(found.size() > 50);
  CHECK(found == nest.expected);
}

TEST_CASE("A chain of commands takes one stamp each, and a lost stamp spoils only its neighbours") {
  CountedClock clock;
  clock.lost_stamp = 1;
  const Gpu gpu(clock.fake);
  const Ticks ticks(gpu);
  const Profiler profiler(gpu.device);
  gpu.queue
      .submit([&](Commands& cmd) {
        const auto zone = profiler.zone(cmd, "chain");
        for (const char* name : {"a", "b", "c"}) {
          const auto step = cmd.step(name);
          ticks(cmd, 3);
        }
      })
      .wait();
  CHECK(clock.written == 4);
  CHECK(runs_of(profiler, "chain/a") + runs_of(profiler, "chain/b") == 0);
  CHECK(runs_of(profiler, "chain/c") + runs_of(profiler, "chain") == 2);
}

TEST_CASE("Every replay and frame in flight is counted, without a wait and without growth") {
  FakeDriver fake(FakeOptions{.devices = {{.families = {{.queues = 2}}}}, .slow = true});
  const Gpu gpu(fake);
  const Queue second(gpu.device, {.index = 1});
  const Ticks ticks(gpu);
  const Profiler profiler(gpu.device);
  const auto frame = [&](Commands& cmd) {
    const auto zone = profiler.zone(cmd, "frame");
    for (int i = 0; i < 40; ++i) ticks(cmd, 1);
  };
  const CommandList list = gpu.queue.record(frame);
  std::string objects;
  for (std::uint64_t round = 0; round < 4; ++round) {
    const auto waits = [&] { return fake.calls("vkWaitSemaphores") + fake.calls("vkGetQueryPoolResults"); };
    const std::uint64_t before = waits();
    gpu.queue.submit(list);
    gpu.queue.submit(frame);
    second.submit(list);
    gpu.queue.submit(list);
    CHECK(runs_of(profiler, "frame") == 4 * round);
    CHECK(waits() == before);
    gpu.device.drain();
    CHECK(runs_of(profiler, "frame/add one") == 160 * (round + 1));
    if (round == 1) objects = fake.live_objects();
  }
  CHECK(fake.live_objects() == objects);
}

TEST_CASE("Whichever call fails, every run that was submitted is counted once") {
  FakeDriver fake(FakeOptions{.devices = {{.type = VK_PHYSICAL_DEVICE_TYPE_CPU}}, .slow = true});
  const Gpu gpu(fake);
  const Ticks ticks(gpu);
  bool failed = true;
  for (std::uint64_t call = 0; failed; ++call) {
    std::optional<Profiler> profiler;
    std::uint64_t submitted = 0;
    fake.fail_call(call);
    try {
      profiler.emplace(gpu.device);
      const CommandList list = gpu.queue.record([&](Commands& cmd) {
        const auto zone = profiler->zone(cmd, "frame");
        ticks(cmd, 1);
      });
      for (; submitted < 2; ++submitted) gpu.queue.submit(list);
      gpu.queue.wait();
      (void)profiler->report();
    } catch (const Error& error) {
      CHECK(error.result() == VK_ERROR_OUT_OF_HOST_MEMORY);
    }
    failed = fake.take_failure().has_value();
    gpu.device.drain();
    if (profiler) CHECK(runs_of(*profiler, "frame/add one") == submitted);
  }
}

TEST_CASE("Zones in a host's command buffer count when it is collected or dropped") {
  FakeDriver fake;
  Host host(fake);
  const Device device = Device::wrap(host.about);
  const Profiler profiler(device);
  const Buffer<std::uint32_t> values(device, 64);
  std::vector<Retained> held;
  std::optional<Commands> cmd;
  const auto frame = [&](VkCommandBuffer commands) {
    cmd.emplace(Commands::wrap(device, commands));
    const auto zone = profiler.zone(*cmd, "frame");
    cmd->fill(values, 1U);
    held.push_back(cmd->finish());
  };
  host.record(frame);
  VkCommandBuffer commands = host.record(frame);
  for (std::uint64_t run = 1; run <= 3; ++run) {
    host.wait(host.submit(host.about.queue.queue, commands));
    profiler.collect(held[1]);
    profiler.collect(held[1]);
    CHECK(runs_of(profiler, "frame/fill") == run);
  }
  host.wait(host.submit(host.about.queue.queue, commands));
  held.clear();
  CHECK(runs_of(profiler, "frame") == 4);
}

TEST_CASE("Lists and zones outlive their profiler, and what is not submitted is not counted") {
  const Gpu gpu;
  const Ticks ticks(gpu);
  std::optional<Profiler> profiler(gpu.device);
  CHECK_THROWS(gpu.queue.submit([&](Commands& cmd) {
    const auto zone = profiler->zone(cmd, "thrown");
    throw std::runtime_error("stop");
  }));
  CHECK(profiler->report().zones.empty());
  const CommandList list = gpu.queue.record([&](Commands& cmd) {
    const auto zone = profiler->zone(cmd, "frame");
    profiler.reset();
    ticks(cmd, 1);
  });
  gpu.queue.submit(list);
  gpu.queue.submit(list).wait();
}

TEST_CASE("Threads share a profiler, and endless new names take bounded room") {
  const Gpu gpu;
  const Profiler profiler(gpu.device);
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      const CommandList list = gpu.queue.record([&](Commands& cmd) {
        for (int i = 0; i < 1100; ++i) const auto zone = profiler.zone(cmd, std::to_string(4 * i + thread));
      });
      gpu.queue.submit(list).wait();
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::uint64_t runs = 0;
  const ProfileReport report = profiler.report();
  for (const ZoneStatistics& zone : report.zones) runs += zone.count;
  CHECK(runs == 4400);
  CHECK(report.zones.size() <= 4097);
  CHECK(report.find("(other)") != nullptr);
}

TEST_CASE("A profiler refuses what it cannot time") {
  FakeDriver fake(FakeDevice{.families = {{}, {VK_QUEUE_TRANSFER_BIT}, {VK_QUEUE_TRANSFER_BIT, 1, 0}}});
  const Gpu gpu(fake);
  const Profiler profiler(gpu.device);
  const auto frame = [&](Commands& cmd) { const auto zone = profiler.zone(cmd, "frame"); };
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  CHECK(refuses([&] { Profiler(gpu.device, {.median_of = 0}); }, invalid, {"median_of"}));
  CHECK(refuses([&] { Queue(Device(gpu.instance)).submit(frame); }, invalid, {"another Device"}));
  CHECK(refuses(
      [&] {
        (void)Queue(gpu.device, {QueueKind::transfer, 0}).record(frame);
      },
      ErrorKind::unsupported, {"once"}));
  CHECK(refuses(
      [&] {
        Queue(gpu.device, {QueueKind::transfer, 1}).submit(frame);
      },
      ErrorKind::unsupported, {"timestamps"}));
  gpu.queue.submit([&](Commands& cmd) {
    frame(cmd);
    CHECK(refuses([&] { (void)Profiler(gpu.device).zone(cmd, "x"); }, invalid, {"another Profiler"}));
  });
}

}  // namespace
