#pragma once

// Tables that the host computes for Scoria's own shaders. None is longer than a tile, or than 2^18 + 2^12.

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

/// A table has every root of a period up to `direct_roots`. For a longer one it has the first `fine_roots` and then
/// each multiple of that, and a shader multiplies two.
inline constexpr std::uint32_t direct_roots = 16384;
inline constexpr std::uint32_t fine_roots = 4096;

[[nodiscard]] inline HostSignal roots_of_unity(std::uint64_t period) {
  const bool is_direct = period <= direct_roots;
  HostSignal roots;
  for (std::uint64_t k = 0; k < (is_direct ? period : fine_roots); ++k) roots.push_back(root_of_unity(k, period));
  for (std::uint64_t k = 0; !is_direct && k < period; k += fine_roots) roots.push_back(root_of_unity(k, period));
  return roots;
}

/// What shaders/roots.glsl needs.
[[nodiscard]] inline std::string root_macros(const FftLines& lines) {
  return glsl_macro("TABLES", lines.needs_tables ? 1 : 0) + glsl_number("DIRECT_ROOTS", direct_roots) +
         glsl_number("FINE_ROOTS", fine_roots);
}

/// Declares the constants `roots_<radix>`. They are printed as integers, which no locale changes.
[[nodiscard]] inline std::string root_constants(std::uint32_t radix) {
  std::string glsl = concat("const Complex roots_", radix, "[] = {");
  for (const std::complex<double>& root : roots_of_unity(radix)) {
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
