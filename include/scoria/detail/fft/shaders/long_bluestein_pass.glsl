// A pass of Bluestein's algorithm for rows whose convolution of CHIRP_PERIOD is longer than a tile.
//
// The convolution works in place, as a matrix: DESCENDS through passes over its columns, each followed by twiddle
// factors, CONVOLVES its rows, and ASCENDS again. Its spectrum is left transposed, and so is the chirp's, which the
// same passes make at planning (MAKES_SPECTRUM). Only the OUTERMOST passes see the signal.

#include "scoria/detail/fft/shaders/stockham.glsl"
#include "scoria/detail/fft/shaders/signal.glsl"

// The errors of the driver's sines would add up over so many factors.
#define unit_root exact_root

// exp(-pi i k^2 / SIGNAL_LENGTH). The square is reduced without 64-bit integers: RECIPROCAL is 2^64 / modulus, and the
// quotient that it gives is at most one too small.
Complex chirp(uint k) {
  const uint modulus = 2 * SIGNAL_LENGTH;
  uint fraction, quotient, unused;
  umulExtended(k, RECIPROCAL.x, fraction, unused);
  umulExtended(k, k * RECIPROCAL.y + fraction, quotient, unused);
  const uint rest = k * k - quotient * modulus;
  return unit_root(rest < modulus ? rest : rest - modulus, modulus);
}

Complex load_outermost(uint row, uint first, uint along) {
  if (!MAKES_SPECTRUM && along >= SIGNAL_LENGTH) return Complex(0);
  const uint wanted = MAKES_SPECTRUM ? min(first + along, CHIRP_PERIOD - first - along) : first + along;
  const uint k = min(wanted, SIGNAL_LENGTH - 1);
  const Complex value = MAKES_SPECTRUM ? conjugate(chirp(k)) : multiply(load_signal(row, 0, k, 0), chirp(k));
  return k == wanted ? value : Complex(0);
}

void load_points(Place at, out Complex v[FIRST_RADIX]) {
#if OUTERMOST && !ASCENDS
  EACH_LOADED(v[q] = load_outermost(at.row, at.k * INNER + at.column, q * LOAD_STEP);)
#else
  const uint first = input_index(at);
  EACH_LOADED(v[q] = load_element(first, q * LOAD_STEP) * Complex(1, ASCENDS == 1 ? -1 : 1);)
#endif
#if ASCENDS
  TWIDDLE_BETWEEN_PASSES(v, EACH_LOADED, FIRST_RADIX, FIRST_GROUP, at.k, LOAD_ALONG, at.column)
#endif
}

uvec2 find_factors(Place at) {
  return advance(arguments.tables[1], (at.row % (CHIRP_PERIOD / LENGTH) * LENGTH + at.point) * COMPLEX_BYTES);
}
#define factor_at(first, offset) Factors(first).at[offset]

void store_points(Place at, Complex v[LAST_RADIX]) {
#if DESCENDS
  TWIDDLE_BETWEEN_PASSES(v, EACH_STORED, LAST_RADIX, LAST_GROUP, at.k, STORE_ALONG, at.column)
#endif
#if OUTERMOST && ASCENDS
  const uint first = at.k * INNER + at.column;
  EACH_STORED(if (q * STORE_STEP < SIGNAL_LENGTH && first + q * STORE_STEP < SIGNAL_LENGTH) {
    store_signal(at.row, first, q * STORE_STEP, multiply(v[q] * BACK, chirp(first + q * STORE_STEP)));
  })
#else
  store_complex_points(at, v, ASCENDS == 1 || CONVOLVES ? BACK : Complex(1));
#endif
}
