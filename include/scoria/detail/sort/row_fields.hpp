#pragma once

#include <cstddef>
#include <string>

#include <scoria/detail/dispatch/measured_rows.hpp>

// Its header includes this one, through its definitions.
namespace scoria {
struct SortTuning;
}

namespace scoria::detail {

/// Empty for the sizes that `tune` does not measure.
[[nodiscard]] inline std::string sort_row(std::size_t key_bytes, std::size_t value_bytes) {
  if ((key_bytes != 4 && key_bytes != 8) || (value_bytes != 0 && value_bytes != 4)) return {};
  return concat("sort.", 8 * key_bytes, value_bytes == 0 ? ".keys" : ".pairs");
}

template <>
struct RowFields<SortTuning> {
  static void each(auto& tuning, auto visit) {
    visit("path", tuning.path);
    visit("lanes", tuning.lanes);
    visit("pass.threads", tuning.pass.threads);
    visit("pass.rows", tuning.pass.rows);
    visit("short_pass.threads", tuning.short_pass.threads);
    visit("short_pass.rows", tuning.short_pass.rows);
    visit("short_pass_below", tuning.short_pass_below);
    visit("pass_groups", tuning.pass_groups);
    visit("look_ahead", tuning.look_ahead);
    visit("patience", tuning.patience);
    visit("tickets", tuning.tickets);
    visit("histogram.threads", tuning.histogram.threads);
    visit("histogram.rows", tuning.histogram.rows);
    visit("histogram_copies", tuning.histogram_copies);
    visit("histogram_groups", tuning.histogram_groups);
    visit("small_local.threads", tuning.small_local.threads);
    visit("small_local.rows", tuning.small_local.rows);
    visit("local.threads", tuning.local.threads);
    visit("local.rows", tuning.local.rows);
    visit("large_local.threads", tuning.large_local.threads);
    visit("large_local.rows", tuning.large_local.rows);
    visit("merge_up_to", tuning.merge_up_to);
    visit("finish_from", tuning.finish_from);
    visit("sweep_up_to", tuning.sweep_up_to);
    visit("partition.threads", tuning.partition.threads);
    visit("partition.rows", tuning.partition.rows);
    visit("partition_groups", tuning.partition_groups);
    visit("partition_batch", tuning.partition_batch);
    visit("sweep_above", tuning.sweep_above);
    visit("merge_pieces_below", tuning.merge_pieces_below);
  }
};

}  // namespace scoria::detail
