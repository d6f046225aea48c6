#pragma once

#include <concepts>
#include <memory>
#include <utility>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/command/event.hpp>
#include <scoria/command/transfers.hpp>

namespace scoria {

enum class QueueKind { compute, transfer };

struct QueueOptions {
  /// A device without a transfer-only queue gives a compute queue instead.
  QueueKind kind = QueueKind::compute;
  /// Which of that kind, counting round if the device has fewer.
  std::uint32_t index = 0;
};

/// Orders a submission against what Scoria cannot see. Work on its own buffers and images needs none of this.
struct SubmitOptions {
  /// Earlier submissions of this Device, on any queue.
  std::vector<Event> after = {};
  /// The host's semaphores, binary or timeline, that must be signalled first.
  std::vector<SemaphorePoint> wait_for = {};
  /// The host's semaphores and fence to signal at the end.
  std::vector<SemaphorePoint> signal = {};
  VkFence fence = VK_NULL_HANDLE;
};

/// Commands recorded once, to be submitted any number of times. Each run follows the one before.
class CommandList {
 private:
  friend class Queue;
  struct Held {
    Device device;
    std::shared_ptr<detail::Recording> recording;
  };

  explicit CommandList(Held held) : held_(std::make_shared<const Held>(std::move(held))) {}

  std::shared_ptr<const Held> held_;
};

/// Runs lists of commands in order. A cheap shared handle that any thread may use.
class Queue : public detail::Transfers<Queue> {
 public:
  explicit Queue(const Device& device, const QueueOptions& options = {})
      : device_(device), index_(choose(device.state().scheduler, options)) {}

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] VkQueue handle() const noexcept { return timeline().queue.queue; }
  [[nodiscard]] std::uint32_t family() const noexcept { return timeline().queue.family; }

  /// Has `record` fill a list, and submits it. If `record` throws, nothing is submitted.
  template <std::invocable<Commands&> Record>
  Event submit(Record&& record, const SubmitOptions& options = {}) const {
    return run(fill_list(record, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT), options);
  }

  template <std::invocable<Commands&> Record>
  [[nodiscard]] CommandList record(Record&& record) const {
    return CommandList({device_, fill_list(record, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)});
  }

  Event submit(const CommandList& list, const SubmitOptions& options = {}) const {
    if (!list.held_ || list.held_->device != device_ || list.held_->recording->buffer.family != family()) {
      detail::fail(ErrorKind::invalid_argument, "submit: the list was recorded for another device or queue family, ",
                   "or moved from. Record it with this queue.");
    }
    return run(list.held_->recording, options);
  }

  /// Waits for all that has been submitted to this queue.
  void wait() const { device_.state().scheduler.wait({index_, timeline().submitted}); }

 private:
  static std::uint32_t choose(const detail::Scheduler& scheduler, const QueueOptions& options) {
    std::vector<std::uint32_t> compute;
    std::vector<std::uint32_t> transfer;
    for (std::uint32_t i = 0; i < scheduler.queue_count(); ++i) {
      (scheduler.timeline(i).computes ? compute : transfer).push_back(i);
    }
    if (options.kind == QueueKind::compute) return compute[options.index % compute.size()];
    if (transfer.empty()) transfer.assign(compute.rbegin(), compute.rend());
    return transfer[options.index % transfer.size()];
  }

  [[nodiscard]] const detail::Timeline& timeline() const noexcept { return device_.state().scheduler.timeline(index_); }

  [[nodiscard]] Commands begin(VkCommandBufferUsageFlags usage) const {
    return {device_,
            detail::begin_recording(device_.state(), family(), usage),
            {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT}};
  }

  template <class Record>
  [[nodiscard]] std::shared_ptr<detail::Recording> fill_list(Record& record, VkCommandBufferUsageFlags usage) const {
    Commands cmd = begin(usage);
    record(cmd);
    VkCommandBuffer buffer = cmd.handle();
    std::shared_ptr<detail::Recording> recording = cmd.close();
    detail::check(device_.functions().vkEndCommandBuffer(buffer), "vkEndCommandBuffer");
    return recording;
  }

  Event run(const std::shared_ptr<detail::Recording>& recording, const SubmitOptions& options = {}) const {
    detail::Submission work{.commands = recording->buffer.handle,
                            .uses = recording->uses,
                            .held = recording,
                            .waits = options.wait_for,
                            .signals = options.signal,
                            .fence = options.fence};
    for (const Event& event : options.after) event.add_to(work.after, device_);
    detail::initialize_images(device_.state(), index_, *recording);
    if (recording->watcher) return {device_, recording->watcher->submit(index_, std::move(work))};
    return {device_, device_.state().scheduler.submit(index_, std::move(work))};
  }

  Device device_;
  std::uint32_t index_;
};

}  // namespace scoria
