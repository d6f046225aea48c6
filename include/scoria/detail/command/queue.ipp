#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <scoria/command/queue.hpp>
#include <scoria/detail/command/image_layouts.hpp>
#include <scoria/detail/command/recording.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE CommandList::CommandList(const Device& device, std::shared_ptr<detail::Recording> recording)
    : held_(detail::new_shared<const Held>(Held{device, std::move(recording)})) {}

SCORIA_DETAIL_INLINE Queue::Queue(const Device& device, const QueueOptions& options)
    : device_(device), index_(choose(device, options)) {}

SCORIA_DETAIL_INLINE VkQueue Queue::handle() const noexcept { return timeline().queue.queue; }

SCORIA_DETAIL_INLINE std::uint32_t Queue::family() const noexcept { return timeline().queue.family; }

SCORIA_DETAIL_INLINE Event Queue::submit(const CommandList& list, const SubmitOptions& options) const {
  if (!list.held_ || list.held_->device != device_ || list.held_->recording->buffer.family != family()) {
    detail::fail(ErrorKind::invalid_argument, "submit: the list was recorded for another device or queue family, ",
                 "or moved from. Record it with this queue.");
  }
  return run(list.held_->recording, options);
}

SCORIA_DETAIL_INLINE void Queue::wait() const { device_.state().scheduler.drain(index_); }

SCORIA_DETAIL_INLINE std::uint32_t Queue::choose(const Device& device, const QueueOptions& options) {
  const detail::Scheduler& scheduler = device.state().scheduler;
  detail::Vector<std::uint32_t> compute;
  detail::Vector<std::uint32_t> transfer;
  for (std::uint32_t i = 0; i < scheduler.queue_count(); ++i) {
    (scheduler.timeline(i).computes ? compute : transfer).push_back(i);
  }
  if (options.kind == QueueKind::compute) return compute[options.index % compute.size()];
  if (transfer.empty()) return compute[compute.size() - 1 - options.index % compute.size()];
  return transfer[options.index % transfer.size()];
}

SCORIA_DETAIL_INLINE const detail::Timeline& Queue::timeline() const noexcept {
  return device_.state().scheduler.timeline(index_);
}

SCORIA_DETAIL_INLINE Commands Queue::begin(VkCommandBufferUsageFlags usage) const {
  return {device_,
          detail::begin_recording(device_.state(), family(), usage),
          {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT}};
}

SCORIA_DETAIL_INLINE std::shared_ptr<detail::Recording> Queue::fill_list(detail::FunctionRef<Commands&> record,
                                                                         VkCommandBufferUsageFlags usage) const {
  Commands cmd = begin(usage);
  record(cmd);
  VkCommandBuffer buffer = cmd.handle();
  std::shared_ptr<detail::Recording> recording = cmd.close();
  detail::check(device_.functions().vkEndCommandBuffer(buffer), "vkEndCommandBuffer");
  return recording;
}

SCORIA_DETAIL_INLINE Event Queue::run(const std::shared_ptr<detail::Recording>& recording,
                                      const SubmitOptions& options) const {
  detail::Submission work{.commands = recording->buffer.handle,
                          .uses = recording->uses,
                          .held = recording,
                          .waits = options.wait_for,
                          .to_signal = options.signal,
                          .fence = options.fence};
  for (const Event& event : options.after) event.add_to(work.after, device_);
  detail::initialize_images(device_.state(), index_, *recording);
  if (recording->watcher) return {device_, recording->watcher->submit(index_, std::move(work))};
  return {device_, device_.state().scheduler.submit(index_, std::move(work))};
}

}  // namespace scoria
