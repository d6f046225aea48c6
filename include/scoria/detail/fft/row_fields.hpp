#pragma once

#include <scoria/detail/dispatch/measured_rows.hpp>
#include <scoria/fft/tuning.hpp>

namespace scoria::detail {

inline constexpr const char* fft_row = "fft";

template <>
struct RowFields<FftTuning> {
  static void each(FftTuning& tuning, auto visit) {
    visit("thread_bytes", tuning.thread_bytes);
    visit("tile_bytes", tuning.tile_bytes);
    visit("shared_bytes", tuning.shared_bytes);
  }
};

}  // namespace scoria::detail
