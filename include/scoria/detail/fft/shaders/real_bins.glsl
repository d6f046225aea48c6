// A real line of 2 * AXIS is transformed as a complex one of AXIS, whose real parts are the even samples and whose
// imaginary parts are the odd ones. Points k and AXIS - k of that transform give the same two bins of the real one.

// Stores them, for k = base + offset up to AXIS / 2, in the line at `start`. Point AXIS is point 0.
void store_bins(uint start, uint base, uint offset, Complex low, Complex high) {
  const Complex even = (low + conjugate(high)) * 0.5;
  const Complex odd = times_minus_i(multiply(low - conjugate(high), real_root(base, offset))) * 0.5;
  const uint k = base + offset;
  store_element(start + base, offset, even + odd);
  if (2 * k != AXIS) store_element(start + AXIS - k, 0, conjugate(even - odd));
}
