#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/text.hpp>

namespace scoria {

/// What `tune` found for one row of the tuning table. Settings are text such as ".threads = 256, .items = 9".
struct TunedRow {
  std::string name;
  /// The table's settings, and those that dispatchers take from now on.
  std::string table = {};
  std::string chosen = {};
  /// The table's time over that of `chosen`, as the geometric mean of the cases.
  double speedup = 1;
  /// How many settings ran, and the elements of the largest case. Both are 0 if the time or the memory ran out first.
  std::size_t tried = 0;
  std::size_t largest_count = 0;
  /// Settings that gave a wrong result. Any is a fault of Scoria or of the driver.
  std::vector<std::string> wrong = {};
  /// Whether `chosen` was written to the device's cache directory.
  bool saved = false;
};

struct TuningReport {
  std::vector<TunedRow> rows = {};
  double seconds = 0;

  [[nodiscard]] bool all_right() const noexcept {
    bool right = true;
    for (const TunedRow& row : rows) right = right && row.wrong.empty();
    return right;
  }
};

/// A line for each row, and under it the settings that beat the table's and those that were wrong.
[[nodiscard]] inline std::string to_string(const TuningReport& report) {
  using detail::concat;
  std::string text;
  for (const TunedRow& row : report.rows) {
    const bool changed = row.chosen != row.table;
    text += row.tried == 0 ? concat(row.name, ": not measured\n")
                           : concat(row.name, ": ",
                                    changed ? detail::fixed(row.speedup, 2) + " times as fast as the table's row"
                                            : "the table's row stays",
                                    " (", row.tried, " tried, on up to ", row.largest_count, " elements)\n");
    if (changed) text += concat("  {", row.chosen, "}\n");
    for (const std::string& settings : row.wrong) text += concat("  WRONG RESULT with {", settings, "}\n");
  }
  return text + concat("Tuning took ", detail::fixed(report.seconds, 1), " s.\n");
}

}  // namespace scoria
