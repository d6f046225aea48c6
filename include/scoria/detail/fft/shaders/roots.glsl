// Twiddle factors: exp(-2 pi i (base + offset) m / n), where the product is below n.

// From a table of ../roots.hpp.
Complex table_root(uvec2 table, uint period, uint k) {
  if (period <= DIRECT_ROOTS) return Factors(table).at[k];
  return multiply(Factors(table).at[k % FINE_ROOTS], Factors(table).at[FINE_ROOTS + k / FINE_ROOTS]);
}

#if TABLES
#define ROOT(table, period, base, offset, m, n) \
  table_root(arguments.tables[table], period, ((base) + (offset)) * (m) * ((period) / (n)))
#else
Complex computed_root(uint base, uint offset, uint m, float step) {
  const float angle = (float(base) + float(offset)) * (float(m) * step);
  return Complex(cos(angle), sin(angle));
}
#define ROOT(table, period, base, offset, m, n) computed_root(base, offset, m, -6.283185307179586 / float(n))
#endif

// For a real line of 2 * AXIS, between the stages of a pass, and between passes.
#define real_root(base, offset) ROOT(0, 2 * AXIS, base, offset, 1, 2 * AXIS)
#define stage_root(base, offset, m, n) ROOT(2, LENGTH, base, offset, m, n)
#define pass_root(base, offset, m) ROOT(3, PASS_PERIOD, base, offset, m, PASS_PERIOD)
