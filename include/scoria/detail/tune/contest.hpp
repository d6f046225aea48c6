#pragma once

// Compiles, checks and times several settings of one row beside each other.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/core/side_by_side.hpp>
#include <scoria/detail/tune/host_data.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria::detail {

/// One input of a row's work. What `kind` means is the row's own matter.
struct TuningCase {
  std::size_t count = 0;
  std::uint32_t kind = 0;
};

/// One case with one setting.
struct TuningJob {
  /// Not timed. It restores the input and spoils the last result.
  std::function<void(Commands&)> reset;
  std::function<void(Commands&)> run;
  std::function<bool()> is_right;
};

/// Holds a dispatcher with one setting. Several threads may call it at once.
using JobMaker = std::function<TuningJob(const TuningCase&)>;

struct Contender {
  enum class Outcome { open, unsuited, hopeless, wrong };

  std::string settings;
  std::function<JobMaker()> make;
  /// Whether dispatchers take these settings now. They must not lose their place for a passing lack of memory.
  bool is_in_use = false;
  Outcome outcome = Outcome::open;
  /// For each case; the time is the least so far.
  std::vector<TuningJob> jobs = {};
  std::vector<double> nanoseconds = {};
};

/// The geometric mean over the cases.
[[nodiscard]] inline double speedup_over(const Contender& other, const Contender& contender) {
  double logs = 0;
  for (std::size_t i = 0; i < other.nanoseconds.size(); ++i) {
    logs += std::log((other.nanoseconds[i] + 1) / (contender.nanoseconds[i] + 1));
  }
  return std::exp(logs / static_cast<double>(other.nanoseconds.size()));
}

/// Whether it is clearly faster on the whole, and in no case slower by more than timings vary.
[[nodiscard]] inline bool beats(const Contender& contender, const Contender& other) {
  if (contender.outcome != Contender::Outcome::open) return false;
  for (std::size_t i = 0; i < other.nanoseconds.size(); ++i) {
    if (contender.nanoseconds[i] > 1.03 * other.nanoseconds[i] + 500) return false;
  }
  return speedup_over(other, contender) > 1.01;
}

/// The position of the best of those that beat the first, or else 0.
[[nodiscard]] inline std::size_t winner_of(const std::vector<Contender>& field) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < field.size(); ++i) {
    if (beats(field[i], field[0]) && speedup_over(field[best], field[i]) > 1) best = i;
  }
  return best;
}

/// Whether the error is the fault of these settings, so that others may still work: they are refused by Scoria or by
/// the driver's compiler, or need too much memory.
[[nodiscard]] inline bool rules_out(const Error& error, const Contender& contender) noexcept {
  return error.kind() == ErrorKind::invalid_argument || error.kind() == ErrorKind::unsupported ||
         error.kind() == ErrorKind::vulkan || (error.kind() == ErrorKind::out_of_memory && !contender.is_in_use);
}

/// A submission holds one case, at most three times. Cases rise in size, and each one's time decides whether the next
/// is run, so that none comes near a driver's watchdog.
class Contest {
 public:
  Contest(const Queue& queue, std::vector<TuningCase> cases)
      : queue_(queue), stamps_(queue.device(), 2 * runs), cases_(std::move(cases)) {}

  [[nodiscard]] const std::vector<TuningCase>& cases() const noexcept { return cases_; }

  /// Runs the usual settings, and drops the cases that would take them too long. Throws if they are refused.
  void open_with(Contender& usual) {
    // A CPU has no watchdog.
    const double longest_nanoseconds = queue_.device().info().type == DeviceType::cpu ? 200e6 : 20e6;
    compile({&usual}, nullptr);
    for (std::size_t i = 0; i < cases_.size() && usual.outcome == Contender::Outcome::open; ++i) {
      const double growth =
          i == 0 ? 0 : static_cast<double>(cases_[i].count) / static_cast<double>(cases_[i - 1].count);
      if (i != 0 && usual.nanoseconds[i - 1] * growth > longest_nanoseconds) {
        cases_.resize(i);
        usual.jobs.resize(i);
        usual.nanoseconds.resize(i);
      } else if (check(usual, i)) {
        usual.nanoseconds[i] = time(usual.jobs[i], runs);
      }
    }
    is_open_ = true;
  }

  /// The first of `field` has run before. Those that stay open get fresh times, taken in turns so that a change of
  /// the GPU's clock meets all alike.
  void compare(std::vector<Contender>& field, int turns) {
    std::vector<Contender*> entering;
    for (Contender& contender : field) {
      if (contender.jobs.empty()) entering.push_back(&contender);
    }
    compile(entering, &field[0].jobs.back());
    for (Contender* contender : entering) {
      for (std::size_t i = 0; i < cases_.size() && contender->outcome == Contender::Outcome::open; ++i) {
        if (check(*contender, i) && contender->nanoseconds[i] > 2 * field[0].nanoseconds[i] + 200e3) {
          contender->outcome = Contender::Outcome::hopeless;
        }
      }
    }
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      for (int turn = 0; turn < turns; ++turn) {
        for (Contender& contender : field) {
          if (contender.outcome != Contender::Outcome::open) continue;
          const double now = time(contender.jobs[i], runs);
          contender.nanoseconds[i] = turn == 0 ? now : (std::min)(now, contender.nanoseconds[i]);
        }
      }
    }
  }

 private:
  static constexpr std::uint32_t runs = 3;

  /// Recording a job compiles its kernels. `pacer` runs meanwhile, since an idle GPU lowers its clock.
  void compile(const std::vector<Contender*>& entering, const TuningJob* pacer) const {
    std::vector<JobMaker> makers(entering.size());
    std::vector<std::atomic<bool>> refused(entering.size());
    const auto unless_refused = [&](std::size_t contender, const auto& step) {
      try {
        if (!refused[contender]) step();
      } catch (const Error& error) {
        if (!is_open_ || !rules_out(error, *entering[contender])) throw;
        refused[contender] = true;
      }
    };
    share_out(entering.size(), pacer, [&](std::size_t i) {
      entering[i]->jobs.resize(cases_.size());
      entering[i]->nanoseconds.resize(cases_.size());
      unless_refused(i, [&] { makers[i] = entering[i]->make(); });
    });
    share_out(entering.size() * cases_.size(), pacer, [&](std::size_t task) {
      const std::size_t i = task % entering.size();
      const std::size_t position = task / entering.size();
      unless_refused(i, [&] {
        const TuningJob& job = entering[i]->jobs[position] = makers[i](cases_[position]);
        static_cast<void>(queue_.record(job.run));
      });
    });
    for (std::size_t i = 0; i < entering.size(); ++i) {
      if (refused[i]) entering[i]->outcome = Contender::Outcome::unsuited;
    }
  }

  void share_out(std::size_t tasks, const TuningJob* pacer, FunctionRef<std::size_t> task) const {
    const std::size_t workers = (std::min)(tasks, host_threads());
    const bool paces = pacer != nullptr && queue_.device().info().type != DeviceType::cpu;
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> working = workers;
    run_side_by_side(workers + (paces ? 1 : 0), [&](std::size_t thread) {
      if (thread == workers) {
        while (working != 0) static_cast<void>(time(*pacer, runs));
        return;
      }
      try {
        for (std::size_t i = next++; i < tasks; i = next++) task(i);
      } catch (...) {
        --working;
        throw;
      }
      --working;
    });
  }

  /// Runs a case once, and says whether the contender is still open.
  bool check(Contender& contender, std::size_t position) const {
    try {
      contender.nanoseconds[position] = time(contender.jobs[position], 1);
      if (!contender.jobs[position].is_right()) contender.outcome = Contender::Outcome::wrong;
    } catch (const Error& error) {
      if (!is_open_ || !rules_out(error, contender)) throw;
      contender.outcome = Contender::Outcome::unsuited;
    }
    return contender.outcome == Contender::Outcome::open;
  }

  /// The least of `count` runs.
  [[nodiscard]] double time(const TuningJob& job, std::uint32_t count) const {
    queue_
        .submit([&](Commands& cmd) {
          cmd.reset(stamps_);
          for (std::uint32_t i = 0; i < count; ++i) {
            job.reset(cmd);
            cmd.timestamp(stamps_, 2 * i);
            job.run(cmd);
            cmd.timestamp(stamps_, 2 * i + 1);
          }
        })
        .wait();
    double least = std::numeric_limits<double>::infinity();
    for (std::uint32_t i = 0; i < count; ++i) least = (std::min)(least, stamps_.nanoseconds(2 * i, 2 * i + 1));
    return least;
  }

  Queue queue_;
  QueryPool<Timestamp> stamps_;
  std::vector<TuningCase> cases_;
  /// Whether the usual settings have run.
  bool is_open_ = false;
};

}  // namespace scoria::detail
