#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/profile/clock.hpp>
#include <scoria/detail/profile/list_stamps.hpp>
#include <scoria/detail/profile/trace.hpp>

namespace scoria::detail {

/// One run of a list whose stamps have not been read yet.
struct PendingRun {
  std::shared_ptr<ListStamps> stamps;
  /// Where the stamps are moved to, if the list runs again before they are read.
  std::shared_ptr<BufferRecord> copy;
  TimePoint readable;
  std::uint32_t track = 0;
  std::uint64_t submission = 0;  ///< Its place in its queue's order.
  std::int64_t submitted = 0;
};

/// Turns finished runs into statistics and trace events. Lists hold it, so it does not keep the device alive.
class Collector {
 public:
  Collector(DeviceState& device, std::uint32_t median_of, std::size_t trace_events)
      : device_(device), clock_(device), tree_(median_of), trace_(trace_events) {}

  [[nodiscard]] std::int64_t now() const noexcept { return clock_.now(); }

  [[nodiscard]] std::uint32_t place(std::uint32_t parent, std::string_view name) {
    const std::lock_guard lock(mutex_);
    return tree_.place(parent, name);
  }

  /// From `begin` until now, on the calling thread.
  void add_host_event(std::uint32_t place, std::int64_t begin) noexcept {
    try {
      const std::lock_guard lock(mutex_);
      trace_.add({place, thread_track(), begin, now(), 0});
    } catch (...) {  // Zones end in destructors; with no memory left, the trace goes without.
    }
  }

  void add(PendingRun run) noexcept {
    if (!run.stamps) return;
    try {
      const std::lock_guard lock(mutex_);
      pending_.push_back(std::move(run));
    } catch (...) {  // The work has been submitted, so this is no time to report a failure.
    }
  }

  /// Takes in the runs that have finished. It never waits for the device.
  void collect() {
    const std::lock_guard lock(mutex_);
    std::array<bool, queue_limit> busy{};
    for (PendingRun& run : pending_) {
      if (!run.stamps) continue;
      if (run.track != host_buffer_track) {
        bool& waiting = busy[run.readable.queue];
        waiting = waiting || !device_.scheduler.passed(run.readable);
        if (waiting) continue;
      }
      count(run, read(run));
      run = {};
    }
    pending_.erase_if([](const PendingRun& run) { return !run.stamps; });
  }

  /// Takes out the run whose results are still in the list's queries. It has no stamps if there is none.
  [[nodiscard]] PendingRun take_unread(const ListStamps& stamps) noexcept {
    const std::lock_guard lock(mutex_);
    for (PendingRun& run : pending_) {
      if (run.stamps.get() == &stamps && !run.copy) return std::exchange(run, {});
    }
    return {};
  }

  [[nodiscard]] ProfileReport report() {
    collect();
    const std::lock_guard lock(mutex_);
    return tree_.report();
  }

  [[nodiscard]] std::string trace() {
    collect();
    const std::lock_guard lock(mutex_);
    return trace_.json(device_, tree_);
  }

  void clear() {
    collect();
    const std::lock_guard lock(mutex_);
    tree_.forget_runs();
    trace_.clear();
  }

 private:
  /// The last run on a queue.
  struct TrackEnd {
    std::uint64_t submission = 0;
    std::int64_t time = 0;
  };

  static std::vector<std::uint64_t> read(const PendingRun& run) {
    if (!run.copy) return run.stamps->read();
    std::vector<std::uint64_t> ticks(run.stamps->count());
    run.copy->invalidate(0, ticks.size() * sizeof(std::uint64_t));
    std::memcpy(ticks.data(), run.copy->mapped(), ticks.size() * sizeof(std::uint64_t));
    return ticks;
  }

  /// A stamp of 0 is one that the driver could not take.
  void count(const PendingRun& run, const std::vector<std::uint64_t>& ticks) {
    const auto first = std::find_if(ticks.begin(), ticks.end(), [](std::uint64_t stamp) { return stamp != 0; });
    if (first == ticks.end() || (run.track == host_buffer_track && run.stamps->counted == *first)) return;
    std::int64_t start = clock_.time_of(*first, run.submitted);
    TrackEnd& track = track_ends_[run.track];
    // A new tie between the clocks must not push a run into the one before it.
    if (run.submission > track.submission) start = (std::max)(start, track.time);
    const auto time_at = [&](std::uint32_t stamp) {
      return start + static_cast<std::int64_t>(clock_.ticks().nanoseconds(*first, ticks[stamp]));
    };
    run.stamps->counted = *first;
    for (const StampedSpan& span : run.stamps->spans) {
      if (ticks[span.begin] == 0 || ticks[span.end] == 0) continue;
      const TraceEvent event{span.place, run.track, time_at(span.begin), time_at(span.end), span.bytes};
      tree_.add_run(span.place, static_cast<std::uint64_t>(event.end - event.begin), span.bytes, span.touches_all);
      trace_.add(event);
      track = {(std::max)(track.submission, run.submission), (std::max)(track.time, event.end)};
    }
  }

  DeviceState& device_;
  std::mutex mutex_;
  CommonClock clock_;
  ZoneTree tree_;
  Trace trace_;
  Vector<PendingRun> pending_;
  std::array<TrackEnd, host_buffer_track + 1> track_ends_{};
};

}  // namespace scoria::detail
