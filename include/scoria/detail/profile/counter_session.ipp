#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/command/recording.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/profile/written_memory.hpp>
#include <scoria/profile/counter_session.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE const CounterValue& CounterResults::operator[](std::string_view name) const {
  for (const CounterValue& value : values) {
    if (value.name == name) return value;
  }
  detail::fail(ErrorKind::invalid_argument, "The counter \"", name, "\" was not measured. Add it to CounterOptions.");
}

SCORIA_DETAIL_INLINE ProfilingLock::ProfilingLock(const Device& device, Timeout timeout) : device_(device) {
  detail::require_feature(device.state(), Feature::performance_counters, "The profiling lock");
  const VkAcquireProfilingLockInfoKHR info{VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR, nullptr, 0,
                                           static_cast<std::uint64_t>(std::max<std::int64_t>(timeout.count(), 0))};
  const VkResult result = device.functions().vkAcquireProfilingLockKHR(device.handle(), &info);
  if (detail::check(result, "vkAcquireProfilingLockKHR") == VK_TIMEOUT) {
    throw Error(ErrorKind::vulkan, "The profiling lock was not free in time. Close the other profiler, or wait longer.",
                result);
  }
}

SCORIA_DETAIL_INLINE ProfilingLock::~ProfilingLock() {
  device_.functions().vkReleaseProfilingLockKHR(device_.handle());
}

SCORIA_DETAIL_INLINE CounterSession::CounterSession(const Device& device, CounterOptions options)
    : queue_(device), options_(std::move(options)), pool_(device, 1, {.names = raw_names(options_)}) {}

SCORIA_DETAIL_INLINE std::uint32_t CounterSession::passes() const noexcept { return pool_.reader().passes(); }

SCORIA_DETAIL_INLINE CounterResults CounterSession::measure_passes(detail::FunctionRef<Commands&> record) const {
  if (pool_.size() == 0) detail::fail(ErrorKind::invalid_argument, "measure: the CounterSession was moved from.");
  const ProfilingLock lock(queue_.device(), options_.lock_timeout);
  const auto written = detail::new_shared<detail::WrittenMemory>();
  const std::shared_ptr<detail::Recording> work = record_in_query([&](Commands& cmd) {
    if (passes() > 1) cmd.observe(written);
    record(cmd);
  });
  // Vulkan forbids the reset in the list that has the query.
  const CommandList prepare = queue_.record([&](Commands& cmd) {
    cmd.reset(pool_);
    written->save(cmd);
  });
  const CommandList restore = queue_.record([&](Commands& cmd) { written->restore(cmd); });
  for (std::uint32_t pass = 0; pass < passes(); ++pass) {
    queue_.submit(pass == 0 ? prepare : restore);
    run_pass(work, pass);
  }
  return read_results();
}

SCORIA_DETAIL_INLINE std::vector<std::string> CounterSession::raw_names(const CounterOptions& options) {
  std::vector<std::string> names;
  for (const std::string& name : options.counters) detail::add_once(names, name);
  for (const DerivedCounter& derived : options.derived) {
    for (const std::string& name : derived.inputs) detail::add_once(names, name);
  }
  std::vector<std::string> taken = names;
  for (const DerivedCounter& derived : options.derived) {
    if (!derived.formula || derived.name.empty() || detail::contains(taken, derived.name)) {
      detail::fail(ErrorKind::invalid_argument, "The derived counter \"", derived.name,
                   "\" needs a formula and a name of its own.");
    }
    taken.push_back(derived.name);
  }
  return names;
}

SCORIA_DETAIL_INLINE std::shared_ptr<detail::Recording> CounterSession::record_in_query(
    detail::FunctionRef<Commands&> record) const {
  const Device& device = queue_.device();
  std::shared_ptr<detail::Recording> outer = detail::begin_recording(device.state(), queue_.family(), 0);
  VkCommandBuffer buffer = outer->buffer.handle;
  device.functions().vkCmdBeginQuery(buffer, pool_.handle(), 0, 0);
  Commands cmd = Commands::wrap(device, buffer);
  record(cmd);
  const std::shared_ptr<detail::Recording> inner = cmd.finish().recording();
  device.functions().vkCmdEndQuery(buffer, pool_.handle(), 0);
  detail::check(device.functions().vkEndCommandBuffer(buffer), "vkEndCommandBuffer");
  outer->retained = {inner, pool_.record(device, 0, 1)};
  outer->uses = inner->uses;
  return outer;
}

SCORIA_DETAIL_INLINE void CounterSession::run_pass(const std::shared_ptr<detail::Recording>& work,
                                                   std::uint32_t pass) const {
  const VkPerformanceQuerySubmitInfoKHR which{VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR, nullptr, pass};
  detail::Scheduler& scheduler = queue_.device().state().scheduler;
  scheduler.wait(
      scheduler.submit(0, {.commands = work->buffer.handle, .uses = work->uses, .held = work, .next = &which}));
}

SCORIA_DETAIL_INLINE CounterResults CounterSession::read_results() const {
  std::optional<PerformanceCounters::Result> raw = pool_.result(0);
  if (!raw) throw Error(ErrorKind::vulkan, "The driver gave no counter values after the last pass.", VK_NOT_READY);
  CounterResults results{std::move(*raw)};
  for (const DerivedCounter& derived : options_.derived) {
    detail::Vector<double> inputs(derived.inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = results[derived.inputs[i]].value;
    results.values.push_back({derived.name, derived.unit, derived.formula(inputs), {}});
  }
  return results;
}

}  // namespace scoria
