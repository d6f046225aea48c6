#pragma once

// Scoria's own shader for powers of two in single precision. It keeps a tile in registers and passes it through shared
// memory in parts, so a tile can be several times the size of shared memory, and long or strided axes take fewer
// passes.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include <scoria/detail/fft/chirp.hpp>
#include <scoria/detail/fft/shader.hpp>

namespace scoria::detail {

/// The first three are powers of two.
struct StockhamSettings {
  /// For each thread. 0: this shader is not used.
  std::uint32_t points = 0;
  /// Points for each workgroup.
  std::uint32_t tile = 0;
  /// An axis that is longer takes several dispatches.
  std::uint32_t longest = 0;
  /// The most shared memory to use. Less takes more barriers, but lets more workgroups run at once.
  std::uint32_t shared_bytes = UINT32_MAX;
};

[[nodiscard]] inline bool suits_stockham(const FftLines& lines) noexcept {
  if (lines.is_double || lines.length < 16) return false;
  if (!std::has_single_bit(lines.length)) return lines.kind == FftKind::complex && lines.inner == 1;
  return lines.kind == FftKind::complex || lines.kind == FftKind::convolution;
}

/// A macro that repeats its argument with a constant `index` from 0 to `count`. Drivers take many times as long to
/// unroll the equivalent loops.
[[nodiscard]] inline std::string repetition_macro(std::string_view name, std::string_view index, std::uint32_t count) {
  std::string copies;
  for (std::uint32_t i = 0; i < count; ++i) copies += concat("{ const uint ", index, " = ", i, "u; body } ");
  return glsl_macro(concat(name, "(body)"), copies);
}

/// A workgroup's lines, and how they pass through shared memory.
struct StockhamTile {
  StockhamTile(std::uint32_t line_length, bool across_lines, const StockhamSettings& settings,
               const VkPhysicalDeviceLimits& limits)
      : length(line_length),
        points((std::min)(settings.points, length)),
        lines((std::max)(settings.tile / length, 1U)),
        across(across_lines) {
    while (last_radix > points) {
      last_radix /= points;
      ++full_stages;
    }
    const std::uint32_t wanted = (std::min)(settings.shared_bytes, limits.maxComputeSharedMemorySize);
    splits_complex = shared_bytes() > wanted;
    while (parts < last_radix && shared_bytes() > wanted) parts *= 2;
    const std::uint32_t most_threads =
        (std::min)(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
    fits = shared_bytes() <= limits.maxComputeSharedMemorySize && length / points * lines <= most_threads;
  }

  /// Lines that neighbouring threads take start in different banks.
  [[nodiscard]] std::uint32_t pitch() const noexcept {
    const std::uint32_t banks = splits_complex ? 32 : 16;
    const std::uint32_t padded = (length + length / points) / parts;
    return across ? round_up(padded, banks) + (std::max)(banks / lines, 1U) : padded;
  }

  [[nodiscard]] std::uint32_t shared_bytes() const noexcept { return lines * pitch() * (splits_complex ? 4 : 8); }

  [[nodiscard]] std::string macros() const {
    const auto log = [](std::uint32_t value) { return static_cast<std::uint32_t>(std::countr_zero(value)); };
    return concat(
        glsl_number("LENGTH", length), glsl_number("POINTS", points), glsl_number("LOG_POINTS", log(points)),
        glsl_number("LOG_LAST_RADIX", log(last_radix)), glsl_number("LINES", lines), glsl_number("PARTS", parts),
        glsl_number("PITCH", pitch()), glsl_macro("SPLITS_COMPLEX", splits_complex ? 1 : 0),
        glsl_flag("LOADS_ACROSS", across), repetition_macro("EACH_POINT", "k", points),
        repetition_macro("EACH_POINT_OF_PART", "k", points / parts), repetition_macro("EACH_PAIR", "pair", points / 2),
        repetition_macro("EACH_LEVEL", "level", log(points)),
        repetition_macro("EACH_LAST_LEVEL", "level", log(last_radix)),
        repetition_macro("EACH_ROUND", "round_index", parts * (splits_complex ? 2 : 1)),
        repetition_macro("EACH_FULL_STAGE", "stage", full_stages));
  }

  std::uint32_t length;
  std::uint32_t points;
  std::uint32_t lines;
  bool across;
  std::uint32_t last_radix = length;
  std::uint32_t full_stages = 0;
  /// Real and imaginary parts take turns, and so do `parts` stretches of each line.
  bool splits_complex = false;
  std::uint32_t parts = 1;
  bool fits = false;
};

/// One dispatch that takes an axis from transforms of `span` to transforms of `span * tile.length`.
[[nodiscard]] inline FftPass stockham_pass(const FftLines& axis, std::uint32_t span, const StockhamTile& tile) {
  const std::uint64_t line_count = axis.outer * axis.inner * divide_up(axis.length, tile.length);
  return {
      concat(glsl_number("AXIS", axis.length), glsl_number("INNER", axis.inner), glsl_number("LINE_COUNT", line_count),
             glsl_number("SPAN", span), glsl_flag("STORES_ACROSS", axis.inner > 1 || span > 1),
             glsl_flag("CONVOLVES", axis.kind == FftKind::convolution),
             glsl_macro("CHIRPS", axis.length < tile.length ? 1 : 0), tile.macros(), glsl_file("stockham")),
      {static_cast<std::uint32_t>(divide_up(line_count, tile.lines)), 1, 1},
      {}};
}

[[nodiscard]] inline FftCode tile_refusal() {
  FftCode refused;
  refused.refusal = "the tile does not fit";
  return refused;
}

/// Rows of any length, as a convolution in one dispatch.
[[nodiscard]] inline FftCode generate_bluestein(const FftLines& axis, const StockhamSettings& settings,
                                                const VkPhysicalDeviceLimits& limits) {
  if (chirp_period(axis.length) > settings.longest) return tile_refusal();
  const StockhamTile tile(static_cast<std::uint32_t>(chirp_period(axis.length)), false, settings, limits);
  if (!tile.fits) return tile_refusal();
  FftCode code;
  code.buffers.push_back(as_float_table(chirp(static_cast<std::size_t>(axis.length))));
  code.buffers.push_back(as_float_table(chirp_spectrum(static_cast<std::size_t>(axis.length))));
  code.passes.push_back(stockham_pass(axis, 1, tile));
  code.passes[0].buffers = {FftCode::data, FftCode::data, FftCode::first_table, FftCode::first_table + 1};
  return code;
}

[[nodiscard]] inline FftCode generate_stockham(const FftLines& axis, const StockhamSettings& settings,
                                               const VkPhysicalDeviceLimits& limits) {
  if (!std::has_single_bit(axis.length)) return generate_bluestein(axis, settings, limits);
  const auto bits = static_cast<std::uint32_t>(std::countr_zero(axis.length));
  const std::uint32_t count = divide_up(bits, static_cast<std::uint32_t>(std::countr_zero(settings.longest)));
  if (count > 1 && axis.kind == FftKind::convolution) return tile_refusal();
  FftCode code;
  for (std::uint32_t i = 0, done = 0; i < count; ++i) {
    const std::uint32_t taken = (bits - done) / (count - i);
    const StockhamTile tile(1U << taken, axis.inner > 1 || count > 1, settings, limits);
    if (!tile.fits) return tile_refusal();
    FftPass pass = stockham_pass(axis, 1U << done, tile);
    // The passes between the first and the last read one buffer and write the other.
    pass.buffers = {i % 2 == 0 ? FftCode::data : FftCode::temporary,
                    i % 2 == 1 || i + 1 == count ? FftCode::data : FftCode::temporary};
    code.passes.push_back(std::move(pass));
    done += taken;
  }
  if (count > 1) code.temporary_bytes = axis.outer * axis.length * axis.inner * 8;
  return code;
}

}  // namespace scoria::detail
