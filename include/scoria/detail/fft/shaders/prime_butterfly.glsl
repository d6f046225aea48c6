// The BUTTERFLY of an odd prime RADIX. It takes the points q and -q together: their sum meets only cosines, and their
// difference only sines.

void BUTTERFLY(inout Complex v[RADIX]) {
  Complex sums[RADIX / 2], differences[RADIX / 2];
  EACH_PAIR(q, sums[q] = v[q + 1] + v[RADIX - 1 - q]; differences[q] = v[q + 1] - v[RADIX - 1 - q];)
  EACH_PAIR(k,
    Complex even = v[0];
    Complex odd = differences[0] * ROOTS[k + 1].y;
    EACH_PAIR(q,
      even += sums[q] * ROOTS[(k + 1) * (q + 1) % RADIX].x;
      if (q > 0) odd += differences[q] * ROOTS[(k + 1) * (q + 1) % RADIX].y;
    )
    v[k + 1] = even - times_minus_i(odd);
    v[RADIX - 1 - k] = even + times_minus_i(odd);
  )
  EACH_PAIR(q, v[0] += sums[q];)
}
