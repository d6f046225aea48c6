// A real line of 2 * AXIS is transformed as a complex one of AXIS, whose real parts are the even samples and whose
// imaginary parts are the odd ones. Points k and AXIS - k of that transform give the same two bins of the real one; in
// a plane they lie in opposite rows. Point AXIS is point 0.
//
// So the upper half of each line goes, through shared memory, to the threads that hold the lower half.

const uint KEPT = LAST_RADIX / 2 + 1;
const uint HALF = LENGTH / 2 + 1;

// Only the middle points of a butterfly need a test.
#define KEEPS(at, q) (2 * (q + 1) <= LAST_RADIX || (q < KEPT && 2 * (at.k + q * STORE_ALONG) <= AXIS))
#define SENDS(at, q) (2 * q >= LAST_RADIX || (2 * (q + 1) > LAST_RADIX && 2 * (at.k + q * STORE_ALONG) >= AXIS))

const uint SLOT_STEP = LENGTH / LAST_RADIX * (MIRRORS ? LINES : 1);
uint slot(uint line, uint point) { return MIRRORS ? point * LINES + line : line * HALF + point; }

void send(Place at, Complex v[LAST_RADIX], uint c) {
  const uint to = slot(MIRRORS ? LINES - 1 - at.line : opposite(at.line), LENGTH - at.point - min(at.slice, 1));
  EACH_STORED(if (SENDS(at, q)) tile[to - q * SLOT_STEP] = COMPONENT(v[q], c);)
  if (at.k == 0) tile[to - LAST_RADIX * SLOT_STEP] = COMPONENT(v[0], c);
}

void store_bins(Place at, Complex v[LAST_RADIX], Complex mirrored[KEPT]) {
  const uint low = output_index(at);
  const uint high = opposite(at.row) * OUTPUT_PITCH + AXIS - at.k - (KEPT - 1) * STORE_ALONG;
  const Complex root = unit_root(at.k, 2 * AXIS) * 0.5;
  EACH_KEPT(q, if (KEEPS(at, q)) {
    const Complex sum = v[q] + conjugate(mirrored[q]);
    const Complex odd = times_minus_i(multiply(v[q] - conjugate(mirrored[q]), rotate(root, LAST_HALF_ROOTS[q])));
    store_element(low, q * STORE_ALONG, sum * 0.5 + odd);
    if (2 * (q + 1) < LAST_RADIX || 2 * (at.k + q * STORE_ALONG) != AXIS) {
      store_element(high, (KEPT - 1 - q) * STORE_ALONG, conjugate(sum * 0.5 - odd));
    }
  })
}

void store() {
  Place at[LAST_X.length()];
  Complex mirrored[LAST_X.length()][KEPT];
  EACH_LAST_BUTTERFLY(i, at[i] = store_place(i);)
  EACH_COMPONENT(c,
    barrier();
    EACH_LAST_BUTTERFLY(i, if (HOLDS(i, LAST_RADIX)) send(at[i], LAST_X[i], c);)
    barrier();
    EACH_LAST_BUTTERFLY(i, EACH_KEPT(q,
      const uint from = slot(at[i].line, at[i].point) + (KEEPS(at[i], q) ? q * SLOT_STEP : 0);
      COMPONENT(mirrored[i][q], c) = tile[from];
    ))
  )
  EACH_LAST_BUTTERFLY(i, if (HOLDS(i, LAST_RADIX) && at[i].exists) store_bins(at[i], LAST_X[i], mirrored[i]);)
}
