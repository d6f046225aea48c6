#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <scoria/command/commands.hpp>
#include <scoria/profile/zone_recorder.hpp>

namespace scoria {

struct ProfilerOptions {
  /// How many of a zone's latest runs its median is of.
  std::uint32_t median_of = 256;
  /// How many of the latest events the trace keeps, at 32 bytes each.
  std::size_t trace_events = 65536;
};

/// Times zones of recorded commands, and every step and command inside them. It never waits for the device: results
/// appear as work finishes. A cheap shared handle that any thread may use.
class Profiler {
 public:
  /// Ends when it is destroyed, or with its list.
  class [[nodiscard]] Zone {
   public:
    Zone(const Zone&) = delete;
    Zone& operator=(const Zone&) = delete;
    ~Zone() {
      if (recorder_) recorder_->end_zone(span_);
      collector_->add_host_event(place_, began_);
    }

   private:
    friend class Profiler;

    Zone(const Profiler& profiler, std::shared_ptr<detail::ZoneRecorder> recorder, std::uint32_t span,
         std::uint32_t place) noexcept
        : device_(profiler.device_),
          collector_(profiler.collector_),
          recorder_(std::move(recorder)),
          span_(span),
          place_(place),
          began_(collector_->now()) {}

    Device device_;
    std::shared_ptr<detail::Collector> collector_;
    std::shared_ptr<detail::ZoneRecorder> recorder_;
    std::uint32_t span_;
    std::uint32_t place_;
    std::int64_t began_;
  };

  explicit Profiler(const Device& device, const ProfilerOptions& options = {}) : device_(device) {
    if (options.median_of == 0)
      detail::fail(ErrorKind::invalid_argument, "ProfilerOptions::median_of must be at least 1.");
    if (!device.has(Feature::host_query_reset)) {
      detail::fail(ErrorKind::unsupported,
                   "A Profiler needs Feature::host_query_reset. Enable what scoria::requirements lists.");
    }
    collector_ = std::make_shared<detail::Collector>(device.state(), options.median_of, options.trace_events);
  }

  // Copies only, so that no Profiler is ever empty.
  Profiler(const Profiler&) = default;
  Profiler& operator=(Profiler other) noexcept {
    std::swap(device_, other.device_);
    std::swap(collector_, other.collector_);
    return *this;
  }

  /// Times what is recorded into `cmd` while the result lives, on every run of the list. Zones nest. A list takes the
  /// zones of one profiler.
  Zone zone(Commands& cmd, std::string_view name) const {
    std::shared_ptr<detail::ZoneRecorder> recorder = recorder_for(cmd);
    const auto [span, place] = recorder->begin_zone(name);
    return {*this, std::move(recorder), span, place};
  }

  /// A stretch of the calling thread's own time, for the trace.
  Zone zone(std::string_view name) const {
    return {*this, nullptr, 0, collector_->place(detail::ZoneTree::root, name)};
  }

  /// Counts the latest run of a host's command buffer, which must have finished and must not run during this call.
  /// Dropping the Retained does the same, so this is for a buffer that the host submits again.
  void collect(const Retained& finished) const {
    if (const std::shared_ptr<detail::Recording> list = finished.recording()) {
      if (const auto recorder = recorder_of(*list)) recorder->count_latest_run();
    }
    collector_->collect();
  }

  /// Of the runs that have finished.
  [[nodiscard]] ProfileReport report() const { return collector_->report(); }

  /// Writes JSON in the Trace Event Format, which Perfetto opens.
  template <class Traits>
  void write_trace(std::basic_ostream<char, Traits>& out) const {
    const std::string json = collector_->trace();
    if (!out.write(json.data(), static_cast<std::streamsize>(json.size())).flush()) {
      detail::fail(ErrorKind::invalid_argument,
                   "The trace could not be written. Check that the stream is open and has room.");
    }
  }

  /// Forgets the runs that have finished, such as a warm-up.
  void clear() const { collector_->clear(); }

 private:
  [[nodiscard]] std::shared_ptr<detail::ZoneRecorder> recorder_of(const detail::Recording& list) const {
    auto recorder = std::static_pointer_cast<detail::ZoneRecorder>(list.watcher);
    if (recorder && !recorder->reports_to(*collector_)) {
      detail::fail(ErrorKind::invalid_argument, "This list has zones of another Profiler. Use that one.");
    }
    return recorder;
  }

  [[nodiscard]] std::shared_ptr<detail::ZoneRecorder> recorder_for(Commands& cmd) const {
    if (cmd.device() != device_)
      detail::fail(ErrorKind::invalid_argument, "The Profiler belongs to another Device than this list.");
    detail::Recording& list = cmd.recording();
    if (auto known = recorder_of(list)) return known;
    collector_->collect();
    auto recorder = std::make_shared<detail::ZoneRecorder>(collector_, device_.state(), list);
    cmd.observe(recorder);
    list.watcher = recorder;
    // As a written resource, the stamps keep replays on different queues apart.
    list.uses.push_back({recorder->stamps().get(), true});
    return recorder;
  }

  Device device_;
  std::shared_ptr<detail::Collector> collector_;
};

}  // namespace scoria
