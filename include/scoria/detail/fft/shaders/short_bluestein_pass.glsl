// Bluestein's algorithm for rows whose convolution fits a tile. The tables are the chirp and its spectrum.

#include "scoria/detail/fft/shaders/stockham.glsl"
#include "scoria/detail/fft/shaders/signal.glsl"

Complex times_chirp(Complex value, Place at, uint along) {
  return multiply(value, Factors(advance(arguments.tables[0], at.k * COMPLEX_BYTES)).at[along]);
}

// The chirp is zero past the signal, so a thread there may load any point of its row.
void load_points(Place at, out Complex v[FIRST_RADIX]) {
  EACH_LOADED(
    const uint along = q * LOAD_ALONG;
    if (along >= SIGNAL_LENGTH) v[q] = Complex(0);
    else if (along + LOAD_ALONG <= SIGNAL_LENGTH) v[q] = load_signal(at.row, 0, at.k, along);
    else v[q] = load_signal(at.row, 0, min(at.k + along, SIGNAL_LENGTH - 1), 0);
  )
  EACH_LOADED(if (q * LOAD_ALONG < SIGNAL_LENGTH) v[q] = times_chirp(v[q], at, q * LOAD_ALONG);)
}

uvec2 find_factors(Place at) { return advance(arguments.tables[1], at.point * COMPLEX_BYTES); }
#define factor_at(first, offset) Factors(first).at[offset]

void store_points(Place at, Complex v[LAST_RADIX]) {
  EACH_STORED(if (q * STORE_ALONG < SIGNAL_LENGTH) v[q] = times_chirp(v[q] * BACK, at, q * STORE_ALONG);)
  EACH_STORED(if (q * STORE_ALONG < SIGNAL_LENGTH && at.k + q * STORE_ALONG < SIGNAL_LENGTH) {
    store_signal(at.row, at.k, q * STORE_ALONG, v[q]);
  })
}
