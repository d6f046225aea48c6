// A pass of an inverse real transform. The first undoes real_bins.glsl as it loads, and the complex inverse is the
// forward transform between two conjugations.

#include "scoria/detail/fft/shaders/stockham.glsl"

#if IS_FIRST
Complex load_point(uint base, uint offset) {
  const uint position = base % AXIS_PITCH;
  const Complex low = load_element(base, offset);
  const Complex high = conjugate(load_element(base - 2 * position + AXIS - offset, 0));
  return conjugate(low + high - times_minus_i(multiply(low - high, conjugate(real_root(position, offset)))));
}
#else
#define load_point load_element
#endif

void store_point(uint base, uint offset, Complex value) {
  store_complex(base, offset, IS_LAST == 1 ? conjugate(value) : value);
}

#include "scoria/detail/fft/shaders/stockham_load_store.glsl"

void transform() {
  assign_threads(LOADS_ACROSS);
  load();
  transform_lines(false);
  store();
}
