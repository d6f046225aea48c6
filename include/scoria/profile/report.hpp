#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/core/linkage.hpp>

namespace scoria {

/// The device's time in a zone, a step or a command, over all its runs in one place.
struct ZoneStatistics {
  std::string name;
  /// The names from the outermost zone down to this one, joined by '/'.
  std::string path;
  std::uint32_t depth = 0;
  std::uint64_t count = 0;
  double total_nanoseconds = 0;
  /// Of the latest runs: see `ProfilerOptions::median_of`.
  double median_nanoseconds = 0;
  /// Of the total of all outermost zones, from 0 to 1.
  double share = 0;
  /// What the commands in it declared that they read plus what they write, over all runs.
  std::uint64_t bytes = 0;
  /// Whether every command in it is known to touch all that it declares. If not, `bytes` is only a bound.
  bool touches_all = true;

  /// 0 unless `touches_all`.
  [[nodiscard]] double gigabytes_per_second() const noexcept {
    return touches_all && total_nanoseconds > 0 ? static_cast<double>(bytes) / total_nanoseconds : 0;
  }
};

struct ProfileReport {
  /// Each is followed by those inside it, in the order in which they were first recorded.
  std::vector<ZoneStatistics> zones;

  /// Null if no such zone has finished.
  [[nodiscard]] const ZoneStatistics* find(std::string_view path) const noexcept;
};

/// A table. The names come last, so that no script or length upsets the columns.
[[nodiscard]] std::string to_string(const ProfileReport& report);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const ProfileReport& report) {
  return out << to_string(report);
}

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/profile/report.ipp>
#endif
