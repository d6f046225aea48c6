// Finite doubles in integer arithmetic, rounded as IEEE 754 does: to the nearest, ties to even. Vulkan promises neither
// doubles nor that rounding. It is slow, and meant for a table's entries.
#ifndef SCORIA_SOFT_DOUBLE_GLSL
#define SCORIA_SOFT_DOUBLE_GLSL

#include "scoria/shaders/address.glsl"

// digits * 2^exponent. The highest digit is bit 62, unless all are 0.
struct Real {
  bool negative;
  int exponent;
  uvec2 digits;
};

int digit_count(uvec2 digits) { return digits.y != 0u ? findMSB(digits.y) + 33 : findMSB(digits.x) + 1; }

uvec2 negated(uvec2 number) { return add64(~number, uvec2(1u, 0u)); }

// Both take any number of bits that is not negative.
uvec2 raised(uvec2 digits, int bits) {
  if (bits >= 32) digits = uvec2(0u, bits < 64 ? digits.x : 0u);
  return uvec2(digits.x << (bits & 31), digits.y << (bits & 31) | digits.x >> 1 >> (31 - (bits & 31)));
}

uvec2 lowered(uvec2 digits, int bits) {
  if (bits >= 32) digits = uvec2(bits < 64 ? digits.y : 0u, 0u);
  return uvec2(digits.x >> (bits & 31) | digits.y << 1 << (31 - (bits & 31)), digits.y >> (bits & 31));
}

bool loses_digits(uvec2 digits, int bits) { return raised(lowered(digits, bits), bits) != digits; }

// The lowest bit is set if anything is lost, which keeps a later rounding right.
uvec2 lowered_sticky(uvec2 digits, int bits) {
  return lowered(digits, bits) | uvec2(loses_digits(digits, bits) ? 1u : 0u, 0u);
}

// By at least 2 bits.
uvec2 lowered_to_nearest(uvec2 digits, int bits) {
  const uvec2 quarters = lowered_sticky(digits, bits - 2);
  return lowered(add64(quarters, uvec2(1u + (quarters.x >> 2u & 1u), 0u)), 2);
}

Real normalised(bool negative, int exponent, uvec2 digits) {
  const int room = 63 - digit_count(digits);
  if (room == 63) return Real(false, -4096, digits);
  return Real(negative, exponent - room, room < 0 ? lowered_sticky(digits, 1) : raised(digits, room));
}

Real rounded_to_double(bool negative, int exponent, uvec2 digits) {
  const Real exact = normalised(negative, exponent, digits);
  return normalised(negative, exact.exponent + 10, lowered_to_nearest(exact.digits, 10));
}

Real from_double(uvec2 bits) {
  const int biased = int(bits.y >> 20u & 0x7FFu);
  const uvec2 digits = uvec2(bits.x, bits.y & 0xFFFFFu | (biased != 0 ? 0x100000u : 0u));
  return normalised(bits.y >= 0x80000000u, max(biased, 1) - 1075, digits);
}

Real times(Real real, uint factor) {
  const int room = 31 - findMSB(factor | 1u);
  uvec2 low;
  uvec2 high;
  umulExtended(real.digits.x, factor << room, low.y, low.x);
  umulExtended(real.digits.y, factor << room, high.y, high.x);
  const uvec2 digits = add64(high, uvec2(low.y, 0u)) | uvec2(min(low.x, 1u), 0u);
  return rounded_to_double(real.negative, real.exponent + 32 - room, digits);
}

Real sum(Real a, Real b) {
  const int exponent = max(a.exponent, b.exponent);
  const uvec2 first = lowered_sticky(a.digits, exponent - a.exponent);
  const uvec2 second = lowered_sticky(b.digits, exponent - b.exponent);
  const bool subtracts = a.negative != b.negative;
  const uvec2 digits = add64(first, subtracts ? negated(second) : second);
  const bool crosses_zero = subtracts && digits.y >= 0x80000000u;
  return rounded_to_double(a.negative != crosses_zero, exponent, crosses_zero ? negated(digits) : digits);
}

// The bits of the nearest half, float or double, which must be finite.
uvec2 to_float(Real real, uint bytes) {
  const int fraction_bits = bytes == 2u ? 10 : bytes == 4u ? 23 : 52;
  const int least_exponent = bytes == 2u ? -14 : bytes == 4u ? -126 : -1022;
  const int exponent = max(real.exponent + 62, least_exponent);
  // The leading one, which a subnormal number lacks, adds 1 to the exponent's field.
  const uvec2 magnitude = add64(raised(uvec2(exponent - least_exponent, 0u), fraction_bits),
                                lowered_to_nearest(real.digits, exponent - fraction_bits - real.exponent));
  return magnitude | raised(uvec2(real.negative ? 1u : 0u, 0u), 8 * int(bytes) - 1);
}

// The magnitude of the next integer upwards or downwards, or 2^64 - 1 if it is greater.
uvec2 to_magnitude(Real real, bool upwards) {
  if (real.exponent >= 0) return real.exponent > 1 ? uvec2(~0u) : raised(real.digits, real.exponent);
  const bool grows = upwards != real.negative && loses_digits(real.digits, -real.exponent);
  return add64(lowered(real.digits, -real.exponent), uvec2(grows ? 1u : 0u, 0u));
}

#endif
