#pragma once

// Scoria's own shader for powers of two in single precision. It keeps a tile in registers and passes it through shared
// memory in parts, so a tile can be several times the size of shared memory, and long or strided axes take fewer
// passes.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include <scoria/fft/shader.hpp>

namespace scoria::detail {

inline constexpr std::string_view stockham_glsl = R"glsl(
// A workgroup transforms LINES lines of LENGTH points, in stages of radix POINTS and a last of what remains. Before
// each stage and after the last, thread t of a line holds the points t + k * THREADS.
// A longer axis takes several dispatches, which relate to it as the stages do to a line.
const uint THREADS = LENGTH / POINTS;
const uint SLICES = AXIS / LENGTH;
layout(local_size_x = THREADS * LINES) in;

#if SPLITS_COMPLEX
shared float tile[LINES * PITCH];
#define COMPONENT(value, c) value[c]
#else
shared vec2 tile[LINES * PITCH];
#define COMPONENT(value, c) value
#endif

vec2 x[POINTS];
uint line, thread;

// Neighbouring threads take neighbouring lines or neighbouring points, whichever are adjacent in memory.
void take_seat(bool across_lines) {
  const uint id = gl_LocalInvocationID.x;
  line = across_lines ? id % LINES : id / THREADS;
  thread = across_lines ? id / LINES : id % THREADS;
}

// exp(-2 pi i k / n)
vec2 root(uint k, uint n) {
  const float angle = float(k) * (-6.283185307179586 / float(n));
  return vec2(cos(angle), sin(angle));
}

// For constant k and n.
vec2 turn(vec2 value, uint k, uint n) {
  if (k == 0) return value;
  if (4 * k == n) return vec2(value.y, -value.x);
  return multiply(value, root(k, n));
}

// POINTS / radix interleaved transforms of length radix, by decimation in frequency.
void butterflies(uint log_radix) {
  const uint count = POINTS >> log_radix;
  [[unroll]] for (uint level = 0; level < LOG_POINTS; ++level) {
    const uint reach = POINTS >> (level + 1);
    [[unroll]] for (uint k = 0; k < POINTS; ++k) {
      if (level < log_radix && (k & reach) == 0) {
        const vec2 difference = x[k] - x[k | reach];
        x[k] += x[k | reach];
        x[k | reach] = turn(difference, k % reach / count, 2 * reach / count);
      }
    }
  }
  vec2 sorted[POINTS];
  [[unroll]] for (uint k = 0; k < POINTS; ++k) {
    sorted[k] = x[k % count + (bitfieldReverse(k / count) >> (32 - log_radix)) * count];
  }
  [[unroll]] for (uint k = 0; k < POINTS; ++k) x[k] = sorted[k];
}

// `span` is the length of the transforms that earlier stages have completed.
void twiddle(uint span, uint radix) {
  const uint count = POINTS / radix;
  [[unroll]] for (uint k = 0; k < POINTS; ++k) {
    if (k >= count) {
      const float position = float(thread % span) + float(k % count * THREADS % span);
      const float angle = position * (-6.283185307179586 * float(k / count) / float(span * radix));
      x[k] = multiply(x[k], vec2(cos(angle), sin(angle)));
    }
  }
}

// Spreads a stride of POINTS over the banks.
uint padded(uint position) { return position + position / POINTS; }

void exchange(uint span, bool tile_in_use) {
  const uint position = thread / span * span * POINTS + thread % span;
  const uint part_written = PARTS == 1 ? 0 : position / (LENGTH / PARTS);
  const uint to = line * PITCH + padded(position % (LENGTH / PARTS));
  take_seat(STORES_ACROSS);
  const uint from = line * PITCH + padded(thread);
  vec2 received[POINTS];
  [[unroll]] for (uint turn = 0; turn < (SPLITS_COMPLEX + 1) * PARTS; ++turn) {
    const uint c = turn / PARTS, part = turn % PARTS;
    if (tile_in_use || turn > 0) barrier();
    if (part == part_written) {
      [[unroll]] for (uint k = 0; k < POINTS; ++k) tile[to + padded(k * span)] = COMPONENT(x[k], c);
    }
    barrier();
    [[unroll]] for (uint k = 0; k < POINTS / PARTS; ++k) {
      COMPONENT(received[part * (POINTS / PARTS) + k], c) = tile[from + padded(k * THREADS)];
    }
  }
  [[unroll]] for (uint k = 0; k < POINTS; ++k) x[k] = received[k];
}

void transform_lines(bool tile_in_use) {
  [[unroll]] for (uint done = 0; done < LOG_LENGTH; done += LOG_POINTS) {
    const uint log_radix = min(LOG_POINTS, LOG_LENGTH - done);
    if (done > 0) twiddle(1u << done, 1u << log_radix);
    butterflies(log_radix);
    if (done + LOG_POINTS < LOG_LENGTH) exchange(1u << done, tile_in_use || done > 0);
  }
}

// A line's slice of the axis, and the index of that axis's first point.
struct Origin { bool exists; uint slice; uint index; };

Origin find_origin() {
  const uint wanted = group_id.x * LINES + line;
  const bool exists = LINE_COUNT % LINES == 0 || wanted < LINE_COUNT;
  const uint n = exists ? wanted : 0;
  return Origin(exists, n / INNER % SLICES, n / (INNER * SLICES) * (AXIS * INNER) + n % INNER);
}

void load() {
  const Origin origin = find_origin();
  const uint first = origin.index + (origin.slice + thread * SLICES) * INNER;
  [[unroll]] for (uint k = 0; k < POINTS; ++k) {
    x[k] = origin.exists ? load_input(first + k * (THREADS * SLICES * INNER)) : vec2(0);
  }
  if (SPAN == 1) return;
  [[unroll]] for (uint k = 0; k < POINTS; ++k) {
    x[k] = multiply(x[k], root(origin.slice % SPAN * (thread + k * THREADS), SPAN * LENGTH));
  }
}

// The inverse transform is the forward one between two conjugations.
void convolve() {
  const uint first = find_origin().index % (AXIS * INNER) + thread * INNER;
  [[unroll]] for (uint k = 0; k < POINTS; ++k) {
    x[k] = multiply(x[k], Factors(arguments.factors).at[first + k * (THREADS * INNER)]) * vec2(1, -1);
  }
  transform_lines(true);
  [[unroll]] for (uint k = 0; k < POINTS; ++k) x[k] *= vec2(1, -1) / LENGTH;
}

void store() {
  const Origin origin = find_origin();
  if (!origin.exists) return;
  const uint first = origin.index + ((origin.slice / SPAN * LENGTH + thread) * SPAN + origin.slice % SPAN) * INNER;
  [[unroll]] for (uint k = 0; k < POINTS; ++k) store_output(first + k * (THREADS * SPAN * INNER), x[k]);
}

void transform() {
  take_seat(LOADS_ACROSS);
  load();
  transform_lines(false);
  if (CONVOLVES) convolve();
  store();
}
)glsl";

/// All powers of two.
struct StockhamSettings {
  /// For each thread. 0: this shader is not used.
  std::uint32_t points = 0;
  /// Points for each workgroup.
  std::uint32_t tile = 0;
  /// An axis that is longer takes several dispatches.
  std::uint32_t longest = 0;
};

[[nodiscard]] inline bool suits_stockham(const FftLines& lines) noexcept {
  return (lines.kind == FftKind::complex || lines.kind == FftKind::convolution) && !lines.is_double &&
         lines.length >= 16 && std::has_single_bit(lines.length);
}

/// One dispatch that takes an axis from transforms of `span` to transforms of `span * length`. No GLSL if the device
/// cannot hold the tile.
[[nodiscard]] inline FftStep stockham_step(const FftLines& axis, std::uint32_t span, std::uint32_t length,
                                           const StockhamSettings& settings, const VkPhysicalDeviceLimits& limits) {
  const std::uint32_t points = (std::min)(settings.points, length);
  const std::uint32_t lines = (std::max)(settings.tile / length, 1U);
  const bool loads_across = axis.inner > 1 || axis.length > length;
  const bool stores_across = axis.inner > 1 || span > 1;
  // Lines start in different banks.
  const auto pitch = [&](std::uint32_t parts, std::uint32_t banks) {
    const std::uint32_t padded = (length + length / points) / parts;
    return loads_across ? round_up(padded, banks) + (std::max)(banks / lines, 1U) : padded;
  };
  const bool splits_complex = lines * pitch(1, 16) * 8 > limits.maxComputeSharedMemorySize;
  std::uint32_t last_radix = length;
  while (last_radix > points) last_radix /= points;
  std::uint32_t parts = 1;
  while (parts <= last_radix && splits_complex && lines * pitch(parts, 32) * 4 > limits.maxComputeSharedMemorySize) {
    parts *= 2;
  }
  const std::uint32_t threads = length / points * lines;
  if (parts > last_radix ||
      threads > (std::min)(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0])) {
    return {};
  }

  const std::uint64_t line_count = axis.outer * axis.inner * (axis.length / length);
  const auto number = [](std::string_view name, std::uint64_t value) { return glsl_macro(name, value, "u"); };
  const auto flag = [](std::string_view name, bool value) { return glsl_macro(name, value ? "true" : "false"); };
  return {
      concat(number("AXIS", axis.length), number("INNER", axis.inner), number("LINE_COUNT", line_count),
             number("SPAN", span), number("LENGTH", length), glsl_macro("LOG_LENGTH", std::countr_zero(length), "u"),
             number("POINTS", points), glsl_macro("LOG_POINTS", std::countr_zero(points), "u"), number("LINES", lines),
             number("PARTS", parts), number("PITCH", pitch(parts, splits_complex ? 32 : 16)),
             glsl_macro("SPLITS_COMPLEX", splits_complex ? 1 : 0), flag("LOADS_ACROSS", loads_across),
             flag("STORES_ACROSS", stores_across), flag("CONVOLVES", axis.kind == FftKind::convolution), stockham_glsl),
      {static_cast<std::uint32_t>(divide_up(line_count, lines)), 1, 1},
      {}};
}

[[nodiscard]] inline FftProgram generate_stockham(const FftLines& axis, const StockhamSettings& settings,
                                                  const VkPhysicalDeviceLimits& limits) {
  FftProgram refused;
  refused.refusal = "the tile does not fit";
  const auto bits = static_cast<std::uint32_t>(std::countr_zero(axis.length));
  const std::uint32_t count = divide_up(bits, static_cast<std::uint32_t>(std::countr_zero(settings.longest)));
  if (count > 1 && axis.kind == FftKind::convolution) return refused;
  FftProgram program;
  for (std::uint32_t i = 0, done = 0; i < count; ++i) {
    const std::uint32_t taken = (bits - done) / (count - i);
    FftStep step = stockham_step(axis, 1U << done, 1U << taken, settings, limits);
    if (step.glsl.empty()) return refused;
    // The steps between the first and the last read one buffer and write the other.
    step.buffers = {i % 2 == 0 ? FftProgram::data : FftProgram::temporary,
                    i % 2 == 1 || i + 1 == count ? FftProgram::data : FftProgram::temporary};
    program.steps.push_back(std::move(step));
    done += taken;
  }
  if (count > 1) program.temporary_bytes = axis.outer * axis.length * axis.inner * 8;
  return program;
}

}  // namespace scoria::detail
