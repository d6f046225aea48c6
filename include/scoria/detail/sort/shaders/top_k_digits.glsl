// A round of radix select in a workgroup: count the candidates by a digit, and find the digit of the wanted one.
#ifndef SCORIA_TOP_K_DIGITS_GLSL
#define SCORIA_TOP_K_DIGITS_GLSL

#include "scoria/shaders/group.glsl"

#define Sum uint
Sum plus(Sum a, Sum b) { return a + b; }
#include "scoria/shaders/scan_threads.glsl"

layout(constant_id = id_own) const uint DIGIT_BITS = 8u;
const uint DIGITS = 1u << DIGIT_BITS;
const uint DIGITS_EACH = (DIGITS + THREADS - 1u) / THREADS;

shared uint digit_counts[DIGITS];

// A thread's share is DIGITS_EACH digits, from the highest down.
uint own_counts[DIGITS_EACH];
bool has_digits() { return THREAD * DIGITS_EACH < DIGITS; }
uint own_digit(uint i) { return DIGITS - 1u - THREAD * DIGITS_EACH % DIGITS - i; }

void clear_digits() {
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) digit_counts[digit] = 0u;
  barrier();
}

void tally(uint digit) { atomicAdd(digit_counts[digit], 1u); }

// Moves the tallies into `own_counts`.
void take_counts() {
  barrier();
  if (!has_digits()) return;
  [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) own_counts[i] = digit_counts[own_digit(i)];
  [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) digit_counts[own_digit(i)] = 0u;
}

// The sum of the counts of the digits above this thread's.
uint count_above_share() {
  uint own = 0u;
  [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) own += own_counts[i];
  uint total;
  return scan_threads(has_digits() ? own : 0u, total);
}

struct Bucket {
  uint digit;
  uint above;  // how many have a higher digit
  uint size;
};
shared Bucket found_bucket;

// The bucket of the `wanted`th highest, from 1 to all that `own_counts` hold.
Bucket find_bucket(uint wanted) {
  uint above = count_above_share();
  if (has_digits()) {
    [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) {
      if (wanted - above - 1u < own_counts[i]) found_bucket = Bucket(own_digit(i), above, own_counts[i]);
      above += own_counts[i];
    }
  }
  barrier();
  return found_bucket;
}

#endif
