#pragma once

#include <scoria/detail/dispatch/measured_rows.hpp>

// Their header includes this one, through its definitions.
namespace scoria {
struct ScanTuning;
struct ReduceTuning;
}  // namespace scoria

namespace scoria::detail {

inline constexpr const char* scan_row = "scan.32";
inline constexpr const char* wide_scan_row = "scan.64";
inline constexpr const char* segmented_scan_row = "scan.segments";
inline constexpr const char* select_row = "select";
inline constexpr const char* reduce_row = "reduce";

template <>
struct RowFields<ScanTuning> {
  static void each(auto& tuning, auto visit) {
    visit("threads", tuning.threads);
    visit("items", tuning.items);
    visit("window", tuning.window);
    visit("tickets", tuning.tickets);
    visit("fewest_tiles", tuning.fewest_tiles);
  }
};

template <>
struct RowFields<ReduceTuning> {
  static void each(auto& tuning, auto visit) {
    visit("threads", tuning.threads);
    visit("items", tuning.items);
    visit("fewest_tiles", tuning.fewest_tiles);
  }
};

}  // namespace scoria::detail
