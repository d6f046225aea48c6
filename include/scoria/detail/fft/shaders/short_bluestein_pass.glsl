// Bluestein's algorithm for rows of AXIS whose convolution fits a tile. The tables are the chirp and its spectrum.

#include "scoria/detail/fft/shaders/stockham.glsl"
#include "scoria/detail/fft/shaders/convolve.glsl"

// The chirp is zero past the axis, so a thread there may load any point of its line.
void transform() {
  assign_threads(false);
  const Origin origin = find_origin();
  const uvec2 chirp = advance(arguments.tables[0], thread * COMPLEX_BYTES);
  EACH_POINT(
    const bool inside = thread + k * THREADS < AXIS;
    if (k * THREADS >= AXIS) x[k] = Complex(0);
    else if ((k + 1) * THREADS <= AXIS) x[k] = load_element(origin.index + thread, k * THREADS);
    else x[k] = load_element(origin.index, inside ? thread + k * THREADS : 0);
  )
  EACH_POINT(if (k * THREADS < AXIS) x[k] = multiply(x[k], Factors(chirp).at[k * THREADS]);)
  transform_lines(false);
  convolve(advance(arguments.tables[1], thread * COMPLEX_BYTES), false);
  // From the new `thread`, so that the chirp is loaded again rather than kept in registers.
  const uvec2 again = advance(arguments.tables[0], thread * COMPLEX_BYTES);
  EACH_POINT(if (k * THREADS < AXIS) x[k] = multiply(x[k], Factors(again).at[k * THREADS]);)
  if (!origin.exists) return;
  EACH_POINT(if (k * THREADS < AXIS && thread + k * THREADS < AXIS) {
    store_element(origin.index + thread, k * THREADS, x[k]);
  })
}
