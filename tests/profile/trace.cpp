#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/profile/profiler.hpp>
#include <scoria/profile/steps.hpp>
#include <scoria/sort/radix_sort.hpp>

#include "profile/counted_clock.hpp"
#include "support/json.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

using Names = std::vector<std::string>;

struct Slice {
  std::string name;
  long long begin = 0;
  long long end = 0;
};

/// The slices of each track, by the track's name without its number if it is a thread.
std::map<std::string, std::vector<Slice>> tracks_of(const Profiler& profiler) {
  std::ostringstream out;
  profiler.write_trace(out);
  const picojson::value trace = parse_json(out.str());
  std::map<std::string, std::string> names;
  std::map<std::string, std::vector<Slice>> tracks;
  for (const picojson::value& event : trace.get("traceEvents").get<picojson::array>()) {
    const std::string track = event.get("pid").to_str() + "." + event.get("tid").to_str();
    if (event.get("ph").to_str() == "M") {
      const std::string name = event.get("args").get("name").to_str();
      names[track] = name.starts_with("thread") ? "thread" : name;
    } else {
      const long long begin = std::llround(1000 * event.get("ts").get<double>());
      CHECK(std::fmod(event.get("ts").get<double>(), 0.125) + std::fmod(event.get("dur").get<double>(), 0.125) == 0);
      tracks[names.at(track)].push_back(
          {event.get("name").to_str(), begin, begin + std::llround(1000 * event.get("dur").get<double>())});
    }
  }
  return tracks;
}

Names names_of(const std::vector<Slice>& slices) {
  Names names;
  for (const Slice& slice : slices) names.push_back(slice.name);
  return names;
}

TEST_CASE("The trace has a track for each queue, on the host's clock") {
  const Names hidden = GENERATE(Names{}, Names{"VK_EXT_calibrated_timestamps"});
  FakeDriver fake(FakeDevice{.hidden_extensions = hidden, .families = {{}, {VK_QUEUE_TRANSFER_BIT}}});
  const Gpu gpu(fake);
  const Queue transfer(gpu.device, {.kind = QueueKind::transfer});
  const Buffer<std::uint32_t> values(gpu.device, 1024);
  const Profiler profiler(gpu.device);
  const auto frame = [&](Commands& cmd) {
    const auto zone = profiler.zone(cmd, "frame");
    cmd.fill(values, 1U);
  };
  const CommandList list = gpu.queue.record(frame);
  for (int run = 0; run < 3; ++run) {
    const auto zone = profiler.zone("round trip");
    gpu.queue.submit(list);
    gpu.queue.submit(list).wait();
    transfer.submit(frame);
    transfer.submit(frame).wait();
    // Room for the error in tying the clocks together.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }

  auto tracks = tracks_of(profiler);
  CHECK(tracks.size() == 3);
  std::vector<Slice> trips = tracks["thread"];
  CHECK(trips.size() == 1 + 3 * 7);
  std::erase_if(trips, [](const Slice& slice) { return slice.name != "round trip"; });
  for (const char* track : {"queue 0 (compute)", "queue 1 (transfer)"}) {
    const std::vector<Slice>& slices = tracks[track];
    REQUIRE(slices.size() == 3 * 4);
    for (std::size_t i = 0; i < slices.size(); i += 2) {
      const Slice& zone = slices[i];
      const Slice& fill = slices[i + 1];
      CHECK((zone.name == "frame" && fill.name == "fill"));
      CHECK((zone.begin <= fill.begin && fill.begin <= fill.end && fill.end <= zone.end));
      CHECK((trips.at(i / 4).begin <= zone.begin && zone.end <= trips.at(i / 4).end));
      if (i > 0) CHECK(slices[i - 2].end <= zone.begin);
    }
  }
}

TEST_CASE("Names stay text in the trace, and the latest events are kept") {
  const Gpu gpu;
  const Profiler profiler(gpu.device, {.trace_events = 4});
  const Names names{"\"}, {\"ph\": \"X\\", std::string("nul\0\n\r\x1b\x7f", 8), "排序 🌋 сортировка", ""};
  { const auto zone = profiler.zone("forgotten"); }
  gpu.queue
      .submit([&](Commands& cmd) {
        for (const std::string& name : names) const auto zone = profiler.zone(cmd, name);
      })
      .wait();
  auto tracks = tracks_of(profiler);
  CHECK(tracks.size() == 1);
  CHECK(names_of(tracks["queue 0 (compute)"]) == names);

  // Latin-1, a surrogate, an overlong form, a code past U+10FFFF, and a character cut short.
  profiler.clear();
  { const auto zone = profiler.zone("\xE9 \xED\xA0\x80 \xC0\xAF \xF4\x90\x80\x80 \xE6\x8E"); }
  CHECK(names_of(tracks_of(profiler)["thread"]) == Names{"� ��� �� ���� ��"});

  std::ostream closed(nullptr);
  CHECK(refuses([&] { profiler.write_trace(closed); }, ErrorKind::invalid_argument, {"could not be written"}));
}

TEST_CASE("Zones, steps and kernels are debug labels") {
  FakeDriver fake;
  std::string labels;
  fake.replace<PFN_vkCmdBeginDebugUtilsLabelEXT>("vkCmdBeginDebugUtilsLabelEXT",
                                                 [&](auto next, auto commands, auto* label) {
                                                   labels += std::string(label->pLabelName) + "(";
                                                   next(commands, label);
                                                 });
  fake.replace<PFN_vkCmdEndDebugUtilsLabelEXT>("vkCmdEndDebugUtilsLabelEXT", [&](auto next, auto commands) {
    labels += ")";
    next(commands);
  });
  const Gpu gpu(fake);
  const Ticks ticks(gpu);
  const Profiler profiler(gpu.device);
  gpu.queue.submit([&](Commands& cmd) {
    const auto zone = profiler.zone(cmd, "frame");
    ticks(cmd, 1);
    const auto step = cmd.step("step");
    ticks(cmd, 1);
  });
  CHECK(labels == "frame(add one()step(add one()))");
}

/// Like a dispatcher: a call with steps, one of which calls another dispatcher.
void staged_work(Commands& cmd, const Ticks& ticks) {
  const auto call = cmd.step("call");
  {
    const auto step = cmd.step("first");
    ticks(cmd, 1);
    ticks(cmd, 2);
  }
  const auto step = cmd.step("second");
  const auto inner = cmd.step("inner call");
  ticks(cmd, 4);
}

TEST_CASE("Steps are stamped into a caller's pool from an index of its choice") {
  CountedClock clock;
  const Gpu gpu(clock.fake);
  const Ticks ticks(gpu);
  const QueryPool<Timestamp> pool(gpu.device, 8);
  StampedSteps steps;
  gpu.queue.submit([&](Commands& cmd) {
    cmd.reset(pool);
    const auto around = cmd.step("around");
    steps = stamp_steps(cmd, pool, {.first = 2}, [&] {
      staged_work(cmd, ticks);
      ticks(cmd, 5);
      const auto call = cmd.step("plain call");
      ticks(cmd, 6);
    });
    staged_work(cmd, ticks);
  });
  CHECK(steps.names == Names{"first", "second", "add one", "plain call"});
  CHECK(steps.stamps() == clock.written);
  CHECK(steps.nanoseconds(pool) == std::vector<std::optional<double>>{6, 8, 10, 12});
  CHECK((!pool.result(1) && !pool.result(7)));
}

TEST_CASE("A sort writes the stamps that it announces, with its count on the host or the device") {
  const Gpu gpu;
  const RadixSort<std::uint32_t> sort(gpu.device);
  const Buffer<std::uint32_t> keys = gpu.queue.upload(counting(5000));
  const Buffer<std::uint32_t> count = gpu.queue.upload(Words{4000});
  for (const SortOptions& options : {SortOptions{}, SortOptions{.count = count}}) {
    const Names announced = sort.steps(keys.size(), options);
    const QueryPool<Timestamp> pool(gpu.device, 3 + stamps_needed(announced));
    StampedSteps steps;
    gpu.queue.submit([&](Commands& cmd) {
      cmd.reset(pool);
      steps = stamp_steps(cmd, pool, {.first = 3}, [&] { sort(cmd, keys, options); });
    });
    CHECK(steps.names == announced);
    CHECK(pool.nanoseconds(3, pool.size() - 1) > 0);
  }
}

TEST_CASE("A pool that is too small for the steps is an error") {
  CountedClock clock;
  const Gpu gpu(clock.fake);
  const Ticks ticks(gpu);
  const QueryPool<Timestamp> pool(gpu.device, 3);
  gpu.queue.submit([&](Commands& cmd) {
    cmd.reset(pool);
    const auto stamp = [&](const StampOptions& options) {
      return refuses([&] { stamp_steps(cmd, pool, options, [&] { staged_work(cmd, ticks); }); },
                     ErrorKind::invalid_argument, {"3 queries", "for 3 from index 1"});
    };
    CHECK(stamp({.first = 1, .needed = stamps_needed({"first", "second"})}));
    CHECK(clock.written == 0);
    CHECK(stamp({.first = 1}));
    CHECK(clock.written == 2);
  });
}

}  // namespace
