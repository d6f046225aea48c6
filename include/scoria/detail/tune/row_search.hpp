#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/dispatch/measured_rows.hpp>
#include <scoria/detail/tune/contest.hpp>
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

/// Looks for better settings for one row, and tells `report` what it finds.
template <class Tuning>
class RowSearch {
 public:
  RowSearch(const Queue& queue, const TuningWork<Tuning>& work, const Tuning& table, TunedRow& report)
      : work_(work), report_(report), contest_(queue, work.cases), best_(table), table_(enter(table)) {}

  /// The settings in use lead at first, unless they fail. False if the table's own are wrong.
  [[nodiscard]] bool start_from(const Tuning& in_use) {
    contest_.open_with(table_);
    count(table_);
    if (table_.outcome != Contender::Outcome::open) return false;
    report_.largest_count = contest_.cases().back().count;
    holder_ = table_;
    if (row_text(in_use) != table_.settings) {
      std::vector<Contender> field{table_, enter(in_use)};
      field[1].is_in_use = true;
      contest_.compare(field, round_turns);
      count(field[1]);
      if (field[1].outcome == Contender::Outcome::open) {
        best_ = in_use;
        holder_ = field[1];
      }
    }
    leader_ = holder_;
    return true;
  }

  void play(const TuningRound<Tuning>& round) {
    std::vector<Tuning> tunings{best_};
    std::vector<Contender> field{leader_};
    for (const Tuning& candidate : round(best_)) {
      if (std::ranges::find(seen_, row_text(candidate)) != seen_.end()) continue;
      tunings.push_back(candidate);
      field.push_back(enter(candidate));
    }
    if (field.size() == 1) return;
    contest_.compare(field, round_turns);
    for (std::size_t i = 1; i < field.size(); ++i) count(field[i]);
    const std::size_t winner = winner_of(field);
    best_ = tunings[winner];
    leader_ = std::move(field[winner]);
  }

  /// The leader may have won by luck, and each round may have lost a little in the same case. So it meets the table's
  /// settings and the holder's afresh, and the holder stays unless it is beaten.
  void decide() {
    std::vector<Contender> last{table_};
    if (holder_.settings != table_.settings) last.push_back(holder_);
    std::size_t chosen = last.size() - 1;
    const bool is_challenged = leader_.settings != holder_.settings;
    if (is_challenged) last.push_back(leader_);
    if (last.size() > 1) contest_.compare(last, final_turns);
    if (beats(last[0], last[chosen])) chosen = 0;
    if (is_challenged && beats(last.back(), last[0]) && beats(last.back(), last[chosen]) && leader_fits_all_calls()) {
      chosen = last.size() - 1;
    }
    report_.speedup = speedup_over(last[0], last[chosen]);
    report_.chosen = last[chosen].settings;
  }

 private:
  static constexpr int round_turns = 3;
  static constexpr int final_turns = 8;

  [[nodiscard]] Contender enter(const Tuning& tuning) {
    return {seen_.emplace_back(row_text(tuning)), [&work = work_, tuning] { return work.dispatcher(tuning); }};
  }

  void count(const Contender& contender) {
    if (contender.outcome != Contender::Outcome::unsuited) ++report_.tried;
    if (contender.outcome == Contender::Outcome::wrong) report_.wrong.push_back(contender.settings);
  }

  [[nodiscard]] bool leader_fits_all_calls() const {
    try {
      if (work_.vet) work_.vet(best_);
    } catch (const Error& error) {
      if (!rules_out(error, leader_)) throw;
      return false;
    }
    return true;
  }

  const TuningWork<Tuning>& work_;
  TunedRow& report_;
  Contest contest_;
  std::vector<std::string> seen_;
  /// The leader's settings.
  Tuning best_;
  Contender table_;
  /// What dispatchers take unless the search finds better.
  Contender holder_;
  Contender leader_;
};

}  // namespace scoria::detail
