#pragma once

// The tables of Bluestein's algorithm, which writes a transform of any length as a convolution with a chirp.

#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

namespace scoria::detail {

using HostSignal = std::vector<std::complex<double>>;

/// The length of that convolution.
[[nodiscard]] inline std::uint64_t chirp_period(std::uint64_t length) noexcept { return std::bit_ceil(2 * length - 1); }

/// exp(-pi i k^2 / length), followed by zeros up to the period.
[[nodiscard]] inline HostSignal chirp(std::size_t length) {
  HostSignal values(static_cast<std::size_t>(chirp_period(length)));
  for (std::size_t k = 0; k < length; ++k) {
    values[k] =
        std::polar(1.0, -std::numbers::pi * static_cast<double>(k * k % (2 * length)) / static_cast<double>(length));
  }
  return values;
}

/// The transform of the chirp's conjugate, mirrored about zero.
[[nodiscard]] inline HostSignal chirp_spectrum(std::size_t length) {
  HostSignal values = chirp(length);
  const std::size_t period = values.size();
  for (std::size_t k = 1; k < length; ++k) values[period - k] = values[k] = std::conj(values[k]);
  HostSignal next(period);
  for (std::size_t span = 1; span < period; span *= 2, values.swap(next)) {
    for (std::size_t k = 0; k < span; ++k) {
      const auto root = std::polar(1.0, -std::numbers::pi * static_cast<double>(k) / static_cast<double>(span));
      for (std::size_t i = k; i < period / 2; i += span) {
        next[2 * i - k] = values[i] + root * values[i + period / 2];
        next[2 * i - k + span] = values[i] - root * values[i + period / 2];
      }
    }
  }
  return values;
}

[[nodiscard]] inline std::string as_float_table(const HostSignal& values) {
  std::string bytes;
  for (const std::complex<double>& value : values) {
    const std::complex<float> single(value);
    bytes.append(reinterpret_cast<const char*>(&single), sizeof single);
  }
  return bytes;
}

}  // namespace scoria::detail
