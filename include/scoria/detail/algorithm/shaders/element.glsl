// Numbers of 1 to 8 bytes in one module: their loads and stores, and their order.
#ifndef SCORIA_ELEMENT_GLSL
#define SCORIA_ELEMENT_GLSL

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/order.glsl"

layout(constant_id = id_kind) const uint KIND = UNSIGNED;
layout(constant_id = id_element_bytes) const uint KEY_BYTES = 4u;

#define Key uvec2
const bool KEY_IS_WIDE = KEY_BYTES == 8u;

Key narrowed(Key key) { return Key(key.x, KEY_IS_WIDE ? key.y : 0u); }
bool is_less(Key a, Key b) { return is_less(a, b, KEY_BYTES); }
Key ordered(Key bits) { return ordered(bits, KIND, KEY_BYTES); }

const uint SIGN = 1u << (KEY_IS_WIDE ? 31u : 8u * KEY_BYTES - 1u);  // in the highest word
Key sign_bit() { return with_highest(SIGN, 0u, KEY_BYTES); }
Key all_ones() { return with_highest(SIGN | SIGN - 1u, ~0u, KEY_BYTES); }
Key infinity() { return with_highest(FLOAT_INFINITY(KEY_BYTES), 0u, KEY_BYTES); }

// A table of ordered keys has whole words for each.
const uint TABLE_BYTES = KEY_IS_WIDE ? 8u : 4u;

// `bytes` is KEY_BYTES or TABLE_BYTES. Of a narrow number the whole word is read.
Key load_bits(Address base, uint index, uint bytes) {
  if (KEY_IS_WIDE) return Words2(advance(base, index, 8u)).at[0];
  if (KEY_BYTES == 4u) return Key(load_word(base, index), 0u);
  const Address address = advance(base, index, bytes);
  const uint word = Words(Address(address.x & ~3u, address.y)).at[0];
  return Key(bitfieldExtract(word, int(address.x % 4u * 8u), int(8u * bytes)), 0u);
}

// Element `index` of a span in order, or that of a table.
Key load_ordered(Address base, uint index, bool is_table) {
  const Key bits = load_bits(base, index, is_table ? TABLE_BYTES : KEY_BYTES);
  return either(is_table, bits, ordered(bits));
}

// Into a table, or a span of numbers of 4 or 8 bytes.
void store_words(Address base, uint index, Key key) {
  if (KEY_IS_WIDE) {
    Words2(advance(base, index, 8u)).at[0] = key;
  } else {
    store_word(base, index, key.x);
  }
}

// Number `i` of the 16 bytes that one load brings.
Key unpack(uvec4 packet, uint i, uint bytes) {
  if (KEY_IS_WIDE) return i == 0u ? packet.xy : packet.zw;
  return Key(bitfieldExtract(packet[i * bytes / 4u], int(i * bytes % 4u * 8u), int(8u * bytes)), 0u);
}

#endif
