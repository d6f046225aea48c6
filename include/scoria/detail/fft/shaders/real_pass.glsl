// The whole transform of real rows that fit a tile.

#include "scoria/detail/fft/shaders/stockham.glsl"
#define load_point load_complex
#define store_point store_element
#include "scoria/detail/fft/shaders/stockham_load_store.glsl"
#include "scoria/detail/fft/shaders/real_bins.glsl"

Complex mirrored[POINTS];

// The upper half of each line goes to the threads that hold the lower half. The first test of each step is a constant.
void exchange_halves() {
  EACH_LAST(mirrored[k] = x[k];)
  EACH_COMPONENT(
    barrier();
    EACH_LAST(if (2 * (OFFSET(k, LAST_RADIX) + THREADS - 1) > LENGTH) {
      const uint p = thread + OFFSET(k, LAST_RADIX);
      if (HOLDS(thread, k, LAST_RADIX) && 2 * p > LENGTH) tile[line * PITCH + LENGTH - p] = COMPONENT(x[k], c);
    })
    barrier();
    EACH_LAST(if (2 * OFFSET(k, LAST_RADIX) < LENGTH) {
      const uint p = thread + OFFSET(k, LAST_RADIX);
      if (p != 0 && 2 * p < LENGTH) COMPONENT(mirrored[k], c) = tile[line * PITCH + p];
    })
  )
}

void transform() {
  assign_threads(false);
  load();
  transform_lines(false);
  exchange_halves();
  const Origin origin = find_origin();
  if (!origin.exists) return;
  EACH_LAST(if (2 * OFFSET(k, LAST_RADIX) <= LENGTH) {
    if (HOLDS(thread, k, LAST_RADIX) && 2 * (thread + OFFSET(k, LAST_RADIX)) <= LENGTH) {
      store_bins(origin.index, thread, OFFSET(k, LAST_RADIX), x[k], mirrored[k]);
    }
  })
}
