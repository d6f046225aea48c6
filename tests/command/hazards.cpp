#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

#include <scoria/detail/command/hazards.hpp>
#include <scoria/detail/core/index_table.hpp>

namespace {

using scoria::Access;
using scoria::detail::IndexTable;
using scoria::detail::RangeHistory;
using scoria::detail::Serial;

/// The same history, kept for each byte.
class ByteHistory {
 public:
  explicit ByteHistory(std::size_t bytes) : written_(bytes), touched_(bytes) {}

  /// Notes the access, and returns the latest command that it conflicts with.
  Serial access(std::size_t begin, std::size_t end, Access access, Serial command) {
    Serial latest = 0;
    for (std::size_t i = begin; i < end; ++i) {
      latest = std::max(latest, access == Access::read ? written_[i] : touched_[i]);
      touched_[i] = command;
      if (access != Access::read) written_[i] = command;
    }
    return latest;
  }

 private:
  std::vector<Serial> written_;
  std::vector<Serial> touched_;
};

}  // namespace

TEST_CASE("a buffer's history finds exactly the conflicts that a history of each byte finds") {
  std::mt19937 random(3);
  for (int round = 0; round < 300; ++round) {
    RangeHistory history;
    ByteHistory model(12);
    std::size_t begin = 0;
    std::size_t end = 12;
    for (Serial command = 1; command < 12; ++command) {
      if (random() % 3 == 0) {
        begin = random() % 12;
        end = begin + 1 + random() % (12 - begin);
      }
      const auto access = static_cast<Access>(1 + random() % 3);
      REQUIRE(history.latest_conflict(begin, end, access) == model.access(begin, end, access, command));
      history.note(begin, end, access, command);
    }
  }
}

TEST_CASE("a read that joins many pieces loses no conflict") {
  std::mt19937 random(5);
  RangeHistory history;
  ByteHistory model(500);
  for (Serial command = 1; command < 3000; ++command) {
    const bool wide = command % 200 == 0;
    const std::size_t begin = random() % (wide ? 100 : 499);
    const std::size_t end = begin + (wide ? 400 : 1);
    const Access access = wide || random() % 2 == 0 ? Access::read : Access::write;
    REQUIRE(history.latest_conflict(begin, end, access) >= model.access(begin, end, access, command));
    history.note(begin, end, access, command);
  }
}

TEST_CASE("an index table finds what it was given and nothing else as it grows") {
  const std::vector<int> objects(2000);
  IndexTable table;
  for (std::size_t i = 0; i < objects.size(); i += 2) table.insert(&objects[i], i);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    REQUIRE(table.find(&objects[i]) == (i % 2 == 0 ? i : IndexTable::absent));
  }
}
