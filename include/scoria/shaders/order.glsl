// The order of keys, as in the sort: -0 equals +0, and all NaNs are equal and come last.
//
// A number is carried as its bits in a uvec2, low word first. `bytes` is its width, at most 8; up to 4 the high word
// is zero. Pass a constant, and the driver drops the other widths' code. Nothing here branches or needs a feature.
#ifndef SCORIA_ORDER_GLSL
#define SCORIA_ORDER_GLSL

// The values of scoria::ScalarKind.
const uint SIGNED = 1u;
const uint UNSIGNED = 2u;
const uint FLOATING = 3u;

// As unsigned. Without a short circuit, which drivers make a branch.
bool is_less(uvec2 a, uvec2 b, uint bytes) { return bytes == 8 ? mix(a.y < b.y, a.x < b.x, a.y == b.y) : a.x < b.x; }

uvec2 either(bool first, uvec2 a, uvec2 b) { return mix(b, a, bvec2(first)); }

// The number whose highest word is `highest`.
uvec2 with_highest(uint highest, uint low, uint bytes) { return bytes == 8 ? uvec2(low, highest) : uvec2(highest, 0); }

// Of a float's highest word: its bits but the sign, and those of infinity.
#define FLOAT_MAGNITUDE(bytes) ((bytes) == 2 ? 0x7FFFu : 0x7FFFFFFFu)
#define FLOAT_INFINITY(bytes) ((bytes) == 2 ? 0x7C00u : (bytes) == 8 ? 0x7FF00000u : 0x7F800000u)

uint sign_on_top(uvec2 bits, uint bytes) { return (bytes == 8 ? bits.y : bits.x) << (bytes == 2 ? 16 : 0); }

// Turns a float into a signed integer of the same order, and back. It tells the two zeros apart, and the NaNs.
uvec2 mirror_negative(uvec2 bits, uint bytes) {
  return bits ^ (with_highest(FLOAT_MAGNITUDE(bytes), ~0u, bytes) & uint(int(sign_on_top(bits, bytes)) >> 31));
}

// Such an integer, in which the two zeros are one and every NaN is the largest.
uvec2 float_as_signed(uvec2 bits, uint bytes) {
  const uvec2 magnitude = with_highest(FLOAT_MAGNITUDE(bytes), ~0u, bytes);
  const bool is_nan = is_less(with_highest(FLOAT_INFINITY(bytes), 0, bytes), bits & magnitude, bytes);
  const bool is_minus_zero = bits == with_highest(FLOAT_MAGNITUDE(bytes) + 1, 0, bytes);
  return either(is_nan, magnitude, either(is_minus_zero, uvec2(0), mirror_negative(bits, bytes)));
}

// Bits that compare, as unsigned, in the order of keys.
uvec2 ordered(uvec2 bits, uint kind, uint bytes) {
  const uint sign = kind == UNSIGNED ? 0u : 1u << (8 * min(bytes, 4u) - 1);
  return (kind == FLOATING ? float_as_signed(bits, bytes) : bits) ^ with_highest(sign, 0, bytes);
}

#endif
