#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

#include <scoria/command/commands.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/profile/report.hpp>

namespace scoria {

namespace detail {
class Collector;
class ZoneRecorder;
}  // namespace detail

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
    ~Zone();

   private:
    friend class Profiler;

    Zone(const Profiler& profiler, std::shared_ptr<detail::ZoneRecorder> recorder, std::uint32_t span,
         std::uint32_t place) noexcept;

    Device device_;
    std::shared_ptr<detail::Collector> collector_;
    std::shared_ptr<detail::ZoneRecorder> recorder_;
    std::uint32_t span_;
    std::uint32_t place_;
    std::int64_t began_;
  };

  explicit Profiler(const Device& device, const ProfilerOptions& options = {});

  // Copies only, so that no Profiler is ever empty.
  Profiler(const Profiler&) = default;
  Profiler& operator=(Profiler other) noexcept;

  /// Times what is recorded into `cmd` while the result lives, on every run of the list. Zones nest. A list takes the
  /// zones of one profiler.
  Zone zone(Commands& cmd, std::string_view name) const;

  /// A stretch of the calling thread's own time, for the trace.
  Zone zone(std::string_view name) const;

  /// Counts the latest run of a host's command buffer, which must have finished and must not run during this call.
  /// Dropping the Retained does the same, so this is for a buffer that the host submits again.
  void collect(const Retained& finished) const;

  /// Of the runs that have finished.
  [[nodiscard]] ProfileReport report() const;

  /// Writes JSON in the Trace Event Format, which Perfetto opens.
  template <class Traits>
  void write_trace(std::basic_ostream<char, Traits>& out) const {
    const std::string json = trace();
    if (!out.write(json.data(), static_cast<std::streamsize>(json.size())).flush()) {
      detail::fail(ErrorKind::invalid_argument,
                   "The trace could not be written. Check that the stream is open and has room.");
    }
  }

  /// Forgets the runs that have finished, such as a warm-up.
  void clear() const;

 private:
  [[nodiscard]] std::string trace() const;

  [[nodiscard]] std::shared_ptr<detail::ZoneRecorder> recorder_of(const detail::Recording& list) const;

  [[nodiscard]] std::shared_ptr<detail::ZoneRecorder> recorder_for(Commands& cmd) const;

  Device device_;
  std::shared_ptr<detail::Collector> collector_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/profile/profiler.ipp>
#endif
