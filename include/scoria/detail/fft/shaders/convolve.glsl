// Multiplies the spectra in a tile by `factors`, and transforms them back. For powers of two.

// The inverse transform is the forward one between two conjugations.
void convolve(uvec2 factors, bool are_users) {
  EACH_POINT(
    const Complex factor = Factors(factors).at[k * (THREADS * INNER)];
    x[k] = multiply(x[k], are_users ? AS_FACTOR(factor) : factor) * Complex(1, -1);
  )
  // Adds a zero that the compiler cannot see. It would otherwise keep every twiddle of the first transform for the
  // second, and run out of registers.
  thread += HIDDEN_ZERO;
  transform_lines(true);
  EACH_POINT(x[k] *= Complex(1, -1) / LENGTH;)
}
