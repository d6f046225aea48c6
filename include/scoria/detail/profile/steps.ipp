#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/shared.hpp>
#include <scoria/profile/steps.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE std::vector<std::optional<double>> StampedSteps::nanoseconds(
    const QueryPool<Timestamp>& pool) const {
  std::vector<std::optional<double>> times(names.size());
  for (std::uint32_t i = 0; i < times.size(); ++i) times[i] = pool.interval(first + i, first + i + 1);
  return times;
}

namespace detail {

/// A dispatcher's call is a step at depth 1, and its parts are steps at depth 2.
class StepStamper final : public Observer {
 public:
  StepStamper(const QueryPool<Timestamp>& pool, std::uint32_t first) : pool_(&pool), steps_{first, {}} {}

  void begin_step(Commands& /*cmd*/, std::string_view name) override {
    if (pool_ == nullptr) return;
    if (depth_ < 2) {
      // So that ending a step cannot fail.
      if (steps_.names.capacity() < steps_.names.size() + 2) steps_.names.reserve(2 * steps_.names.size() + 2);
      open_[depth_] = name;
    }
    ++depth_;
  }

  void end_step(Commands& cmd) noexcept override {
    if (pool_ == nullptr) return;
    if (--depth_ == 1 || (depth_ == 0 && unstamped_)) stamp(cmd, std::move(open_[depth_]));
  }

  void begin_command(Commands& cmd, const CommandInfo& command) override {
    alone_ = depth_ == 0;
    if (alone_) begin_step(cmd, command.name);
    unstamped_ = true;
  }

  void end_command(Commands& cmd) override {
    if (alone_) end_step(cmd);
  }

  /// While a step is open the list must keep this observer, which then goes deaf.
  StampedSteps stop(Commands& cmd) noexcept {
    if (depth_ == 0) stop_observing(cmd, *this);
    pool_ = nullptr;
    return std::move(steps_);
  }

 private:
  void stamp(Commands& cmd, std::string name) noexcept {
    steps_.names.push_back(std::move(name));
    unstamped_ = false;
    const std::size_t index = steps_.first + steps_.names.size();
    if (index < pool_->size()) cmd.timestamp(*pool_, static_cast<std::uint32_t>(index));
  }

  const QueryPool<Timestamp>* pool_;
  StampedSteps steps_;
  std::string open_[2];
  std::size_t depth_ = 0;
  bool unstamped_ = false;
  bool alone_ = false;  ///< The current command is in no step.
};

SCORIA_DETAIL_INLINE StampedSteps record_stamped(Commands& cmd, const QueryPool<Timestamp>& pool,
                                                 const StampOptions& options, FunctionRef<> record) {
  static_cast<void>(pool.record(cmd.device(), options.first, options.needed));
  const auto stamper = detail::new_shared<StepStamper>(pool, options.first);
  cmd.timestamp(pool, options.first);
  cmd.observe(stamper);
  try {
    record();
  } catch (...) {
    stamper->stop(cmd);
    throw;
  }
  StampedSteps steps = stamper->stop(cmd);
  static_cast<void>(pool.record(cmd.device(), options.first, steps.stamps()));
  return steps;
}

}  // namespace detail

}  // namespace scoria
