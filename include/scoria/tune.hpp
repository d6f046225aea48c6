#pragma once

// Measures the tuning table's rows on the GPU at hand. It is defined in place, and no part of <scoria/scoria.hpp>.

#include <scoria/detail/tune/algorithm_rows.hpp>
#include <scoria/detail/tune/sort_rows.hpp>
#include <scoria/detail/tune/tuner.hpp>
#include <scoria/device/device.hpp>
#include <scoria/tune/options.hpp>
#include <scoria/tune/report.hpp>

// The FFT needs VkFFT and glslang. Whether a program has them changes only a default argument.
#if defined(SCORIA_FFT_COMPILED) || defined(SCORIA_DETAIL_FFT_WITH_DEFINITIONS)
#include <scoria/detail/tune/fft_rows.hpp>
#define SCORIA_DETAIL_FFT_ROWS detail::add_fft_rows
#else
#define SCORIA_DETAIL_FFT_ROWS nullptr
#endif

namespace scoria {

/// Times a few settings for each row on made-up data, and checks every result. Settings replace the table's only if
/// they are faster on the whole and in no case slower. Dispatchers that are made afterwards take them, as do those of
/// later runs with the same cache directory, device and driver.
///
/// The FFT's row is among them if the program links `scoria::fft` or includes <scoria/fft.hpp> first. The device should
/// be otherwise idle.
inline TuningReport tune(const Device& device, const TuneOptions& options = {},
                         void (*add_fft_rows)(detail::Tuner&) = SCORIA_DETAIL_FFT_ROWS) {
  detail::Tuner tuner(device, options);
  detail::add_algorithm_rows(tuner);
  if (add_fft_rows != nullptr) add_fft_rows(tuner);
  // Last, since they take the longest to compile and may use up the time.
  detail::add_sort_rows(tuner);
  return tuner.run();
}

}  // namespace scoria

#undef SCORIA_DETAIL_FFT_ROWS
