// The search for a row, on work whose times the test makes up.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <scoria/tune.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace scoria::test {
namespace {

/// A row whose settings are ReduceTuning's `items`, and whose device reports `microseconds(items, count)` for a run.
class MadeUpRow {
 public:
  using Cost = std::function<double(std::uint32_t items, std::size_t count)>;
  static constexpr std::uint32_t usual = ReduceTuning{}.items;

  explicit MadeUpRow(Cost microseconds) : microseconds_(std::move(microseconds)) {}

  TunedRow search(const std::vector<std::vector<std::uint32_t>>& rounds, const TuneOptions& options = {}) {
    std::vector<detail::TuningRound<ReduceTuning>> all;
    all.reserve(rounds.size());
    for (const auto& round : rounds) {
      all.emplace_back([round](const ReduceTuning& best) {
        std::vector<ReduceTuning> candidates(round.size(), best);
        for (std::size_t i = 0; i < round.size(); ++i) candidates[i].items = round[i];
        return candidates;
      });
    }
    detail::Tuner tuner(gpu_.device, options);
    tuner.add<ReduceTuning>(
        "made.up", 1, {}, [this] { return work(); }, all);
    return tuner.run().rows.at(0);
  }

  [[nodiscard]] std::uint32_t items() const {
    return detail::measured_row(gpu_.device, "made.up", ReduceTuning{}).items;
  }

  std::uint32_t wrong = 0;
  std::uint32_t refused = 0;
  ErrorKind refusal = ErrorKind::unsupported;
  std::uint32_t unfit = 0;
  /// By settings: the largest case that ran, and how many were checked.
  std::map<std::uint32_t, std::size_t> largest;
  std::map<std::uint32_t, std::size_t> checks;

 private:
  detail::TuningWork<ReduceTuning> work() {
    const auto dispatcher = [this](const ReduceTuning& tuning) -> detail::JobMaker {
      const std::uint32_t items = tuning.items;
      if (items == refused) throw Error(refusal, "too large");
      return [=, this](const detail::TuningCase& given) {
        const auto reset = [=, this](Commands&) {
          ticks_ = static_cast<std::uint64_t>(1000 * microseconds_(items, given.count));
          largest[items] = std::max(largest[items], given.count);
        };
        const auto is_right = [=, this] { return ++checks[items] < 2 || items != wrong; };
        return detail::TuningJob{reset, [](Commands&) {}, is_right};
      };
    };
    const auto vet = [this](const ReduceTuning& tuning) {
      if (tuning.items == unfit) throw Error(ErrorKind::unsupported, "too large for another call");
    };
    return {{{1000}, {10'000}, {100'000}}, dispatcher, vet};
  }

  FakeDriver& with_made_up_stamps() {
    fake_.replace<PFN_vkGetQueryPoolResults>(
        "vkGetQueryPoolResults",
        [this](auto next, VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
               std::size_t bytes, void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
          const VkResult result = next(device, pool, first, count, bytes, data, stride, flags);
          for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint64_t stamp = 1 + (first + i) * ticks_;
            std::memcpy(static_cast<char*>(data) + i * stride, &stamp, sizeof stamp);
          }
          return result;
        });
    return fake_;
  }

  Cost microseconds_;
  std::uint64_t ticks_ = 0;
  FakeDriver fake_{FakeDevice{.type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                              .limits = [](VkPhysicalDeviceLimits& limits) { limits.timestampPeriod = 1; }}};
  Gpu gpu_{with_made_up_stamps()};
};

/// Fewer items are faster.
double by_items(std::uint32_t items, std::size_t count) { return items * static_cast<double>(count) / 1000; }

}  // namespace

TEST_CASE("The fastest settings win, and each result is checked") {
  MadeUpRow row(by_items);
  const TunedRow found = row.search({{12, 20, 8}, {8, 4, 9}});
  CHECK(row.items() == 4);
  CHECK(found.chosen == ".threads = 128, .items = 4, .fewest_tiles = 0");
  CHECK(found.speedup == Catch::Approx(4).epsilon(0.001));
  CHECK(found.tried == 6);
  CHECK(!found.saved);
  for (const std::uint32_t items : {MadeUpRow::usual, 12U, 20U, 8U, 4U}) CHECK(row.checks[items] == 3);

  // A second search starts from the first one's choice.
  CHECK(row.search({{12}}).chosen == found.chosen);
}

TEST_CASE("Settings that are slower in one case, or hardly faster, are not taken") {
  MadeUpRow row([](std::uint32_t items, std::size_t count) {
    if (items == 1) return count == 10'000 ? 110.0 : 10.0;
    return items == 2 ? 99.5 : 100.0;
  });
  const TunedRow found = row.search({{1, 2}});
  CHECK(found.tried == 3);
  CHECK(found.chosen == found.table);
  CHECK(found.speedup == 1);
  CHECK(row.items() == MadeUpRow::usual);
}

TEST_CASE("Small losses in one case do not add up over the rounds") {
  MadeUpRow row([](std::uint32_t items, std::size_t count) {
    return count == 1000 ? 1000 + 25.0 * (MadeUpRow::usual - items) : 10 * std::pow(1.3, items);
  });
  CHECK(row.search({{15}, {14}}).tried == 3);
  CHECK(row.items() == MadeUpRow::usual);
}

TEST_CASE("Settings that are wrong, refused or unfit for other calls are not taken") {
  MadeUpRow row(by_items);
  row.wrong = 1;
  row.refused = 2;
  const TuningReport report{{row.search({{1, 2, 8}})}};
  CHECK(row.items() == 8);
  CHECK(report.rows[0].wrong == std::vector<std::string>{".threads = 128, .items = 1, .fewest_tiles = 0"});
  CHECK(!report.all_right());
  CHECK(to_string(report).find("WRONG RESULT with {.threads = 128, .items = 1,") != std::string::npos);

  row.unfit = 3;
  static_cast<void>(row.search({{3}}));
  CHECK(row.checks[3] == 3);
  CHECK(row.items() == 8);
}

TEST_CASE("Settings that the driver cannot compile are passed over, but a lost device ends the tuning") {
  MadeUpRow row(by_items);
  row.refused = 2;
  row.refusal = ErrorKind::vulkan;
  CHECK(row.search({{2, 8}}).tried == 2);
  CHECK(row.items() == 8);
  row.refusal = ErrorKind::device_lost;
  CHECK(refuses([&] { row.search({{2, 4}}); }, ErrorKind::device_lost, {"too large"}));
  CHECK(row.items() == 8);
}

TEST_CASE("The settings in use stay until they are beaten or wrong") {
  double in_one_case = 8;
  double elsewhere = 8;
  MadeUpRow row([&](std::uint32_t items, std::size_t count) {
    return 10 * (items != 8 ? items : count == 1000 ? in_one_case : elsewhere);
  });
  REQUIRE(row.search({{8}}).speedup == Catch::Approx(2).epsilon(0.001));

  SECTION("not for a lack of memory") {
    row.refused = 8;
    row.refusal = ErrorKind::out_of_memory;
    CHECK(row.search({{12}}).tried == 0);
    CHECK(row.items() == 8);
  }
  SECTION("not for one case") {
    in_one_case = 18;
    CHECK(row.search({{12}}).speedup > 1.5);
    CHECK(row.items() == 8);
  }
  SECTION("beaten by the table's") {
    in_one_case = elsewhere = 18;
    CHECK(row.search({{20}}).speedup == 1);
    CHECK(row.items() == MadeUpRow::usual);
  }
  SECTION("wrong") {
    row.wrong = 8;
    CHECK(row.search({{12}}).wrong.size() == 1);
    CHECK(row.items() == 12);
  }
}

TEST_CASE("If the table's own settings are wrong, the report says so and nothing else runs") {
  MadeUpRow row(by_items);
  row.wrong = MadeUpRow::usual;
  const TunedRow found = row.search({{8}});
  CHECK(found.wrong == std::vector{found.table});
  CHECK(!row.largest.contains(8));
}

TEST_CASE("No case runs that the one before shows to be too long") {
  MadeUpRow row(
      [](std::uint32_t items, std::size_t count) { return (items == 1 ? 30 : 0.3) * static_cast<double>(count); });
  CHECK(row.search({{1}}).largest_count == 10'000);
  CHECK(row.largest == std::map<std::uint32_t, std::size_t>{{1, 1000}, {MadeUpRow::usual, 10'000}});
}

TEST_CASE("Progress rises to 1, and what its callback throws ends the tuning") {
  MadeUpRow row(by_items);
  std::vector<double> fractions;
  const auto cancel = [](const TuningProgress& progress) {
    if (progress.fraction > 0) throw std::range_error("cancelled");
  };
  CHECK_THROWS_AS(row.search({{8}}, {.on_progress = cancel}), std::range_error);
  CHECK(row.items() == MadeUpRow::usual);

  row.search({{8}, {4}}, {.on_progress = [&](const TuningProgress& progress) {
               CHECK(progress.row == (progress.fraction < 1 ? "made.up" : ""));
               fractions.push_back(progress.fraction);
             }});
  CHECK(fractions == std::vector{0.0, 1.0 / 3, 2.0 / 3, 1.0});
}

TEST_CASE("With no time, nothing runs") {
  MadeUpRow row(by_items);
  const TuningReport report{{row.search({{8}}, {.time_limit = {}})}};
  CHECK(row.largest.empty());
  CHECK(to_string(report).starts_with("made.up: not measured\n"));
  CHECK(refuses([&] { row.search({}, {.time_limit = std::chrono::seconds(-1)}); }, ErrorKind::invalid_argument,
                {"time_limit"}));
}

}  // namespace scoria::test
