#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/core/timeout.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/query/counters.hpp>

namespace scoria {

/// A formula over hardware counters.
struct DerivedCounter {
  std::string name = {};
  std::vector<std::string> inputs = {};
  /// Gets the values of `inputs`, in their order.
  std::function<double(std::span<const double>)> formula = {};
  CounterUnit unit = CounterUnit::generic;
};

struct CounterOptions {
  /// Names from `list_counters`.
  std::vector<std::string> counters = {};
  /// Their inputs are measured too.
  std::vector<DerivedCounter> derived = {};
  /// How long to wait for another program's profiling lock.
  Timeout lock_timeout = std::chrono::seconds(1);
};

struct CounterResults {
  /// The chosen counters, the other inputs of formulas, then the derived counters.
  std::vector<CounterValue> values;

  [[nodiscard]] const CounterValue& operator[](std::string_view name) const;
};

/// The device's profiling lock, which must be held while counter queries are recorded and run.
class ProfilingLock {
 public:
  ProfilingLock(const Device& device, Timeout timeout);
  ProfilingLock(const ProfilingLock&) = delete;
  ProfilingLock& operator=(const ProfilingLock&) = delete;
  ~ProfilingLock();

 private:
  Device device_;
};

/// Measures work with hardware counters, on the device's first queue. One thread at a time may use it.
class CounterSession {
 public:
  CounterSession(const Device& device, CounterOptions options);

  /// How often the device must run the work to see all the counters.
  [[nodiscard]] std::uint32_t passes() const noexcept;

  /// Has `record` fill a list once, runs it for each pass and waits. What it writes is put back between passes, so
  /// memory ends as after one run.
  template <std::invocable<Commands&> Record>
  [[nodiscard]] CounterResults measure(Record&& record) const {
    return measure_passes([&](Commands& cmd) { record(cmd); });
  }

 private:
  [[nodiscard]] CounterResults measure_passes(detail::FunctionRef<Commands&> record) const;

  static std::vector<std::string> raw_names(const CounterOptions& options);

  /// Some counters need the query to be the command buffer's first and last command, so the list goes in between as it
  /// would into a host's buffer.
  [[nodiscard]] std::shared_ptr<detail::Recording> record_in_query(detail::FunctionRef<Commands&> record) const;

  void run_pass(const std::shared_ptr<detail::Recording>& work, std::uint32_t pass) const;

  [[nodiscard]] CounterResults read_results() const;

  Queue queue_;
  CounterOptions options_;
  QueryPool<PerformanceCounters> pool_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/profile/counter_session.ipp>
#endif
