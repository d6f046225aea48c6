// The course of every pass of Stockham's.

#if SEPARATES_BINS
#include "scoria/detail/fft/shaders/real_bins.glsl"
#else
#if !TWIDDLES_FOR_NEXT
#define twiddle_for_next(at, v)
#else
// The twiddle factors of the next pass. There they would take registers while the loads are in flight.
void twiddle_for_next(Place at, inout Complex v[LAST_RADIX]) {
  const uint next_point = at.slice / DONE / (AXIS / PASS_PERIOD);
  const uint next_phase = at.point * DONE + at.slice % DONE;
  TWIDDLE_BETWEEN_PASSES(v, EACH_STORED, LAST_RADIX, LAST_GROUP, next_phase, STORE_ALONG, next_point)
}
#endif

void store() {
  EACH_LAST_BUTTERFLY(i,
    const Place at = store_place(i);
    if (HOLDS(i, LAST_RADIX) && at.exists) {
      twiddle_for_next(at, LAST_X[i]);
      store_points(at, LAST_X[i]);
    }
  )
}
#endif

void transform() {
  thread = gl_LocalInvocationID.x;
  EACH_FIRST_BUTTERFLY(i, load_points(load_place(i), FIRST_X[i]);)
  STEPS
  store();
}
