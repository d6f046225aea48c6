#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <scoria/detail/core/text.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/profile/zone_tree.hpp>

namespace scoria::detail {

/// Tracks are numbered: the device's queues from 0, the host's command buffers, then the host's threads.
inline constexpr std::uint32_t host_buffer_track = queue_limit;

[[nodiscard]] inline std::uint32_t thread_track() noexcept {
  static std::atomic<std::uint32_t> last = host_buffer_track;
  thread_local const std::uint32_t track = ++last;
  return track;
}

/// Times are nanoseconds since the profiler was made.
struct TraceEvent {
  std::uint32_t place = 0;
  std::uint32_t track = 0;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::uint64_t bytes = 0;
};

/// The latest events.
class Trace {
 public:
  explicit Trace(std::size_t capacity) noexcept : capacity_(capacity) {}

  void add(const TraceEvent& event) {
    if (capacity_ == 0) return;
    if (events_.size() < capacity_) events_.push_back({});
    events_[added_++ % capacity_] = event;
  }

  void clear() noexcept {
    events_.clear();
    added_ = 0;
  }

  /// In the Trace Event Format, with the host and the device as two processes.
  [[nodiscard]] std::string json(const DeviceState& device, const ZoneTree& names) const {
    std::string text = "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n";
    text += naming("process_name", concat("\"pid\": ", host_process), "host") + ",\n";
    text += naming("process_name", concat("\"pid\": ", device_process), device.info().name);
    Vector<std::uint32_t> named;
    for (std::size_t i = added_ - events_.size(); i < added_; ++i) {
      const TraceEvent& event = events_[i % capacity_];
      if (std::find(named.begin(), named.end(), event.track) == named.end()) {
        named.push_back(event.track);
        text += ",\n" + naming("thread_name", track_ids(event.track), track_name(device, event.track));
      }
      text +=
          concat(",\n{\"ph\": \"X\", ", track_ids(event.track), ", \"ts\": ", microseconds(on_grid(event.begin)),
                 ", \"dur\": ", microseconds(on_grid(event.end) - on_grid(event.begin)),
                 ", \"name\": ", json_string(names.name(event.place)), ", \"args\": {\"bytes\": ", event.bytes, "}}");
    }
    return text + "\n]}\n";
  }

 private:
  static constexpr std::uint32_t host_process = 1;
  static constexpr std::uint32_t device_process = 2;

  /// Viewers add start and duration as doubles, and drop an event that then ends after its parent. Eighths of a
  /// microsecond add up exactly.
  static std::int64_t on_grid(std::int64_t nanoseconds) noexcept { return nanoseconds / 125 * 125; }

  static std::string microseconds(std::int64_t nanoseconds) {
    return fixed(static_cast<double>(nanoseconds) / 1000, 3);
  }

  /// A thread whose number is also a process's would be taken for that process's main thread.
  static std::string track_ids(std::uint32_t track) {
    return concat("\"pid\": ", track > host_buffer_track ? host_process : device_process,
                  ", \"tid\": ", device_process + 1 + track);
  }

  static std::string track_name(const DeviceState& device, std::uint32_t track) {
    if (track > host_buffer_track) return concat("thread ", track - host_buffer_track);
    if (track == host_buffer_track) return "the host's command buffers";
    return concat("queue ", track, device.scheduler.timeline(track).computes ? " (compute)" : " (transfer)");
  }

  static std::string naming(std::string_view what, std::string_view ids, std::string_view name) {
    return concat("{\"ph\": \"M\", ", ids, ", \"name\": \"", what, "\", \"args\": {\"name\": ", json_string(name),
                  "}}");
  }

  Vector<TraceEvent> events_;
  std::size_t capacity_;
  std::size_t added_ = 0;
};

}  // namespace scoria::detail
