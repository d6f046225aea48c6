#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/text.hpp>
#include <scoria/profile/report.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE const ZoneStatistics* ProfileReport::find(std::string_view path) const noexcept {
  for (const ZoneStatistics& zone : zones) {
    if (zone.path == path) return &zone;
  }
  return nullptr;
}

SCORIA_DETAIL_INLINE std::string to_string(const ProfileReport& report) {
  std::string table;
  const auto cell = [&](std::size_t width, std::string_view text) {
    table.append(text.size() < width ? width - text.size() : 0, ' ').append(text).append("  ");
  };
  const auto row = [&](std::string_view count, std::string_view median, std::string_view share, std::string_view rate) {
    cell(7, count);
    cell(11, median);
    cell(6, share);
    cell(7, rate);
  };
  row("count", "median us", "share", "GB/s");
  table += "zone\n";
  for (const ZoneStatistics& zone : report.zones) {
    const double rate = zone.gigabytes_per_second();
    row(detail::concat(zone.count), detail::fixed(zone.median_nanoseconds / 1000, 1),
        detail::fixed(100 * zone.share, 1) + '%', rate > 0 ? detail::fixed(rate, 1) : "-");
    table += std::string(std::size_t{2} * zone.depth, ' ') + detail::escape(zone.name) + '\n';
  }
  return table;
}

}  // namespace scoria
