#pragma once

#include <concepts>
#include <cstring>
#include <deque>
#include <iterator>
#include <memory>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/command/event.hpp>
#include <scoria/command/staging.hpp>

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

/// Elements side by side in the host's memory.
template <class R>
concept HostRange =
    std::ranges::contiguous_range<R> && std::ranges::sized_range<R> && Element<std::ranges::range_value_t<R>>;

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
class Queue {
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

  /// `from` has been read when this returns; later work sees the copy.
  template <HostRange From, WritableRange To>
  requires std::same_as<std::ranges::range_value_t<From>, ValueOf<To>>
  void upload(const From& from, const To& to) const {
    check_lengths("upload", std::ranges::size(from), to.size());
    upload_bytes(reinterpret_cast<const std::byte*>(std::ranges::data(from)), to.bytes());
  }

  template <HostRange From>
  [[nodiscard]] auto upload(const From& from, const BufferOptions& options = {}) const {
    Buffer<std::ranges::range_value_t<From>> buffer(device_, std::ranges::size(from), options);
    upload(from, buffer);
    return buffer;
  }

  /// Waits for the work that writes `from`; `to` is filled when this returns.
  template <DeviceRange From, HostRange To>
  requires std::same_as < std::iter_reference_t<std::ranges::iterator_t<To>>, ValueOf<From>
  & > void download(const From& from, To&& to) const {
    check_lengths("download", from.size(), std::ranges::size(to));
    download_bytes(from.bytes(), reinterpret_cast<std::byte*>(std::ranges::data(to)));
  }

  template <DeviceRange From>
  [[nodiscard]] std::vector<ValueOf<From>> download(const From& from) const {
    std::vector<ValueOf<From>> values(from.size());
    download(from, values);
    return values;
  }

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

  static void check_lengths(std::string_view what, std::size_t from, std::size_t to) {
    if (from != to) {
      detail::fail(ErrorKind::invalid_argument, what, ": the source has ", from, " elements and the target ", to,
                   ". Take a subspan of the longer.");
    }
  }

  [[nodiscard]] const detail::Timeline& timeline() const noexcept { return device_.state().scheduler.timeline(index_); }

  [[nodiscard]] Commands begin(VkCommandBufferUsageFlags usage) const {
    detail::DeviceState& state = device_.state();
    auto& stock = state.slot<detail::CommandBufferStock>();
    auto recording = std::make_shared<detail::Recording>();
    recording->buffer = stock.take(family());
    recording->stock = &stock;
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, nullptr};
    detail::check(state.vk.vkBeginCommandBuffer(recording->buffer.handle, &info), "vkBeginCommandBuffer");
    return {device_, std::move(recording), {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT}};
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
    return {device_, device_.state().scheduler.submit(index_, std::move(work))};
  }

  void upload_bytes(const std::byte* from, const ByteRange& to) const {
    using Staging = detail::Staging<Memory::upload>;
    auto& staging = device_.state().slot<Staging>();
    const std::lock_guard lock(staging.mutex);
    for (VkDeviceSize at = 0; at < to.size; at += Staging::chunk_bytes) {
      const VkDeviceSize bytes = (std::min)(Staging::chunk_bytes, to.size - at);
      const detail::BufferOwner chunk{device_, staging.next_chunk()};
      std::memcpy(chunk.record->mapped(), from + at, static_cast<std::size_t>(bytes));
      chunk.record->flush(0, bytes);
      submit([&](Commands& cmd) { cmd.copy_bytes({&chunk, 0, bytes}, {to.owner, to.offset + at, bytes}); });
    }
  }

  /// The device fills the next chunks while the host empties the oldest.
  void download_bytes(const ByteRange& from, std::byte* to) const {
    using Staging = detail::Staging<Memory::readback>;
    auto& staging = device_.state().slot<Staging>();
    const std::lock_guard lock(staging.mutex);
    const auto length_at = [&](VkDeviceSize at) { return (std::min)(Staging::chunk_bytes, from.size - at); };
    std::deque<detail::BufferOwner> filling;
    for (VkDeviceSize asked = 0, done = 0; done < from.size;) {
      for (; asked < from.size && filling.size() < Staging::chunk_count; asked += length_at(asked)) {
        filling.push_back({device_, staging.next_chunk()});
        submit([&](Commands& cmd) {
          cmd.copy_bytes({from.owner, from.offset + asked, length_at(asked)}, {&filling.back(), 0, length_at(asked)});
        });
      }
      const detail::BufferRecord& chunk = *filling.front().record;
      device_.state().scheduler.wait_for_host(chunk, false);
      chunk.invalidate(0, length_at(done));
      std::memcpy(to + done, chunk.mapped(), static_cast<std::size_t>(length_at(done)));
      done += length_at(done);
      filling.pop_front();
    }
  }

  Device device_;
  std::uint32_t index_;
};

}  // namespace scoria
