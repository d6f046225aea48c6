// A pass of a real transform of odd length, in either direction.

#include "scoria/detail/fft/shaders/stockham.glsl"
#include "scoria/detail/fft/shaders/signal.glsl"

#if IS_FIRST
void load_points(Place at, out Complex v[FIRST_RADIX]) {
  EACH_LOADED(v[q] = load_signal(at.row, q * LOAD_DOWN, at.k, q * LOAD_ALONG);)
}
#else
#define load_points load_complex_points
#endif

void store_points(Place at, Complex v[LAST_RADIX]) {
#if IS_LAST
  EACH_STORED(store_signal(at.row, at.k, q * STORE_ALONG, v[q]);)
#else
  store_complex_points(at, v, Complex(1));
#endif
}
