#pragma once

#include <cstddef>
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

/// Chooses the settings for each task and compiles it. Equal tasks share a pass.
class FftPlanner {
 public:
  using Pass = std::shared_ptr<const FftPass>;

  FftPlanner(const Device& device, Planning planning) : device_(device), planning_(planning) {}

  [[nodiscard]] const Device& device() const noexcept { return device_; }

  [[nodiscard]] Pass pass_for(const FftTask& task) {
    const ArrangedTask arranged = arrange(task);
    const std::string key = arranged.key();
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (keys_[i] == key) return passes_[i];
    }
    passes_.push_back(planning_ == Planning::measure && arranged.lines.length > 1 ? measure(arranged)
                                                                                  : estimate(arranged));
    keys_.push_back(key);
    return passes_.back();
  }

 private:
  /// Null if these settings do not suit the task or the device.
  [[nodiscard]] Pass attempt(const ArrangedTask& task, const FftTuning& tuning) const {
    try {
      return std::make_shared<const FftPass>(device_, task, tuning);
    } catch (const Error& error) {
      if (!is_unsuited(error)) throw;
      return nullptr;
    }
  }

  [[nodiscard]] Pass estimate(const ArrangedTask& task) const {
    const std::vector<FftTuning> tunings = fallback_tunings(device_.info(), task.lines);
    for (std::size_t i = 0; i + 1 < tunings.size(); ++i) {
      if (Pass pass = attempt(task, tunings[i])) return pass;
    }
    return std::make_shared<const FftPass>(device_, task, tunings.back());
  }

  /// A choice is kept as the candidate's number, or as "usual", so that no file can supply settings of its own.
  [[nodiscard]] Pass measure(const ArrangedTask& task) const {
    const std::vector<FftTuning> candidates = candidate_tunings(task.lines);
    const DiskCache choices = choice_cache();
    const std::string key = concat(task.key(), as_text(std::span(candidates)));
    const std::optional<std::string> known = choices.load(key);
    if (known == "usual") return estimate(task);
    for (std::size_t i = 0; known && i < candidates.size(); ++i) {
      if (Pass pass = known == concat(i) ? attempt(task, candidates[i]) : nullptr) return pass;
    }

    Pass best = estimate(task);
    std::string choice = "usual";
    const FftTrial trial(device_, task);
    const FftTrial::Outcome usual = trial.run(*best);
    double best_time = usual.nanoseconds;
    bool tried_all = true;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      try {
        const Pass pass = attempt(task, candidates[i]);
        if (!pass) continue;
        const FftTrial::Outcome outcome = trial.run(*pass);
        if (outcome.nanoseconds >= best_time || !trial.agree(usual, outcome)) continue;
        best = pass;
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
  std::vector<std::string> keys_;
  std::vector<Pass> passes_;
};

}  // namespace scoria::detail
