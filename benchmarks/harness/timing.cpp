#include "harness/timing.hpp"

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include <scoria/profile/profiler.hpp>

namespace bench {
namespace {

void wait_for_earlier_commands(const scoria::Commands& cmd) {
  constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  cmd.device().functions().vkCmdPipelineBarrier(cmd.handle(), stages, stages, 0, 0, nullptr, 0, nullptr, 0, nullptr);
}

scoria::ProfileReport profile_of(const Context& context, const Work& work) {
  constexpr int repetitions = 5;
  const scoria::Profiler profiler(context.device);
  const scoria::CommandList profiled = context.queue.record([&](scoria::Commands& cmd) {
    for (std::size_t i = 0; i < work.batch; ++i) {
      if (i > 0) wait_for_earlier_commands(cmd);
      const auto zone = profiler.zone(cmd, "all, with the profiler's timestamps");
      work.run(cmd, i);
    }
  });
  for (int repetition = 0; repetition <= repetitions; ++repetition) {
    if (work.prepare) context.queue.submit(work.prepare);
    context.queue.submit(profiled).wait();
    if (repetition == 0) profiler.clear();
  }
  return profiler.report();
}

/// A line for each zone with its mean time in one run. One that is alone in its parent would only repeat that time.
void note_steps(Context& context, const std::vector<scoria::ZoneStatistics>& zones) {
  for (std::size_t i = 0; i < zones.size(); ++i) {
    const scoria::ZoneStatistics& zone = zones[i];
    const bool is_first = i > 0 && zones[i - 1].depth < zone.depth;
    const bool is_last = i + 1 == zones.size() || zones[i + 1].depth < zone.depth;
    if (zone.depth > 1 && is_first && is_last && zone.count == zones[i - 1].count) continue;
    const std::uint64_t runs = zones.front().count;
    std::array<char, 32> time{};
    std::snprintf(time.data(), time.size(), "%9.1f us  ", zone.total_nanoseconds / 1000 / static_cast<double>(runs));
    const std::string times = zone.count > runs ? " (" + std::to_string(zone.count / runs) + " times)" : "";
    context.notes.push_back(time.data() + std::string(2 * zone.depth, ' ') + zone.name + times);
  }
}

}  // namespace

double time_on_device(Context& context, const Work& work) {
  if (context.steps) note_steps(context, profile_of(context, work).zones);
  const scoria::QueryPool<scoria::Timestamp> stamps(context.device, 2);
  const scoria::CommandList prepare = context.queue.record([&](scoria::Commands& cmd) {
    cmd.reset(stamps);
    if (work.prepare) work.prepare(cmd);
  });
  const scoria::CommandList timed = context.queue.record([&](scoria::Commands& cmd) {
    cmd.timestamp(stamps, 0);
    for (std::size_t i = 0; i < work.batch; ++i) {
      if (i > 0) wait_for_earlier_commands(cmd);
      work.run(cmd, i);
    }
    cmd.timestamp(stamps, 1);
  });
  const auto sample = [&] {
    context.queue.submit(prepare);
    context.queue.submit(timed).wait();
    return stamps.nanoseconds(0, 1) / 1000 / static_cast<double>(work.batch);
  };
  return context.quick ? sample() : median_of(sample, device_patience);
}

}  // namespace bench
