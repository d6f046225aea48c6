// Precedes each kind of pass, which defines `load_points` and, unless it SEPARATES_BINS, `store_points`. Then come the
// files of its stages and exchanges, whose functions STEPS calls in turn, and stockham_main.glsl.
//
// The macros in capitals that no file here defines come from ../stockham_text.hpp, ../stockham.hpp and ../shader.hpp.
// Those named EACH repeat their last argument, with their first as a constant that counts from 0.

#include "scoria/detail/fft/shaders/roots.glsl"
#include "scoria/detail/fft/shaders/tile.glsl"
#include "scoria/detail/fft/shaders/butterflies.glsl"

#define EACH_LOADED(body) EACH_FIRST_POINT(q, body)
#define EACH_STORED(body) EACH_LAST_POINT(q, body)

void load_complex_points(Place at, out Complex v[FIRST_RADIX]) {
  const uint first = input_index(at);
  EACH_LOADED(v[q] = load_complex(first, q * LOAD_STEP);)
}

// The `factor` of the imaginary parts is -1 at the end of an inverse transform.
void store_complex_points(Place at, Complex v[LAST_RADIX], Complex factor) {
  const uint first = output_index(at);
  EACH_STORED(store_complex(first, q * STORE_STEP, v[q] * factor);)
}

// For the end of a convolution.
const Complex BACK = Complex(1, -1) / LENGTH;
