// A round of radix select in a workgroup: count the candidates by a digit, and find the digit of the wanted one.
#ifndef SCORIA_TOP_K_DIGITS_GLSL
#define SCORIA_TOP_K_DIGITS_GLSL

#include "scoria/shaders/group.glsl"

#define Sum uint
Sum plus(Sum a, Sum b) { return a + b; }
#include "scoria/shaders/scan_threads.glsl"

const uint DIGITS = 256u;
const uint DIGITS_EACH = (DIGITS + THREADS - 1u) / THREADS;

shared uint digit_counts[DIGITS];

void clear_digits() {
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) digit_counts[digit] = 0u;
  barrier();
}

// A thread adds a run of one digit at once, so equal keys do not queue for one counter.
uint run_digit = 0u;
uint run_length = 0u;

void end_run() {
  if (run_length != 0u) atomicAdd(digit_counts[run_digit], run_length);
  run_length = 0u;
}

void tally(uint digit) {
  if (digit != run_digit) end_run();
  run_digit = digit;
  ++run_length;
}

struct Bucket {
  uint digit;
  uint above;  // how many have a higher digit
  uint size;
};
shared Bucket found_bucket;

// The bucket of the `wanted`th highest, from 1 to all that were counted. It leaves the counts cleared.
Bucket find_bucket(uint wanted) {
  barrier();
  const bool has_digits = THREAD * DIGITS_EACH < DIGITS;
  const uint highest = DIGITS - 1u - THREAD * DIGITS_EACH % DIGITS;
  uint own = 0u;
  [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) own += digit_counts[highest - i];
  uint total;
  uint above = scan_threads(has_digits ? own : 0u, total);
  if (has_digits) {
    [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) {
      const uint size = digit_counts[highest - i];
      digit_counts[highest - i] = 0u;
      if (above < wanted && wanted - above <= size) found_bucket = Bucket(highest - i, above, size);
      above += size;
    }
  }
  barrier();
  return found_bucket;
}

#endif
