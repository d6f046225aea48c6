#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace scoria {

struct TuningProgress {
  /// The row that is being measured; empty at the end.
  std::string_view row;
  /// Rises from 0 to 1.
  double fraction = 0;
};

struct TuneOptions {
  /// The rows to measure, by name or by the part before a dot: "sort", "sort.32", "scan.64". Empty: all.
  std::vector<std::string> rows = {};
  /// The rows share this time. What has begun when it ends is finished, which can take some seconds more.
  std::chrono::duration<double> time_limit = std::chrono::seconds(45);
  /// Called on the thread that called `tune`. What it throws ends the tuning, and the finished rows are kept.
  std::function<void(const TuningProgress&)> on_progress = {};
};

}  // namespace scoria
