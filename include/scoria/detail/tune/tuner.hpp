#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/dispatch/measured_rows.hpp>
#include <scoria/detail/tune/contest.hpp>
#include <scoria/tune/options.hpp>
#include <scoria/tune/report.hpp>

namespace scoria::detail {

/// A row's work, with its buffers.
template <class Tuning>
struct TuningWork {
  /// By rising count.
  std::vector<TuningCase> cases;
  std::function<JobMaker(const Tuning&)> dispatcher;
  /// If set, it throws where settings would fail a call that is not among the cases.
  std::function<void(const Tuning&)> vet = {};
};

/// Gives the settings to try against the best so far.
template <class Tuning>
using TuningRound = std::function<std::vector<Tuning>(const Tuning&)>;

/// Takes each row through its rounds, within its share of the time.
class Tuner {
 public:
  Tuner(const Device& device, const TuneOptions& options) : queue_(device), options_(options) {}

  [[nodiscard]] const Queue& queue() const noexcept { return queue_; }
  [[nodiscard]] const Device& device() const noexcept { return queue_.device(); }
  /// Its driver compiles large kernels very slowly.
  [[nodiscard]] bool is_cpu() const noexcept { return device().info().type == DeviceType::cpu; }

  /// `wanted`, or fewer where the device could not spare `bytes` for each element.
  [[nodiscard]] std::size_t most_elements(std::size_t wanted, std::size_t bytes) const {
    const VkDeviceSize room = is_cpu() ? 1U << 16U : std::bit_floor(device().info().local_memory() / 4 / bytes);
    return static_cast<std::size_t>(std::clamp<VkDeviceSize>(room, 1U << 16U, wanted));
  }

  /// `weight` is the row's share of the time. `work` is called when its turn comes.
  template <class Tuning>
  void add(const std::string& name, double weight, const Tuning& table, std::function<TuningWork<Tuning>()> work,
           std::vector<TuningRound<Tuning>> rounds) {
    const std::string current = row_text(measured_row(device(), name, table));
    rows_.push_back(
        {{name, row_text(table), current}, weight, [=, this](TunedRow& row) { search(row, table, work(), rounds); }});
  }

  [[nodiscard]] TuningReport run() {
    keep_wanted_rows();
    if (!(options_.time_limit.count() >= 0))
      fail(ErrorKind::invalid_argument, "tune: time_limit must not be negative.");
    for (const Row& row : rows_) all_weight_ += row.weight;
    TuningReport report;
    for (const Row& row : rows_) {
      const double left = options_.time_limit.count() - seconds();
      weight_ = row.weight;
      deadline_ = seconds() + left * weight_ / (all_weight_ - done_weight_);
      TunedRow& result = report.rows.emplace_back(row.before);
      tell(result.name, 0);
      try {
        if (left > 0) row.search(result);
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::out_of_memory) throw;
        result.tried = result.largest_count = 0;
      }
      done_weight_ += weight_;
    }
    tell({}, 0);
    report.seconds = seconds();
    return report;
  }

 private:
  struct Row {
    TunedRow before;
    double weight;
    std::function<void(TunedRow&)> search;
  };

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void tell(std::string_view row, double part) const {
    if (options_.on_progress) options_.on_progress({row, (done_weight_ + part * weight_) / all_weight_});
  }

  void keep_wanted_rows() {
    const auto names = [](const std::string& wanted, const Row& row) {
      return (row.before.name + '.').starts_with(wanted + '.');
    };
    for (const std::string& wanted : options_.rows) {
      if (std::ranges::any_of(rows_, [&](const Row& row) { return names(wanted, row); })) continue;
      std::string known;
      for (const Row& row : rows_) known += concat(known.empty() ? "" : ", ", row.before.name);
      fail(ErrorKind::invalid_argument, "tune: there is no row \"", wanted, "\". The rows are ", known, ".",
           wanted == "fft" ? " For the FFT's, include <scoria/fft.hpp> before <scoria/tune.hpp>." : "");
    }
    if (options_.rows.empty()) return;
    std::erase_if(rows_, [&](const Row& row) {
      return std::ranges::none_of(options_.rows, [&](const std::string& wanted) { return names(wanted, row); });
    });
  }

  static void count(TunedRow& row, const Contender& contender) {
    if (contender.outcome != Contender::Outcome::unsuited) ++row.tried;
    if (contender.outcome == Contender::Outcome::wrong) row.wrong.push_back(contender.settings);
  }

  /// The rounds start from what an earlier search chose, so a second one goes on where the first ended.
  template <class Tuning>
  void search(TunedRow& row, const Tuning& table, const TuningWork<Tuning>& work,
              const std::vector<TuningRound<Tuning>>& rounds) {
    const auto contender = [&](const Tuning& tuning) {
      return Contender{row_text(tuning), [&work, tuning] { return work.dispatcher(tuning); }};
    };
    Contest contest(queue_, work.cases);
    Contender usual = contender(table);
    contest.open_with(usual);
    count(row, usual);
    if (usual.outcome != Contender::Outcome::open) return;
    row.largest_count = contest.cases().back().count;

    Tuning best = table;
    Contender leader = usual;
    std::vector<std::string> seen{usual.settings};
    const auto play = [&](const std::vector<Tuning>& candidates) {
      std::vector<Tuning> tunings{best};
      std::vector<Contender> field{leader};
      for (const Tuning& candidate : candidates) {
        if (std::ranges::find(seen, row_text(candidate)) != seen.end()) continue;
        tunings.push_back(candidate);
        seen.push_back(field.emplace_back(contender(candidate)).settings);
      }
      if (field.size() == 1) return;
      contest.compare(field, 3);
      for (std::size_t i = 1; i < field.size(); ++i) count(row, field[i]);
      const std::size_t winner = winner_of(field);
      best = tunings[winner];
      leader = std::move(field[winner]);
    };
    play({measured_row(device(), row.name, table)});
    for (std::size_t i = 0; i < rounds.size() && (i == 0 || seconds() < deadline_); ++i) {
      play(rounds[i](best));
      tell(row.name, static_cast<double>(i + 1) / static_cast<double>(rounds.size() + 1));
    }

    // The leader may have won by luck, and each round may have lost a little in the same case.
    std::vector<Contender> last{usual, leader};
    bool is_better = leader.settings != usual.settings;
    if (is_better) contest.compare(last, 8);
    try {
      is_better = is_better && winner_of(last) == 1;
      if (is_better && work.vet) work.vet(best);
    } catch (const Error& error) {
      if (!is_refusal(error)) throw;
      is_better = false;
    }
    if (is_better) row.speedup = speedup_over(last[0].nanoseconds, last[1].nanoseconds);
    row.chosen = is_better ? leader.settings : usual.settings;
    row.saved = device().state().slot<MeasuredRows>().keep(row.name, row.table, row.chosen);
  }

  Queue queue_;
  const TuneOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Row> rows_;
  double all_weight_ = 0;
  double done_weight_ = 0;
  /// Of the row whose turn it is.
  double weight_ = 0;
  double deadline_ = 0;
};

/// Counts that grow eightfold up to `most`, each in `kinds` kinds.
[[nodiscard]] inline std::vector<TuningCase> cases_up_to(std::size_t most, std::uint32_t kinds) {
  std::vector<TuningCase> cases;
  for (std::size_t count = std::size_t{1} << 13U;; count = (std::min)(8 * count, most)) {
    for (std::uint32_t kind = 0; kind < kinds; ++kind) cases.push_back({count, kind});
    if (count == most) return cases;
  }
}

}  // namespace scoria::detail
