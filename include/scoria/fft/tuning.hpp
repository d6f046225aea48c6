#pragma once

#include <cstdint>
#include <vector>

#include <scoria/device/info.hpp>
#include <scoria/fft/stockham.hpp>

namespace scoria::detail {

/// How to transform one axis: with Scoria's own shader if that has settings, and otherwise with VkFFT.
struct FftTuning {
  StockhamSettings stockham = {};
  VkfftSettings vkfft = {};
};

/// The settings that Planning::estimate uses.
[[nodiscard]] inline FftTuning usual_tuning(const DeviceInfo& /*device*/, const FftLines& /*lines*/) { return {}; }

/// What to try, in order, until one can be planned.
[[nodiscard]] inline std::vector<FftTuning> fallback_tunings(const DeviceInfo& device, const FftLines& lines) {
  return {usual_tuning(device, lines), {}, {.vkfft = {.largest_rader_prime = 17}}};
}

/// What Planning::measure compares with the usual settings.
[[nodiscard]] inline std::vector<FftTuning> candidate_tunings(const FftLines& lines) {
  std::vector<FftTuning> tunings{{}, {.vkfft = {.coalesced_memory = 128}}, {.vkfft = {.aim_threads = 256}}};
  if (suits_stockham(lines)) {
    tunings.push_back({.stockham = {16, 4096, 256}});
    tunings.push_back({.stockham = {32, 8192, 1024}});
    tunings.push_back({.stockham = {32, 16384, 16384}});
  }
  return tunings;
}

}  // namespace scoria::detail
