#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/fft/trial.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>

namespace scoria::detail {

/// Whether planning failed for its settings, so that others may work, rather than for the state of the device.
[[nodiscard]] inline bool is_unsuited(const Error& error) noexcept {
  return (error.kind() == ErrorKind::unsupported || error.kind() == ErrorKind::shader) && error.result() == VK_SUCCESS;
}

/// Chooses the settings for each problem and compiles it. Equal problems share a plan.
class FftPlanner {
 public:
  using SharedPlan = std::shared_ptr<const AxisPlan>;

  FftPlanner(const Device& device, Planning planning, const FftTuning& tuning)
      : device_(device),
        planning_(planning),
        tuning_(resolved_tuning(device, tuning)),
        budget_(tile_budget(device.info(), tuning_)) {}

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] const FftTuning& tuning() const noexcept { return tuning_; }

  /// Whether one pass over planes fits, and is estimated to beat the two transforms that it would replace.
  [[nodiscard]] bool prefers_planes(const AxisProblem& both, const AxisProblem& first,
                                    const AxisProblem& second) const {
    const FftLines planes = arrange(both).lines;
    const bool may_fit = planes.height * planes.complex_length() <= budget_.tile_bytes / planes.complex_bytes();
    if (tuning_.generator == FftGenerator::vkfft || !may_fit || !suits_stockham(planes)) return false;
    const auto time = [&](const FftLines& lines) {
      StockhamWriter writer(lines, budget_);
      return stockham_route(lines, writer).microseconds;
    };
    return time(planes) < time(arrange(first).lines) + time(arrange(second).lines);
  }

  [[nodiscard]] SharedPlan plan_axis(const AxisProblem& problem) {
    ArrangedAxis arranged = arrange(problem);
    arranged.lines.needs_tables = arranged.lines.is_double || tuning_.twiddles == FftTwiddles::tables;
    const std::string key = arranged.key();
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (keys_[i] == key) return plans_[i];
    }
    SharedPlan plan;
    if (planning_ == Planning::measure && arranged.lines.length > 1) {
      plan = arranged.has_callback() ? attempt(arranged, plan_axis(without_callbacks(problem))->tuning())
                                     : measure(arranged);
    }
    plans_.push_back(plan ? plan : estimate(arranged));
    keys_.push_back(key);
    return plans_.back();
  }

 private:
  /// A trial has no arguments to give them.
  [[nodiscard]] static AxisProblem without_callbacks(AxisProblem problem) {
    problem.load = problem.store = {};
    return problem;
  }

  /// Null if these settings do not suit the problem or the device.
  [[nodiscard]] SharedPlan attempt(const ArrangedAxis& problem, const AxisTuning& tuning) const {
    try {
      return std::make_shared<const AxisPlan>(device_, problem, tuning);
    } catch (const Error& error) {
      if (!is_unsuited(error)) throw;
      return nullptr;
    }
  }

  [[nodiscard]] SharedPlan estimate(const ArrangedAxis& problem) const {
    std::exception_ptr refusal;
    for (const AxisTuning& tuning : fallback_tunings(problem.lines, budget_, tuning_.generator)) {
      try {
        return std::make_shared<const AxisPlan>(device_, problem, tuning);
      } catch (const Error& error) {
        // Only some of VkFFT's shaders are known not to compile.
        if (!is_unsuited(error) || (error.kind() == ErrorKind::shader && tuning.stockham)) throw;
        // VkFFT's own settings fail for the most telling reason.
        if (!refusal || tuning == AxisTuning()) refusal = std::current_exception();
      }
    }
    std::rethrow_exception(refusal);
  }

  /// A choice is kept as the candidate's number, or as "usual", so that no file can supply settings of its own.
  [[nodiscard]] SharedPlan measure(const ArrangedAxis& problem) const {
    const std::vector<AxisTuning> candidates = candidate_tunings(problem.lines, budget_, tuning_.generator);
    const DiskCache choices = choice_cache();
    const std::string key =
        concat(problem.key(), " ", static_cast<int>(tuning_.generator), " ", as_text(std::span(&budget_, 1)));
    const std::optional<std::string> known = choices.load(key);
    if (known == "usual") return estimate(problem);
    for (std::size_t i = 0; known && i < candidates.size(); ++i) {
      if (SharedPlan plan = known == concat(i) ? attempt(problem, candidates[i]) : nullptr) return plan;
    }

    SharedPlan best = estimate(problem);
    std::string choice = "usual";
    const FftTrial trial(device_, problem);
    const FftTrial::Outcome usual = trial.run(*best);
    double best_time = usual.nanoseconds;
    bool tried_all = true;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      try {
        const SharedPlan plan = attempt(problem, candidates[i]);
        if (!plan) continue;
        const FftTrial::Outcome outcome = trial.run(*plan);
        if (outcome.nanoseconds >= best_time || !trial.agree(usual, outcome)) continue;
        best = plan;
        best_time = outcome.nanoseconds;
        choice = concat(i);
      } catch (const Error& error) {
        // A candidate may need more scratch than there is room for.
        if (error.kind() != ErrorKind::out_of_memory) throw;
        tried_all = false;
      }
    }
    if (tried_all) choices.store(key, choice);
    return best;
  }

  [[nodiscard]] DiskCache choice_cache() const {
    const PhysicalDevice& physical = device_.physical_device();
    VkPhysicalDeviceProperties properties{};
    physical.functions().vkGetPhysicalDeviceProperties(physical.handle(), &properties);
    return {device_.state().cache_directory, "fft choice " + driver_identity(properties)};
  }

  Device device_;
  Planning planning_;
  FftTuning tuning_;
  TileBudget budget_;
  std::vector<std::string> keys_;
  std::vector<SharedPlan> plans_;
};

}  // namespace scoria::detail
