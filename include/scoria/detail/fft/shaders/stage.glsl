// A stage of RADIX on the points X, as the function STEP. Earlier stages have made transforms of SPAN / UNIT points,
// which lie UNIT apart in the tile.

void TWIDDLE(inout Complex v[RADIX], uint position) {
  // Most factors are products of two others.
  Complex roots[RADIX];
  EACH_POINT(q, if (q > 0) {
    if (q < GROUP || q % GROUP == 0) roots[q] = stage_root(TABLE, position, q, (SPAN / UNIT), RADIX);
    else roots[q] = multiply(roots[q % GROUP], roots[q - q % GROUP]);
    v[q] = multiply(v[q], roots[q]);
  })
}

void STEP() {
  EACH_BUTTERFLY(i, if (HOLDS(i, RADIX)) {
    if (SPAN > UNIT) TWIDDLE(X[i], divide_butterfly(i, RADIX, SPAN).y / UNIT);
    BUTTERFLY(X[i]);
  })
}
