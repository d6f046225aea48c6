// A number of 32 bits, or of 64 if VALUE_BITS says so, carried as its bits. Only the sum of doubles needs a device
// feature, and it is compiled only where FLOAT64 is defined.
#ifndef SCORIA_VALUE_GLSL
#define SCORIA_VALUE_GLSL

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/order.glsl"

#ifndef VALUE_BITS
#define VALUE_BITS 32
#endif

layout(constant_id = id_kind) const uint KIND = UNSIGNED;

#if VALUE_BITS == 32

#define Value uint

Value load_value(Address base, uint index) { return load_word(base, index); }

void store_value(Address base, uint index, Value value) { store_word(base, index, value); }

Value add(Value a, Value b) {
  if (KIND != FLOATING) return a + b;
  precise float sum = uintBitsToFloat(a) + uintBitsToFloat(b);
  return floatBitsToUint(sum);
}

bool less(Value a, Value b) { return a < b; }

Value ordered(Value bits) { return ordered(uvec2(bits, 0u), KIND, 4u).x; }

// Other bits in the same order, in half the instructions: the signed magnitude, counted from minus infinity. The NaNs
// below that wrap around to those above infinity.
uint float_rank(uint bits) {
  const uint negative = uint(int(bits) >> 31);
  return min((bits ^ negative & FLOAT_MAGNITUDE(4)) - negative + FLOAT_INFINITY(4), 2u * FLOAT_INFINITY(4) + 1u);
}

// Of a rank that is neither a zero's nor a NaN's.
uint float_of_rank(uint rank) {
  return rank < FLOAT_INFINITY(4) ? FLOAT_INFINITY(4) - rank | ~FLOAT_MAGNITUDE(4) : rank - FLOAT_INFINITY(4);
}

#else

#define Value uvec2

Value load_value(Address base, uint index) { return Words2(advance(base, index, 8u)).at[0]; }

void store_value(Address base, uint index, Value value) { Words2(advance(base, index, 8u)).at[0] = value; }

Value add(Value a, Value b) {
#ifdef FLOAT64
  precise double sum = packDouble2x32(a) + packDouble2x32(b);
  return unpackDouble2x32(sum);
#else
  return add64(a, b);
#endif
}

bool less(Value a, Value b) { return is_less(a, b, 8u); }

Value ordered(Value bits) { return ordered(bits, KIND, 8u); }

#endif
#endif
