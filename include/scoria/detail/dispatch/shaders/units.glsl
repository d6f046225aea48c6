// Loads and stores of 1, 2, 4, 8 or 16 bytes at a multiple of that size, with no device feature. `bytes` is a constant.
#ifndef SCORIA_UNITS_GLSL
#define SCORIA_UNITS_GLSL

#include "scoria/shaders/address.glsl"

Words word_around(Address at) { return Words(Address(at.x & ~3u, at.y)); }

uint narrow_mask(uint bytes) { return bytes == 1u ? 0xFFu : 0xFFFFu; }

// The bytes at `at` out of the word around them.
uint narrow_part(uint word, Address at, uint bytes) { return word >> 8u * (at.x & 3u) & narrow_mask(bytes); }

uvec4 load_unit(Address at, uint bytes) {
  if (bytes == 16u) return Words4(at).at[0];
  if (bytes == 8u) return uvec4(Words2(at).at[0], 0u, 0u);
  return uvec4(bytes == 4u ? Words(at).at[0] : narrow_part(word_around(at).at[0], at, bytes), 0u, 0u, 0u);
}

// Other threads may be storing the rest of the word, so it is changed by atomics.
void store_part_of_word(Address at, uint bytes, uint value) {
  const uint shift = 8u * (at.x & 3u);
  atomicAnd(word_around(at).at[0], ~(narrow_mask(bytes) << shift));
  atomicOr(word_around(at).at[0], (value & narrow_mask(bytes)) << shift);
}

void store_unit(Address at, uint bytes, uvec4 bits) {
  if (bytes == 16u) {
    Words4(at).at[0] = bits;
  } else if (bytes == 8u) {
    Words2(at).at[0] = bits.xy;
  } else if (bytes == 4u) {
    Words(at).at[0] = bits.x;
  } else {
    store_part_of_word(at, bytes, bits.x);
  }
}

#endif
