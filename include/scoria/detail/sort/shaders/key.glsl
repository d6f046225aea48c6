// A key's bits as a number of up to 64 bits, and the order of floats.
#ifndef SCORIA_SORT_KEY_GLSL
#define SCORIA_SORT_KEY_GLSL

#include "scoria/detail/sort/shaders/constants.glsl"

// Up to 32 bits a key's high word is zero, and the driver drops it.
#define Key uvec2
const bool KEY_IS_WIDE = KEY_BYTES == 8;
const uint KEY_WORDS = KEY_IS_WIDE ? 2 : 1;

Key narrowed(Key key) { return Key(key.x, KEY_IS_WIDE ? key.y : 0u); }

Key add(Key a, Key b) { return narrowed(add64(a, b)); }

Key subtract(Key a, Key b) {
  uint borrow;
  const uint low = usubBorrow(a.x, b.x, borrow);
  return narrowed(Key(low, a.y - b.y - borrow));
}

// Without a short circuit, which drivers make a branch.
bool is_less(Key a, Key b) { return KEY_IS_WIDE ? mix(a.y < b.y, a.x < b.x, a.y == b.y) : a.x < b.x; }

Key either(bool first, Key a, Key b) { return mix(b, a, bvec2(first)); }

// By fewer bits than the key's words have.
Key shift_down(Key key, uint bits) {
  if (!KEY_IS_WIDE) return Key(key.x >> bits, 0);
  const Key words = either(bits < 32, key, Key(key.y, 0));
  return Key(words.x >> (bits % 32) | words.y << 1 << (31 - bits % 32), words.y >> (bits % 32));
}

Key shift_up(Key key, uint bits) {
  if (!KEY_IS_WIDE) return Key(key.x << bits, 0);
  const Key words = either(bits < 32, key, Key(0, key.x));
  return Key(words.x << (bits % 32), words.y << (bits % 32) | words.x >> 1 >> (31 - bits % 32));
}

uint bit_length(Key key) { return KEY_IS_WIDE && key.y != 0 ? findMSB(key.y) + 33 : findMSB(key.x) + 1; }

// A float's bits but the sign, and those of infinity.
const uint MAGNITUDE = KEY_BYTES == 2 ? 0x7FFFu : 0x7FFFFFFFu;  // of the highest word
const uint INFINITY = KEY_BYTES == 2 ? 0x7C00u : KEY_IS_WIDE ? 0x7FF00000u : 0x7F800000u;

uint sign_on_top(Key key) { return (KEY_IS_WIDE ? key.y : key.x) << (KEY_BYTES == 2 ? 16 : 0); }
Key with_highest(uint highest, uint low) { return KEY_IS_WIDE ? Key(low, highest) : Key(highest, 0); }

bool is_nan(Key key) { return is_less(with_highest(INFINITY, 0), key & with_highest(MAGNITUDE, ~0u)); }
bool is_minus_zero(Key key) { return key == with_highest(MAGNITUDE + 1, 0); }

// Turns a float into a signed integer of the same order, and back.
Key mirror_negative(Key key) { return key ^ (with_highest(MAGNITUDE, ~0u) & uint(int(sign_on_top(key)) >> 31)); }

// Such an integer, in which the two zeros are one and every NaN is the largest.
Key float_as_signed(Key key) {
  return either(is_nan(key), with_highest(MAGNITUDE, ~0u), either(is_minus_zero(key), Key(0), mirror_negative(key)));
}

#endif
