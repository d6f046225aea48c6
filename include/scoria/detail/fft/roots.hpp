#pragma once

// Tables that the host computes for Scoria's own shaders. None is longer than two tiles.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include <scoria/detail/fft/shader.hpp>

namespace scoria::detail {

using HostSignal = std::vector<std::complex<double>>;

/// exp(-2 pi i k / n)
[[nodiscard]] inline std::complex<double> root_of_unity(std::uint64_t k, std::uint64_t n) {
  const long double turns = static_cast<long double>(k) / static_cast<long double>(n);
  return std::complex<double>(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * turns));
}

[[nodiscard]] inline HostSignal roots_of_unity(std::uint64_t period) {
  HostSignal roots;
  for (std::uint64_t k = 0; k < period; ++k) roots.push_back(root_of_unity(k, period));
  return roots;
}

/// Declares the roots of `period` as constants. They are printed as integers, which no locale changes.
[[nodiscard]] inline std::string root_constants(const std::string& name, std::uint32_t period) {
  std::string glsl = concat("const Complex ", name, "[] = {");
  for (const std::complex<double>& root : roots_of_unity(period)) {
    glsl += concat("Complex(dvec2(", std::llround(std::ldexp(root.real(), 60)), ".lf, ",
                   std::llround(std::ldexp(root.imag(), 60)), ".lf) / ", std::uint64_t{1} << 60U, ".lf), ");
  }
  return glsl + "};\n";
}

/// Gives `code` a table, unless it has the same one already. Returns its index among the buffers.
[[nodiscard]] inline std::size_t add_table(FftCode& code, const HostSignal& values, bool is_double) {
  std::string bytes;
  const auto append = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
  for (const std::complex<double>& value : values) is_double ? append(value) : append(std::complex<float>(value));
  const auto index = static_cast<std::size_t>(std::ranges::find(code.buffers, bytes) - code.buffers.begin());
  if (index == code.buffers.size()) code.buffers.push_back(bytes);
  return index;
}

}  // namespace scoria::detail
