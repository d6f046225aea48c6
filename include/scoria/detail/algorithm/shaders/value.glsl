// A number of 32 bits, or of 64 if VALUE_BITS says so, carried as its bits. Only the sum of doubles needs a device
// feature, and it is compiled only where FLOAT64 is defined.
#ifndef SCORIA_VALUE_GLSL
#define SCORIA_VALUE_GLSL

#include "scoria/shaders/address.glsl"

#ifndef VALUE_BITS
#define VALUE_BITS 32
#endif

const uint UNSIGNED = 0u;
const uint SIGNED = 1u;
const uint FLOATING = 2u;
layout(constant_id = 1) const uint KIND = UNSIGNED;

const uint SIGN = 0x80000000u;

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

// Bits that compare, as unsigned, in the order of keys: -0 equals +0, and all NaNs are equal and come last.
Value ordered(Value bits) {
  if (KIND == UNSIGNED) return bits;
  if (KIND == SIGNED) return bits ^ SIGN;
  const uint magnitude = bits & ~SIGN;
  return magnitude > 0x7F800000u ? ~0u : (bits > SIGN ? ~bits : bits | SIGN);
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

bool less(Value a, Value b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }

Value ordered(Value bits) {
  if (KIND == UNSIGNED) return bits;
  if (KIND == SIGNED) return Value(bits.x, bits.y ^ SIGN);
  const Value magnitude = Value(bits.x, bits.y & ~SIGN);
  if (less(Value(0u, 0x7FF00000u), magnitude)) return Value(~0u);
  return less(Value(0u, SIGN), bits) ? ~bits : Value(bits.x, bits.y | SIGN);
}

#endif
#endif
