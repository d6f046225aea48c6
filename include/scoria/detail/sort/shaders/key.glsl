// A key's bits as a number of up to 64 bits.
#ifndef SCORIA_SORT_KEY_GLSL
#define SCORIA_SORT_KEY_GLSL

#include "scoria/detail/sort/shaders/constants.glsl"
#include "scoria/shaders/order.glsl"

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

bool is_less(Key a, Key b) { return is_less(a, b, KEY_BYTES); }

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

// The order of floats, for keys of this width.
const uint MAGNITUDE = FLOAT_MAGNITUDE(KEY_BYTES);
const uint INFINITY = FLOAT_INFINITY(KEY_BYTES);
Key with_highest(uint highest, uint low) { return with_highest(highest, low, KEY_BYTES); }
uint sign_on_top(Key key) { return sign_on_top(key, KEY_BYTES); }
Key mirror_negative(Key key) { return mirror_negative(key, KEY_BYTES); }
Key float_as_signed(Key key) { return float_as_signed(key, KEY_BYTES); }

#endif
