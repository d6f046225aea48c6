// A line whose length has the factors 2, 3, 5 and 7. STAGES is a list of the steps below. Their EACH repeats for the
// points that a thread has in a stage of that radix, and `span` is the length that earlier stages have completed.

#include "scoria/detail/fft/shaders/prime_butterflies.glsl"

#define TWIDDLE(radix, span, EACH)                                                           \
  EACH(if (k >= BUTTERFLIES_OF(radix)) {                                                     \
    const uint position = (thread + BUTTERFLY(k, radix)) % span;                             \
    x[k] = multiply(x[k], stage_root(position, 0, k / BUTTERFLIES_OF(radix), span * radix)); \
  })

// A butterfly is itself a Stockham transform, in registers, with a level for each prime factor. `done` is its span.
#define LEVEL(radix, done, prime, roots, butterfly, EACH, EACH_OF_STRIDE) {                          \
  const uint count = BUTTERFLIES_OF(radix);                                                          \
  const uint stride = count * radix / prime;                                                         \
  EACH(                                                                                              \
    const uint n = k / stride * (k % stride / count % done) * (radix / (done * prime));              \
    if (n != 0) x[k] = 4 * n == radix ? times_minus_i(x[k]) : multiply(x[k], roots[n]);              \
  )                                                                                                  \
  EACH_OF_STRIDE(butterfly(k, stride);)                                                              \
  Complex sorted[POINTS];                                                                            \
  EACH(sorted[k % count + DESTINATION(k % stride / count, k / stride, prime, done) * count] = x[k];) \
  EACH(x[k] = sorted[k];)                                                                            \
}

// Where result q of butterfly b goes.
#define DESTINATION(b, q, radix, span) ((b) / span * span * radix + (b) % span + (q) * span)

// An odd radix comes first if there is one, which spreads the widest strides over the banks without padding.
#define EXCHANGE(radix, span, EACH, next_radix, EACH_NEXT) {                                             \
  const uint sender = thread;                                                                            \
  const uint start = line * PITCH;                                                                       \
  if (STORES_ACROSS != LOADS_ACROSS) assign_threads(STORES_ACROSS);                                      \
  EACH_COMPONENT(                                                                                        \
    if (span > 1 || c > 0) barrier();                                                                    \
    EACH(if (HOLDS(sender, k, radix)) {                                                                  \
      const uint to = DESTINATION(sender + BUTTERFLY(k, radix), k / BUTTERFLIES_OF(radix), radix, span); \
      tile[start + to] = COMPONENT(x[k], c);                                                             \
    })                                                                                                   \
    barrier();                                                                                           \
    EACH_NEXT(COMPONENT(x[k], c) = tile[line * PITCH + thread + READ_OFFSET(k, next_radix)];)            \
  )                                                                                                      \
}

// It is the only user of the tile, so that is never in use before.
void transform_lines(bool tile_in_use) { STAGES }
