#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <functional>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/dispatch/measured_rows.hpp>
#include <scoria/detail/tune/row_search.hpp>
#include <scoria/memory/pool.hpp>
#include <scoria/tune/options.hpp>
#include <scoria/tune/report.hpp>

namespace scoria::detail {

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
    const MemoryPool pool(device());
    pool.trim();
    const MemoryBudget now = pool.budget();
    const VkDeviceSize free = now.budget_bytes - (std::min)(now.used_bytes, now.budget_bytes);
    const VkDeviceSize room = is_cpu() ? 1U << 16U : std::bit_floor(free / 4 / bytes);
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
      } catch (const std::bad_alloc&) {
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

  template <class Tuning>
  void search(TunedRow& row, const Tuning& table, const TuningWork<Tuning>& work,
              const std::vector<TuningRound<Tuning>>& rounds) {
    RowSearch<Tuning> search(queue_, work, table, row);
    if (!search.start_from(measured_row(device(), row.name, table))) return;
    for (std::size_t i = 0; i < rounds.size() && (i == 0 || seconds() < deadline_); ++i) {
      search.play(rounds[i]);
      tell(row.name, static_cast<double>(i + 1) / static_cast<double>(rounds.size() + 1));
    }
    search.decide();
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
