#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/profile/zone_recorder.hpp>
#include <scoria/profile/profiler.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Profiler::Zone::~Zone() {
  if (recorder_) recorder_->end_zone(span_);
  collector_->add_host_event(place_, began_);
}

SCORIA_DETAIL_INLINE Profiler::Zone::Zone(const Profiler& profiler, std::shared_ptr<detail::ZoneRecorder> recorder,
                                          std::uint32_t span, std::uint32_t place) noexcept
    : device_(profiler.device_),
      collector_(profiler.collector_),
      recorder_(std::move(recorder)),
      span_(span),
      place_(place),
      began_(collector_->now()) {}

SCORIA_DETAIL_INLINE Profiler::Profiler(const Device& device, const ProfilerOptions& options) : device_(device) {
  if (options.median_of == 0)
    detail::fail(ErrorKind::invalid_argument, "ProfilerOptions::median_of must be at least 1.");
  if (!device.has(Feature::host_query_reset)) {
    detail::fail(ErrorKind::unsupported,
                 "A Profiler needs Feature::host_query_reset. Enable what scoria::requirements lists.");
  }
  collector_ = detail::new_shared<detail::Collector>(device.state(), options.median_of, options.trace_events);
}

SCORIA_DETAIL_INLINE Profiler& Profiler::operator=(Profiler other) noexcept {
  std::swap(device_, other.device_);
  std::swap(collector_, other.collector_);
  return *this;
}

SCORIA_DETAIL_INLINE Profiler::Zone Profiler::zone(Commands& cmd, std::string_view name) const {
  std::shared_ptr<detail::ZoneRecorder> recorder = recorder_for(cmd);
  const auto [span, place] = recorder->begin_zone(name);
  return {*this, std::move(recorder), span, place};
}

SCORIA_DETAIL_INLINE Profiler::Zone Profiler::zone(std::string_view name) const {
  return {*this, nullptr, 0, collector_->place(detail::ZoneTree::root, name)};
}

SCORIA_DETAIL_INLINE void Profiler::collect(const Retained& finished) const {
  if (const std::shared_ptr<detail::Recording> list = finished.recording()) {
    if (const auto recorder = recorder_of(*list)) recorder->count_latest_run();
  }
  collector_->collect();
}

SCORIA_DETAIL_INLINE ProfileReport Profiler::report() const { return collector_->report(); }

SCORIA_DETAIL_INLINE void Profiler::clear() const { collector_->clear(); }

SCORIA_DETAIL_INLINE std::string Profiler::trace() const { return collector_->trace(); }

SCORIA_DETAIL_INLINE std::shared_ptr<detail::ZoneRecorder> Profiler::recorder_of(const detail::Recording& list) const {
  auto recorder = std::static_pointer_cast<detail::ZoneRecorder>(list.watcher);
  if (recorder && !recorder->reports_to(*collector_)) {
    detail::fail(ErrorKind::invalid_argument, "This list has zones of another Profiler. Use that one.");
  }
  return recorder;
}

SCORIA_DETAIL_INLINE std::shared_ptr<detail::ZoneRecorder> Profiler::recorder_for(Commands& cmd) const {
  if (cmd.device() != device_)
    detail::fail(ErrorKind::invalid_argument, "The Profiler belongs to another Device than this list.");
  detail::Recording& list = cmd.recording();
  if (auto known = recorder_of(list)) return known;
  collector_->collect();
  auto recorder = detail::new_shared<detail::ZoneRecorder>(collector_, device_.state(), list);
  cmd.observe(recorder);
  list.watcher = recorder;
  // As a written resource, the stamps keep replays on different queues apart.
  list.uses.push_back({recorder->stamps().get(), true});
  return recorder;
}

}  // namespace scoria
