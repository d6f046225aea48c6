#pragma once

#include <string_view>

namespace scoria::detail {

/// The macros in capitals that it does not define come from stockham.hpp and shader.hpp.
inline constexpr std::string_view stockham_glsl = R"glsl(
// A workgroup transforms LINES lines of LENGTH points, in stages of radix POINTS and a last of what remains. Before
// each stage and after the last, thread t of a line holds the points t + k * THREADS.
// A longer axis takes several dispatches, which relate to it as the stages do to a line. With CHIRPS, the axis
// is shorter than a line and is transformed by Bluestein's algorithm.
const uint THREADS = LENGTH / POINTS;
const uint SLICES = CHIRPS == 1 ? 1 : AXIS / LENGTH;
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
#define ROOT(k, n) vec2(cos(float(k) * (6.283185307179586 / (n))), -sin(float(k) * (6.283185307179586 / (n))))
// The low `bits` of k, of at most 6, in reverse.
#define REVERSED(k, bits) \
  ((((k) & 1) << 5 | ((k) & 2) << 3 | ((k) & 4) << 1 | ((k) & 8) >> 1 | ((k) & 16) >> 3 | ((k) & 32) >> 5) >> 6 - bits)

// POINTS >> log_radix interleaved transforms, by decimation in frequency.
#define BUTTERFLIES(log_radix, EACH_OF_ITS_LEVELS)                                              \
  const uint count = POINTS >> log_radix;                                                       \
  EACH_OF_ITS_LEVELS(EACH_PAIR(                                                                 \
    const uint reach = POINTS >> level + 1;                                                     \
    const uint low = pair / reach * 2 * reach + pair % reach;                                   \
    const uint k = pair % reach / count;                                                        \
    const uint n = 2 * reach / count;                                                           \
    const vec2 d = x[low] - x[low + reach];                                                     \
    x[low] += x[low + reach];                                                                   \
    x[low + reach] = k == 0 ? d : 4 * k == n ? vec2(d.y, -d.x) : multiply(d, ROOT(k, n));       \
  ))                                                                                            \
  vec2 sorted[POINTS];                                                                          \
  EACH_POINT(sorted[k] = x[k % count + REVERSED(k / count, log_radix) * count];)                \
  EACH_POINT(x[k] = sorted[k];)

void butterflies() { BUTTERFLIES(LOG_POINTS, EACH_LEVEL) }
void last_butterflies() { BUTTERFLIES(LOG_LAST_RADIX, EACH_LAST_LEVEL) }

// `span` is the length of the transforms that earlier stages have completed.
void twiddle(uint span, uint radix) {
  const uint count = POINTS / radix;
  EACH_POINT(if (k >= count) {
    const float position = float(thread % span) + float(k % count * THREADS % span);
    const float angle = position * (-6.283185307179586 * float(k / count) / float(span * radix));
    x[k] = multiply(x[k], vec2(cos(angle), sin(angle)));
  })
}

// Spreads a stride of POINTS over the banks.
#define PADDED(position) ((position) + (position) / POINTS)

void exchange(uint span, bool tile_in_use) {
  const uint position = thread / span * span * POINTS + thread % span;
  const uint part_written = PARTS == 1 ? 0 : position / (LENGTH / PARTS);
  const uint to = line * PITCH + PADDED(position % (LENGTH / PARTS));
  const uint step = PADDED(span);
  if (STORES_ACROSS != LOADS_ACROSS) take_seat(STORES_ACROSS);
  const uint from = line * PITCH + PADDED(thread);
  vec2 received[POINTS];
  EACH_TURN(
    const uint c = turn / PARTS; const uint part = turn % PARTS;
    if (tile_in_use || turn > 0) barrier();
    if (part == part_written) { EACH_POINT(tile[to + k * step] = COMPONENT(x[k], c);) }
    barrier();
    EACH_POINT_OF_PART(COMPONENT(received[part * (POINTS / PARTS) + k], c) = tile[from + PADDED(k * THREADS)];)
  )
  EACH_POINT(x[k] = received[k];)
}

void transform_lines(bool tile_in_use) {
  EACH_FULL_STAGE(
    const uint span = 1u << stage * LOG_POINTS;
    if (stage > 0) twiddle(span, POINTS);
    butterflies();
    exchange(span, tile_in_use || stage > 0);
  )
  if (LENGTH > POINTS) twiddle(LENGTH >> LOG_LAST_RADIX, 1u << LOG_LAST_RADIX);
  last_butterflies();
}

// A line's slice of the axis, and the index of that axis's first point.
struct Origin { bool exists; uint slice; uint index; };

Origin find_origin() {
  const uint wanted = group_id.x * LINES + line;
  const bool exists = LINE_COUNT % LINES == 0 || wanted < LINE_COUNT;
  const uint n = exists ? wanted : LINE_COUNT - 1;  // A spare thread loads, unheeded, what the last line's do.
  return Origin(exists, n / INNER % SLICES, n / (INNER * SLICES) * (AXIS * INNER) + n % INNER);
}

void load() {
  const Origin origin = find_origin();
  const uint first = origin.index + (origin.slice + thread * SLICES) * INNER;
  EACH_POINT(x[k] = load_element(first, k * (THREADS * SLICES * INNER));)
  if (SPAN == 1) return;
  const float step = float(origin.slice % SPAN) * (-6.283185307179586 / (float(SPAN) * LENGTH));
  EACH_POINT(
    const float angle = step * (float(thread) + k * THREADS);
    x[k] = multiply(x[k], vec2(cos(angle), sin(angle)));
  )
}

// The inverse transform is the forward one between two conjugations.
void convolve(uvec2 factors) {
  EACH_POINT(x[k] = multiply(x[k], Factors(factors).at[k * (THREADS * INNER)]) * vec2(1, -1);)
  // Adds a zero that the compiler cannot see. It would otherwise keep every twiddle of the first transform for the
  // second, and run out of registers.
  thread += arguments.source_sign.y;
  transform_lines(true);
  EACH_POINT(x[k] *= vec2(1, -1) / LENGTH;)
}

void store() {
  const Origin origin = find_origin();
  if (!origin.exists) return;
  const uint first = origin.index + ((origin.slice / SPAN * LENGTH + thread) * SPAN + origin.slice % SPAN) * INNER;
  EACH_POINT(store_element(first, k * (THREADS * SPAN * INNER), x[k]);)
}

#if CHIRPS
// The chirp is zero past the axis, so a thread there may load any point of its line.
void transform() {
  take_seat(false);
  const Origin origin = find_origin();
  const uvec2 chirp = advance(arguments.tables[0], thread * COMPLEX_BYTES);
  EACH_POINT(
    const bool inside = thread + k * THREADS < AXIS;
    if (k * THREADS >= AXIS) x[k] = vec2(0);
    else if ((k + 1) * THREADS <= AXIS) x[k] = load_element(origin.index + thread, k * THREADS);
    else x[k] = load_element(origin.index, inside ? thread + k * THREADS : 0);
  )
  EACH_POINT(if (k * THREADS < AXIS) x[k] = multiply(x[k], Factors(chirp).at[k * THREADS]);)
  transform_lines(false);
  convolve(advance(arguments.tables[1], thread * COMPLEX_BYTES));
  // From the new `thread`, so that the chirp is loaded again rather than kept in registers.
  const uvec2 again = advance(arguments.tables[0], thread * COMPLEX_BYTES);
  EACH_POINT(if (k * THREADS < AXIS) x[k] = multiply(x[k], Factors(again).at[k * THREADS]);)
  if (!origin.exists) return;
  EACH_POINT(if (k * THREADS < AXIS && thread + k * THREADS < AXIS) {
    store_element(origin.index + thread, k * THREADS, x[k]);
  })
}
#else
void transform() {
  take_seat(LOADS_ACROSS);
  load();
  transform_lines(false);
  if (CONVOLVES) {
    const uint first = find_origin().index % (AXIS * INNER) + thread * INNER;
    convolve(advance(arguments.factors, first * COMPLEX_BYTES));
  }
  store();
}
#endif
)glsl";

}  // namespace scoria::detail
