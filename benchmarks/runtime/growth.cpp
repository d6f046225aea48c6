// Whether the last of many things costs what the first did, and how much memory a list or a queue holds.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include <scoria/scoria.hpp>

#include "harness/case.hpp"
#include "harness/repeat.hpp"

namespace bench {
namespace {

using scoria::Commands;
using std::size_t;
using std::uint32_t;

size_t used_bytes(const Context& context) { return scoria::MemoryPool(context.device).statistics().used_bytes; }

/// Makes `count` things that are alive at once, and gives the pool's memory at that moment.
using Make = size_t (*)(Context&, size_t count);

/// Records `take(cmd)` `count` times into one list, and keeps the latest `Alive` of its results.
template <size_t Alive, class Take>
size_t in_one_list(Context& context, size_t count, Take take) {
  std::vector<std::invoke_result_t<Take, Commands&>> alive(std::min(Alive, count));
  const scoria::CommandList list = context.queue.record([&](Commands& cmd) {
    for (size_t i = 0; i < count; ++i) alive[i % Alive] = take(cmd);
  });
  return used_bytes(context);
}

template <size_t Alive>
size_t scratches(Context& context, size_t count) {
  return in_one_list<Alive>(context, count, [](Commands& cmd) {
    scoria::Scratch scratch = cmd.scratch(4096);
    cmd.fill(scratch.span().as<uint32_t>(), 0U);
    return scratch;
  });
}

template <size_t Alive>
size_t scratch_images(Context& context, size_t count) {
  return in_one_list<Alive>(context, count, [](Commands& cmd) {
    auto image = cmd.scratch_image<float, 2>({16, 16});
    cmd.clear(image);
    return image;
  });
}

size_t profilers(Context& context, size_t count) {
  std::vector<scoria::Profiler> alive;
  while (alive.size() < count) alive.emplace_back(context.device);
  return used_bytes(context);
}

size_t profiled_lists(Context& context, size_t count) {
  const scoria::Profiler profiler(context.device);
  const scoria::Buffer<uint32_t> word(context.device, 1);
  for (size_t i = 0; i < count; ++i) {
    context.queue.submit([&](Commands& cmd) {
      const auto zone = profiler.zone(cmd, "list");
      cmd.fill(word, 0U);
    });
  }
  context.queue.wait();
  require(profiler.report().zones.at(0).count == count, "the profiler missed runs");
  return used_bytes(context);
}

size_t named_zones(Context& context, size_t count) {
  const scoria::Profiler profiler(context.device);
  const scoria::CommandList list = context.queue.record([&](Commands& cmd) {
    for (size_t i = 0; i < count; ++i) static_cast<void>(profiler.zone(cmd, "frame " + std::to_string(i)));
  });
  return used_bytes(context);
}

size_t stamped_calls(Context& context, size_t count) {
  const scoria::QueryPool<scoria::Timestamp> stamps(context.device, 2 * count);
  const scoria::Buffer<uint32_t> word(context.device, 1);
  const scoria::CommandList list = context.queue.record([&](Commands& cmd) {
    for (uint32_t i = 0; i < count; ++i) scoria::stamp_steps(cmd, stamps, {.first = 2 * i}, [&] { cmd.fill(word, i); });
  });
  return used_bytes(context);
}

/// The host's time for each of `count` things, and the pool's memory for all.
Measurement for_each_of(Context& context, Make make, size_t count) {
  const size_t before = used_bytes(context);
  size_t peak = 0;
  const double time =
      median_of([&] { return microseconds_of([&] { peak = make(context, count); }); }, host_patience, 1e6);
  return {time / static_cast<double>(count), peak - std::min(peak, before)};
}

/// One list of 100 sorts of 10,000 to 1,000,000 keys.
Measurement sorts_in_one_list(Context& context, bool rising) {
  const size_t step = context.quick ? 100 : 10'000;
  const scoria::RadixSort<uint32_t> sort(context.device);
  const scoria::Buffer<uint32_t> keys(context.device, 100 * step);
  const size_t before = used_bytes(context);
  size_t held = 0;
  const double time = time_on_host([&] {
    const scoria::CommandList list = context.queue.record([&](Commands& cmd) {
      for (size_t i = 0; i < 100; ++i) sort(cmd, keys.subspan(0, step * (rising ? i + 1 : 100 - i)));
    });
    held = used_bytes(context) - before;
  });
  return {time, held};
}

/// 2,000 lists that each fill 4 MiB of scratch 16 times. The host waits for the list `ahead` back, or with 0 for none.
Measurement submissions(Context& context, size_t ahead) {
  const size_t count = context.quick ? 20 : 2000;
  const size_t before = used_bytes(context);
  size_t peak = before;
  std::vector<scoria::Event> events;
  const double time = microseconds_of([&] {
    for (size_t i = 0; i < count; ++i) {
      if (ahead != 0 && i >= ahead) events[i - ahead].wait();
      events.push_back(context.queue.submit([&](Commands& cmd) {
        const auto words = cmd.scratch(context.size(size_t{4} << 20U)).span().as<uint32_t>();
        for (uint32_t round = 0; round < 16; ++round) cmd.fill(words, round);
      }));
      peak = std::max(peak, used_bytes(context));
    }
    context.queue.wait();
  });
  return {time / static_cast<double>(count), peak - before};
}

const Topic growth_topic([] {
  const auto add = [](const std::string& name, Make make) {
    add_case("growth." + name, [=](Context& context) {
      const Measurement few = for_each_of(context, make, context.quick ? 10 : 1000);
      return Result{for_each_of(context, make, context.quick ? 100 : 100'000), few, "1,000"};
    });
  };
  add("scratch.kept", scratches<SIZE_MAX>);
  add("scratch.reused", scratches<2>);
  add("images.kept", scratch_images<SIZE_MAX>);
  add("images.reused", scratch_images<2>);
  add("profilers", profilers);
  add("profiled_lists", profiled_lists);
  add("named_zones", named_zones);
  add("stamped_calls", stamped_calls);
  add_case("growth.rising", [](Context& context) {
    return Result{sorts_in_one_list(context, true), sorts_in_one_list(context, false), "falling order"};
  });
  add_case("growth.unwaited", [](Context& context) {
    return Result{submissions(context, 0), submissions(context, 3), "3 in flight"};
  });
});

}  // namespace
}  // namespace bench
