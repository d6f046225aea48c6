// A pass of a complex transform, or the whole of a convolution along one axis.

#include "scoria/detail/fft/shaders/stockham.glsl"
#define load_point load_complex
#define store_point store_complex
#include "scoria/detail/fft/shaders/stockham_load_store.glsl"
#if CONVOLVES
#include "scoria/detail/fft/shaders/convolve.glsl"
#endif

void transform() {
  assign_threads(LOADS_ACROSS);
  load();
  transform_lines(false);
#if CONVOLVES
  const uint first = find_origin().index % AXIS_PITCH + thread * INNER;
  convolve(advance(arguments.factors, first * COMPLEX_BYTES), true);
#endif
  store();
}
