// Stores of 1 or 2 bytes on a device that may store only words. The rest of the word may be other threads'.
#ifndef SCORIA_NARROW_STORE_GLSL
#define SCORIA_NARROW_STORE_GLSL

#include "scoria/shaders/address.glsl"

void store_part_of_word(Address address, uint bytes, uint value) {
  Words word = Words(Address(address.x & ~3u, address.y));
  const int first_bit = int(address.x % 4u * 8u);
  atomicAnd(word.at[0], bitfieldInsert(~0u, 0u, first_bit, int(8u * bytes)));
  atomicOr(word.at[0], bitfieldInsert(0u, value, first_bit, int(8u * bytes)));
}

#endif
