// The function STEP multiplies the spectra X by the pass's factors. The stages that follow transform them back: the
// inverse transform is the forward one between two conjugations, of which the pass's store has the second.

void STEP() {
  EACH_BUTTERFLY(i,
    const uvec2 b = divide_butterfly(i, RADIX, STORES_ACROSS ? LINES : LENGTH / RADIX);
    const uvec2 factors = find_factors(STORES_ACROSS ? find_line(b.y, b.x) : find_line(b.x, b.y));
    EACH_POINT(q, X[i][q] = conjugate(multiply(X[i][q], factor_at(factors, q * (LENGTH / RADIX * INNER))));)
  )
  // Adds a zero that the compiler cannot see. It would otherwise keep the first transform's twiddle factors and
  // addresses for the second, and run out of registers.
  thread += HIDDEN_ZERO;
}
