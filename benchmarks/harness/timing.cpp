#include "harness/timing.hpp"

namespace bench {
namespace {

void wait_for_earlier_commands(const scoria::Commands& cmd) {
  constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  cmd.device().functions().vkCmdPipelineBarrier(cmd.handle(), stages, stages, 0, 0, nullptr, 0, nullptr, 0, nullptr);
}

}  // namespace

double time_on_device(Context& context, const Work& work) {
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
  return median_of([&] {
    context.queue.submit(prepare);
    context.queue.submit(timed).wait();
    return stamps.nanoseconds(0, 1) / 1000 / static_cast<double>(work.batch);
  });
}

}  // namespace bench
