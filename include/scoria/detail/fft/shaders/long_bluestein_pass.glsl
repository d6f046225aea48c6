// A pass of Bluestein's algorithm for rows of CHIRP_LENGTH, whose convolution of CHIRP_PERIOD is longer than a tile.
//
// The convolution works in place, as a matrix: DESCENDS through passes over its columns, each followed by twiddle
// factors, CONVOLVES its rows, and ASCENDS again. Its spectrum is left transposed, and so is the chirp's, which the
// same passes make at planning (MAKES_SPECTRUM). Only the OUTERMOST passes see the signal.

#include "scoria/detail/fft/shaders/stockham.glsl"

// exp(-pi i k^2 / CHIRP_LENGTH). The square is reduced without 64-bit integers: RECIPROCAL is 2^64 / modulus, and the
// quotient that it gives is at most one too small.
Complex chirp(uint k) {
  const uint modulus = 2 * CHIRP_LENGTH;
  uint fraction, quotient, unused;
  umulExtended(k, RECIPROCAL.x, fraction, unused);
  umulExtended(k, k * RECIPROCAL.y + fraction, quotient, unused);
  const uint rest = k * k - quotient * modulus;
  return table_root(arguments.tables[0], modulus, rest < modulus ? rest : rest - modulus);
}

// A real line is taken as a complex one of its full length. The inverse is the real part of the conjugate's transform.
const uint BINS = CHIRP_LENGTH / 2 + 1;

Complex load_signal(uint row, uint k) {
  if (FROM_REAL) return Complex(load_element(0, row * 2 * BINS + k).x, 0);
  if (!TO_REAL) return load_element(0, row * CHIRP_LENGTH + k);
  const Complex bin = load_element(0, row * BINS + (k < BINS ? k : CHIRP_LENGTH - k));
  return k < BINS ? conjugate(bin) : bin;
}

void store_signal(uint row, uint k, Complex value) {
  if (FROM_REAL && k >= BINS) return;
  store_element(0, row * (FROM_REAL ? BINS : TO_REAL ? 2 * BINS : CHIRP_LENGTH) + k, TO_REAL ? value.xx : value);
}

Complex column_root(uint index) { return pass_root(index % INNER, 0, index / INNER % LENGTH); }

Complex load_point(uint base, uint offset) {
  const uint index = base + offset;
  if (ASCENDS) return multiply(conjugate(load_element(base, offset)), column_root(index));
  if (!OUTERMOST) return load_element(base, offset);
  const uint k = MAKES_SPECTRUM ? min(index, CHIRP_PERIOD - index) : index % CHIRP_PERIOD;
  if (k >= CHIRP_LENGTH) return Complex(0);
  return MAKES_SPECTRUM ? conjugate(chirp(k)) : multiply(load_signal(index / CHIRP_PERIOD, k), chirp(k));
}

void store_point(uint base, uint offset, Complex value) {
  const uint index = base + offset;
  if (DESCENDS) value = multiply(value, column_root(index));
  if (ASCENDS) value = conjugate(value) * (Real(1) / LENGTH);
  const uint k = index % CHIRP_PERIOD;
  if (!ASCENDS || !OUTERMOST) {
    store_element(base, offset, value);
  } else if (k < CHIRP_LENGTH) {
    store_signal(index / CHIRP_PERIOD, k, multiply(value, chirp(k)));
  }
}

#include "scoria/detail/fft/shaders/stockham_load_store.glsl"
#if CONVOLVES
#include "scoria/detail/fft/shaders/convolve.glsl"
#endif

void transform() {
  assign_threads(LOADS_ACROSS);
  load();
  transform_lines(false);
#if CONVOLVES
  convolve(advance(arguments.tables[1], (find_origin().index % CHIRP_PERIOD + thread) * COMPLEX_BYTES), false);
#endif
  store();
}
