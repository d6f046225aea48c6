#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include <scoria/detail/core/functions.hpp>
#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/dead_buffers.hpp>
#include <scoria/detail/device/resource.hpp>
#include <scoria/device/options.hpp>
#include <scoria/device/semaphore_point.hpp>

namespace scoria::detail {

/// What the unfinished submissions of a queue hold, oldest first.
class InFlight {
 public:
  void push(std::uint64_t value, std::shared_ptr<void> held) { entries_.push_back({value, std::move(held)}); }
  void drop_newest() noexcept { entries_.pop_back(); }

  /// Gives up what the oldest holds, if the timeline has reached it.
  [[nodiscard]] bool take_finished(std::uint64_t finished, std::shared_ptr<void>& held) noexcept {
    if (first_ == entries_.size() || entries_[first_].value > finished) return false;
    held = std::move(entries_[first_++].held);
    if (2 * first_ >= entries_.size()) entries_.erase(0, std::exchange(first_, 0));
    return true;
  }

 private:
  struct Entry {
    std::uint64_t value;
    std::shared_ptr<void> held;
  };

  Vector<Entry> entries_;
  std::size_t first_ = 0;
};

/// A VkQueue, the timeline that counts its submissions, and what those hold until they finish.
struct Timeline {
  HostQueue queue;
  bool computes = false;
  Handle<VkSemaphore> semaphore;
  std::atomic<std::uint64_t> submitted = 0;
  std::atomic<std::uint64_t> finished = 0;
  InFlight in_flight;
};

struct Submission {
  VkCommandBuffer commands = VK_NULL_HANDLE;
  std::span<const ResourceUse> uses = {};
  /// Released when the work has finished. It must not keep the device alive.
  std::shared_ptr<void> held = {};
  TimePoints after = {};
  std::span<const SemaphorePoint> waits = {};
  std::span<const SemaphorePoint> to_signal = {};
  VkFence fence = VK_NULL_HANDLE;
  /// Further structures for `VkSubmitInfo::pNext`.
  const void* next = nullptr;
  /// Runs before `commands`.
  VkCommandBuffer prologue = VK_NULL_HANDLE;
};

/// Submits to a device's queues, orders work across them, and releases what finished work held.
class Scheduler {
 public:
  static constexpr std::chrono::nanoseconds no_timeout = (std::chrono::nanoseconds::max)();
  /// A host that runs further ahead of a queue waits, so that what unfinished work holds stays bounded.
  static constexpr std::uint64_t most_in_flight = 1024;

  /// `poll` is how long a wait spins before it sleeps: waking costs more than a small kernel.
  Scheduler(const DeviceFunctions& vk, VkDevice device, std::chrono::nanoseconds poll) noexcept
      : vk_(vk), device_(device), poll_(poll) {}

  void add_queue(HostQueue queue, bool computes, Handle<VkSemaphore> semaphore) {
    Timeline& timeline = timelines_[queue_count_++];
    timeline.queue = std::move(queue);
    timeline.computes = computes;
    timeline.semaphore = std::move(semaphore);
  }

  [[nodiscard]] std::uint32_t queue_count() const noexcept { return queue_count_; }
  [[nodiscard]] const Timeline& timeline(std::uint32_t queue) const noexcept { return timelines_[queue]; }

  /// Calls `use(VkQueue)` with the queue to itself.
  template <class Use>
  VkResult with_queue(std::uint32_t queue, Use use) {
    const std::lock_guard lock(mutex_);
    return with_host_lock(timelines_[queue].queue, use);
  }

  TimePoint submit(std::uint32_t queue, Submission work) {
    collect();
    Timeline& timeline = timelines_[queue];
    if (const std::uint64_t last = timeline.submitted; last >= timeline.finished + most_in_flight) {
      wait({queue, last - most_in_flight / 2});
    }
    if (dead_buffers_.is_full()) pause_for_dead_buffers();
    const std::lock_guard lock(mutex_);
    const TimePoint point{queue, timeline.submitted + 1};
    for (const ResourceUse& use : work.uses) use.resource->add_waits(use.writes, work.after);
    timeline.in_flight.push(point.value, work.held);
    try {
      check(queue_submit(point, work), "vkQueueSubmit");
    } catch (...) {
      timeline.in_flight.drop_newest();
      throw;
    }
    timeline.submitted = point.value;
    for (const ResourceUse& use : work.uses) use.resource->note_use(use.writes, point);
    return point;
  }

  [[nodiscard]] bool passed(TimePoint point) {
    Timeline& timeline = timelines_[point.queue];
    if (timeline.finished >= point.value) return true;
    const std::uint64_t value = read_counter(timeline);
    note_finished(timeline, value);
    return value >= point.value;
  }

  /// False if the time ran out first.
  bool wait(TimePoint point, std::chrono::nanoseconds timeout = no_timeout) {
    const bool done = reach(point, timeout);
    release_finished();
    return done;
  }

  void wait_all(const TimePoints& points) {
    for (std::uint32_t queue = 0; queue < queue_count(); ++queue) wait({queue, points[queue]});
  }

  /// Waits until the host may read, or write, the resource.
  void wait_for_host(const Resource& resource, bool writes) {
    TimePoints points{};
    {
      const std::lock_guard lock(mutex_);
      resource.add_waits(writes, points);
    }
    wait_all(points);
  }

  /// Whether the host could read the resource without waiting.
  [[nodiscard]] bool is_written(const Resource& resource) {
    std::unique_lock lock(mutex_);
    const TimePoint last_write = resource.last_write;
    lock.unlock();
    return passed(last_write);
  }

  /// Waits for the queue's work, and until what that held has been released, by whichever thread.
  void drain(std::uint32_t queue) {
    reach({queue, timelines_[queue].submitted}, no_timeout);
    const std::lock_guard turn(releasing_);
    release_finished();
  }

  void drain() {
    for (std::uint32_t queue = 0; queue < queue_count(); ++queue) drain(queue);
  }

  /// Releases what finished work held, without waiting.
  void collect() {
    for (std::uint32_t queue = 0; queue < queue_count(); ++queue) {
      static_cast<void>(passed({queue, timelines_[queue].submitted}));
    }
    release_finished();
  }

  /// See DeadBuffers.
  void destroy_when_idle(DeadBuffer dead, VkDeviceSize bytes) {
    {
      const std::lock_guard lock(mutex_);
      dead_buffers_.add(std::move(dead), bytes);
    }
    destroy_dead_if_idle();
  }

  [[nodiscard]] bool shutting_down() const noexcept { return shutting_down_; }

  /// For the device's end: waits as far as a failing device allows, then releases everything.
  void shut_down() noexcept {
    shutting_down_ = true;
    for (std::uint32_t queue = 0; queue < queue_count(); ++queue) {
      Timeline& timeline = timelines_[queue];
      if (timeline.submitted == 0) continue;
      if (timeline.finished < timeline.submitted) sleep_until({queue, timeline.submitted}, no_timeout);
      // The signal is not enough: Mesa's submission thread still touches the semaphores it waited on after that.
      with_host_lock(timeline.queue, vk_.vkQueueWaitIdle);
    }
    for (Timeline& timeline : timelines_) {
      for (std::shared_ptr<void> held; timeline.in_flight.take_finished(UINT64_MAX, held);) held = nullptr;
    }
    destroy_dead_if_idle();
  }

 private:
  /// Polls, then sleeps. It releases nothing.
  bool reach(TimePoint point, std::chrono::nanoseconds timeout) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    bool done = passed(point);
    while (!done && Clock::now() - start < (std::min)(poll_, timeout)) done = passed(point);
    if (!done && timeout > poll_ && check(sleep_until(point, timeout - poll_), "vkWaitSemaphores") == VK_SUCCESS) {
      // A wait may succeed because the device was lost.
      Timeline& timeline = timelines_[point.queue];
      note_finished(timeline, (std::max)(read_counter(timeline), point.value));
      done = true;
    }
    return done;
  }

  template <class Use>
  static VkResult with_host_lock(const HostQueue& queue, Use use) {
    if (queue.lock) queue.lock();
    const VkResult result = use(queue.queue);
    if (queue.unlock) queue.unlock();
    return result;
  }

  /// Some drivers report a lost device only by the greatest value.
  [[nodiscard]] std::uint64_t read_counter(const Timeline& timeline) const {
    std::uint64_t value = 0;
    const VkResult result = vk_.vkGetSemaphoreCounterValue(device_, timeline.semaphore.get(), &value);
    check(value == UINT64_MAX ? VK_ERROR_DEVICE_LOST : result, "vkGetSemaphoreCounterValue");
    return value;
  }

  static void note_finished(Timeline& timeline, std::uint64_t value) noexcept {
    std::uint64_t known = timeline.finished;
    while (known < value && !timeline.finished.compare_exchange_weak(known, value)) {
    }
  }

  VkResult sleep_until(TimePoint point, std::chrono::nanoseconds timeout) noexcept {
    VkSemaphore semaphore = timelines_[point.queue].semaphore.get();
    VkSemaphoreWaitInfo info{};
    info.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO;
    info.semaphoreCount = 1;
    info.pSemaphores = &semaphore;
    info.pValues = &point.value;
    const bool endless = timeout >= no_timeout - poll_;
    return vk_.vkWaitSemaphores(device_, &info, endless ? UINT64_MAX : static_cast<std::uint64_t>(timeout.count()));
  }

  /// Leaves it to a thread that is at it already: releasing a download copies it, which can take long.
  void release_finished() {
    const std::unique_lock turn(releasing_, std::try_to_lock);
    if (!turn) return;
    for (std::uint32_t queue = 0; queue < queue_count_; ++queue) {
      Timeline& timeline = timelines_[queue];
      for (;;) {
        std::shared_ptr<void> released;  // Dies after the lock: destructors may come back here.
        const std::lock_guard lock(mutex_);
        if (!timeline.in_flight.take_finished(timeline.finished, released)) break;
      }
    }
    destroy_dead_if_idle();
  }

  /// Not for ever, since work may be waiting for a semaphore that this thread signals later.
  void pause_for_dead_buffers() {
    for (std::uint32_t queue = 0; queue < queue_count(); ++queue) {
      if (wait({queue, timelines_[queue].submitted}, std::chrono::seconds(1))) continue;
      const std::lock_guard lock(mutex_);
      return dead_buffers_.put_off();
    }
  }

  void destroy_dead_if_idle() {
    if (dead_buffers_.empty()) return;
    const std::unique_lock turn(releasing_, std::try_to_lock);
    if (!turn) return;
    Vector<DeadBuffer> memory;
    const std::lock_guard lock(mutex_);
    for (const Timeline& timeline : timelines_) {
      if (timeline.finished < timeline.submitted && !shutting_down_) return;
    }
    memory = dead_buffers_.destroy();
  }

  struct SemaphoreList {
    Vector<VkSemaphore> semaphores;
    Vector<std::uint64_t> values;

    void assign(std::span<const SemaphorePoint> points) {
      semaphores.clear();
      values.clear();
      for (const SemaphorePoint& point : points) {
        if (point.semaphore != VK_NULL_HANDLE) add(point);
      }
    }
    void add(SemaphorePoint point) {
      semaphores.push_back(point.semaphore);
      values.push_back(point.value);
    }
    [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(values.size()); }
  };

  VkResult queue_submit(TimePoint point, const Submission& work) {
    // On its own queue a list is ordered by its opening barrier.
    waits_.assign(work.waits);
    for (std::uint32_t other = 0; other < queue_count(); ++other) {
      if (other != point.queue && work.after[other] != 0) {
        waits_.add({timelines_[other].semaphore.get(), work.after[other]});
      }
    }
    while (wait_stages_.size() < waits_.size()) wait_stages_.push_back(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    signals_.assign(work.to_signal);
    signals_.add({timelines_[point.queue].semaphore.get(), point.value});

    VkTimelineSemaphoreSubmitInfo values{};
    values.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO;
    values.pNext = work.next;
    values.waitSemaphoreValueCount = waits_.size();
    values.pWaitSemaphoreValues = waits_.values.data();
    values.signalSemaphoreValueCount = signals_.size();
    values.pSignalSemaphoreValues = signals_.values.data();
    VkSubmitInfo info{};
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    info.pNext = &values;
    info.waitSemaphoreCount = waits_.size();
    info.pWaitSemaphores = waits_.semaphores.data();
    info.pWaitDstStageMask = wait_stages_.data();
    const VkCommandBuffer buffers[]{work.prologue, work.commands};
    const std::uint32_t first = work.prologue != VK_NULL_HANDLE ? 0 : 1;
    info.commandBufferCount = (work.commands != VK_NULL_HANDLE ? 2 : 1) - first;
    info.pCommandBuffers = buffers + first;
    info.signalSemaphoreCount = signals_.size();
    info.pSignalSemaphores = signals_.semaphores.data();
    return with_host_lock(timelines_[point.queue].queue,
                          [&](VkQueue queue) { return vk_.vkQueueSubmit(queue, 1, &info, work.fence); });
  }

  const DeviceFunctions& vk_;
  VkDevice device_;
  std::chrono::nanoseconds poll_;
  bool shutting_down_ = false;
  Timeline timelines_[queue_limit];
  std::uint32_t queue_count_ = 0;
  /// One lock for all queues, so that the order of submissions agrees with their dependencies.
  std::mutex mutex_;
  std::recursive_mutex releasing_;
  DeadBuffers dead_buffers_;
  SemaphoreList waits_;
  SemaphoreList signals_;
  Vector<VkPipelineStageFlags> wait_stages_;
};

}  // namespace scoria::detail
