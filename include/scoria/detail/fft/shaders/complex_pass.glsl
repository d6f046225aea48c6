// A pass of a complex transform or a real one of even length, or the whole of a convolution along one axis.

#include "scoria/detail/fft/shaders/stockham.glsl"

#define load_points load_complex_points

uvec2 find_factors(Place at) { return advance(arguments.factors, (at.point * INNER + at.column) * COMPLEX_BYTES); }
Complex factor_at(uvec2 first, uint offset) { return AS_FACTOR(Factors(first).at[offset]); }

void store_points(Place at, Complex v[LAST_RADIX]) { store_complex_points(at, v, CONVOLVES ? BACK : Complex(1)); }
