// A workgroup transforms LINES lines of LENGTH points, in stages of radix POINTS and a last of what remains. Before
// each stage and after the last, thread t of a line holds the points t + k * THREADS.
// A longer axis takes several dispatches, which relate to it as the stages do to a line. With CHIRPS, the axis
// is shorter than a line and is transformed by Bluestein's algorithm.
// The macros in capitals that no file here defines come from ../stockham.hpp and ../shader.hpp.

#include "scoria/detail/fft/shaders/stockham_tile.glsl"
#include "scoria/detail/fft/shaders/stockham_butterflies.glsl"
#include "scoria/detail/fft/shaders/stockham_exchange.glsl"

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

#include "scoria/detail/fft/shaders/stockham_load_store.glsl"

// The inverse transform is the forward one between two conjugations.
void convolve(uvec2 factors) {
  EACH_POINT(x[k] = multiply(x[k], Factors(factors).at[k * (THREADS * INNER)]) * vec2(1, -1);)
  // Adds a zero that the compiler cannot see. It would otherwise keep every twiddle of the first transform for the
  // second, and run out of registers.
  thread += arguments.source_sign.y;
  transform_lines(true);
  EACH_POINT(x[k] *= vec2(1, -1) / LENGTH;)
}

#if CHIRPS
// The chirp is zero past the axis, so a thread there may load any point of its line.
void transform() {
  assign_threads(false);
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
  assign_threads(LOADS_ACROSS);
  load();
  transform_lines(false);
  if (CONVOLVES) {
    const uint first = find_origin().index % (AXIS * INNER) + thread * INNER;
    convolve(advance(arguments.factors, first * COMPLEX_BYTES));
  }
  store();
}
#endif
