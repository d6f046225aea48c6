// A line whose length is a power of two: stages of radix POINTS, and a last of what remains. Before each stage and
// after the last, thread t holds the points t + k * THREADS.

#include "scoria/detail/fft/shaders/radix2_butterflies.glsl"
#include "scoria/detail/fft/shaders/radix2_exchange.glsl"

void transform_lines(bool tile_in_use) {
  EACH_FULL_STAGE(
    const uint span = 1u << stage * LOG_POINTS;
    if (stage > 0) twiddle(span, POINTS);
    butterflies();
    exchange(span, tile_in_use || stage > 0);
  )
  if (LENGTH > POINTS) twiddle(LENGTH >> LOG_LAST_RADIX, 1u << LOG_LAST_RADIX);
  last_butterflies();
}
