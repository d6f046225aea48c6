// Twiddle factors.

// exp(-2 pi i k / n), by Taylor's series about the nearest quarter turn. The distance to that is exact, and the series
// is quicker than a table whose entries neighbouring threads would read far apart.
Complex exact_root(uint k, uint n) {
  const uint quarters = uint(float(k) * (4.0 / float(n)) + 0.5);
  const Real x = Real(int(4 * k - quarters * n)) * (Real(1.5707963267948966192lf) / Real(n));
  const Real s = x * x;
#define TERM(factorial, rest) (Real(1 / factorial) - s * (rest))
#if COMPLEX_BYTES == 16
  const Real sine_tail = TERM(362880.lf, TERM(39916800.lf, TERM(6227020800.lf, 1 / 1307674368000.lf)));
  const Real cosine_tail = TERM(3628800.lf, TERM(479001600.lf, TERM(87178291200.lf, 1 / 20922789888000.lf)));
#else
  const Real sine_tail = 1 / 362880.0, cosine_tail = 1 / 3628800.0;
#endif
  const Real sine = x - x * s * TERM(6.lf, TERM(120.lf, TERM(5040.lf, sine_tail)));
  const Real cosine = TERM(1.lf, TERM(2.lf, TERM(24.lf, TERM(720.lf, TERM(40320.lf, cosine_tail)))));
  const Complex root = mix(Complex(cosine, -sine), Complex(-sine, -cosine), bvec2(quarters & 1));
  return mix(root, -root, bvec2(quarters & 2));
}

#if TABLES
#define unit_root exact_root

// The root `position * q` of `span * radix`. A stage's table has a row for each q.
#define stage_root(table, position, q, span, radix) \
  Factors(advance(arguments.tables[2], position * COMPLEX_BYTES)).at[table + (max(q, 1) - 1) * span]
#else
Complex root_at(float angle) { return Complex(cos(angle), sin(angle)); }
// The driver is most accurate within half a turn of zero.
Complex unit_root(uint k, uint n) {
  return root_at(float(int(k > n / 2 ? k - n : k)) * (-6.283185307179586 / float(n)));
}
#define stage_root(table, position, q, span, radix) \
  root_at(float(position) * (-6.283185307179586 * float(q) / float(span * radix)))
#endif

// Multiplies each v[q] by the root `(point + q * stride) * phase` of PASS_PERIOD. Most are products of two others.
#define TWIDDLE_BETWEEN_PASSES(v, EACH, radix, group, point, stride, phase) {           \
  Complex roots[radix];                                                                 \
  EACH(                                                                                 \
    if (q < group) roots[q] = unit_root((point + q * stride) * phase, PASS_PERIOD);     \
    else if (q % group == 0) roots[q] = unit_root(q * stride * phase, PASS_PERIOD);     \
  )                                                                                     \
  EACH(v[q] = multiply(v[q], q < group ? roots[q] : multiply(roots[q % group], roots[q - q % group]));) \
}
