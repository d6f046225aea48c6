// The arithmetic of a stage whose radix is a power of two, on a thread's own points.

// The low `bits` of k, of at most 6, in reverse.
#define REVERSED(k, bits) \
  ((((k) & 1) << 5 | ((k) & 2) << 3 | ((k) & 4) << 1 | ((k) & 8) >> 1 | ((k) & 16) >> 3 | ((k) & 32) >> 5) >> 6 - bits)

// POINTS >> log_radix interleaved transforms, by decimation in frequency.
#define BUTTERFLIES(log_radix, EACH_OF_ITS_LEVELS)                                                    \
  const uint count = POINTS >> log_radix;                                                             \
  EACH_OF_ITS_LEVELS(EACH_PAIR(                                                                       \
    const uint reach = POINTS >> level + 1;                                                           \
    const uint low = pair / reach * 2 * reach + pair % reach;                                         \
    const uint k = pair % reach / count;                                                              \
    const uint n = 2 * reach / count;                                                                 \
    const Complex d = x[low] - x[low + reach];                                                        \
    x[low] += x[low + reach];                                                                         \
    x[low + reach] = k == 0 ? d : 4 * k == n ? times_minus_i(d) : multiply(d, ROOTS[k * POINTS / n]); \
  ))                                                                                                  \
  Complex sorted[POINTS];                                                                             \
  EACH_POINT(sorted[k] = x[k % count + REVERSED(k / count, log_radix) * count];)                      \
  EACH_POINT(x[k] = sorted[k];)

void butterflies() { BUTTERFLIES(LOG_POINTS, EACH_LEVEL) }
void last_butterflies() { BUTTERFLIES(LOG_LAST_RADIX, EACH_LAST_LEVEL) }

// `span` is the length of the transforms that earlier stages have completed.
void twiddle(uint span, uint radix) {
  const uint count = POINTS / radix;
  EACH_POINT(if (k >= count) {
    x[k] = multiply(x[k], stage_root(thread % span, k % count * THREADS % span, k / count, span * radix));
  })
}
