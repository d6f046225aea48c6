// Keys and values: where they are, how they are read and written, and how keys are ordered.
// With NARROW_STORES the device stores 8 and 16 bits at a time.
#ifndef SCORIA_SORT_DATA_GLSL
#define SCORIA_SORT_DATA_GLSL

#ifdef NARROW_STORES
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#endif

#include "scoria/sort/shaders/constants.glsl"

// Up to 32 bits a key's high word is zero, and the driver drops it.
#define Key uvec2
const bool KEY_IS_WIDE = KEY_BYTES == 8;
const uint KEY_WORDS = KEY_IS_WIDE ? 2 : 1;

// Keys with their values. Without values of its own, a source numbers its keys.
struct Columns {
  Address keys;
  Address values;
};

// The three places that data moves between. The source of a sort in place is its result.
const uint SOURCE = 0;
const uint RESULT = 1;
const uint SPARE = 2;

// Heads the push constants of every kernel that sees keys.
struct Sort {
  Columns source;
  Columns result;
  Columns spare;
  Address count;
  Key flip;  // the bits that turn a key's order into that of an unsigned number
  Key mask;  // the bits that count
  uint capacity;
  uint origin;  // SOURCE, or RESULT in place
};

// 1, but not known to be the same in all lanes. NVIDIA's compiler wraps a shared atomic that adds a uniform amount in
// a test for equal addresses and a branch, which keeps it from overlapping the next.
uint opaque_one(Sort sort) { return 1 + (THREAD & sort.capacity >> 31); }

Columns columns(Sort sort, uint which) {
  return which == SOURCE ? sort.source : which == RESULT ? sort.result : sort.spare;
}

#ifdef NARROW_STORES
layout(buffer_reference, std430, buffer_reference_align = 1) buffer Bytes { uint8_t at[]; };
layout(buffer_reference, std430, buffer_reference_align = 2) buffer Shorts { uint16_t at[]; };
#endif

// `index` is small: advance `keys` to a tile first.
Key load_near(Address keys, uint index) {
  if (KEY_IS_WIDE) return Words2(keys).at[index];
  if (KEY_BYTES == 4) return Key(Words(keys).at[index], 0);
#ifdef NARROW_STORES
  return Key(KEY_BYTES == 2 ? uint(Shorts(keys).at[index]) : uint(Bytes(keys).at[index]), 0);
#else
  const uint offset = (keys.x & 3u) + index * KEY_BYTES;
  const uint word = Words(Address(keys.x & ~3u, keys.y)).at[offset / 4];
  return Key(bitfieldExtract(word, int(offset % 4 * 8), int(KEY_BYTES * 8)), 0);
#endif
}

void store_near(Address keys, uint index, Key key) {
  if (KEY_IS_WIDE) {
    Words2(keys).at[index] = key;
  } else if (KEY_BYTES == 4) {
    Words(keys).at[index] = key.x;
  } else {
#ifdef NARROW_STORES
    if (KEY_BYTES == 2) {
      Shorts(keys).at[index] = uint16_t(key.x);
    } else {
      Bytes(keys).at[index] = uint8_t(key.x);
    }
#else
    // The rest of the word is other threads'.
    const uint offset = (keys.x & 3u) + index * KEY_BYTES;
    Words words = Words(Address(keys.x & ~3u, keys.y));
    atomicAnd(words.at[offset / 4], bitfieldInsert(~0u, 0u, int(offset % 4 * 8), int(KEY_BYTES * 8)));
    atomicOr(words.at[offset / 4], key.x << (offset % 4 * 8));
#endif
  }
}

Address key_address(Address keys, uint index) { return advance(keys, index, KEY_BYTES); }
Address value_address(Address values, uint index) { return advance(values, index, 4 * VALUE_WORDS); }

Key load_key(Address keys, uint index) { return load_near(key_address(keys, index), 0); }
void store_key(Address keys, uint index, Key key) { store_near(key_address(keys, index), 0, key); }

uint load_value(Address values, uint index, uint word) { return Words(value_address(values, index)).at[word]; }
void store_value(Address values, uint index, uint word, uint value) {
  Words(value_address(values, index)).at[word] = value;
}

Key subtract(Key a, Key b) {
  if (!KEY_IS_WIDE) return Key(a.x - b.x, 0);
  uint borrow;
  const uint low = usubBorrow(a.x, b.x, borrow);
  return Key(low, a.y - b.y - borrow);
}

bool is_less(Key a, Key b) { return KEY_IS_WIDE ? a.y < b.y || (a.y == b.y && a.x < b.x) : a.x < b.x; }

// A float's bits but the sign, and those of infinity.
const uint MAGNITUDE = KEY_BYTES == 2 ? 0x7FFFu : 0x7FFFFFFFu;  // of the highest word
const uint INFINITY = KEY_BYTES == 2 ? 0x7C00u : KEY_IS_WIDE ? 0x7FF00000u : 0x7F800000u;

uint highest_word(Key key) { return KEY_IS_WIDE ? key.y : key.x; }
uint sign_on_top(Key key) { return highest_word(key) << (KEY_BYTES == 2 ? 16 : 0); }
Key with_highest(uint highest, uint low) { return KEY_IS_WIDE ? Key(low, highest) : Key(highest, 0); }

bool is_nan(Key key) { return is_less(with_highest(INFINITY, 0), key & with_highest(MAGNITUDE, ~0u)); }
bool is_minus_zero(Key key) { return key == with_highest(MAGNITUDE + 1, 0); }

// With `bits` all set, turns a float into a signed integer of the same order, and back. With none, does nothing.
Key mirror_negative(Key key, uint bits) {
  const uint negative = uint(int(sign_on_top(key)) >> 31);
  return key ^ (with_highest(MAGNITUDE & bits, bits) & negative);
}

// Such an integer, in which the two zeros are one and every NaN is the largest.
Key float_as_signed(Key key) {
  return is_nan(key) ? with_highest(MAGNITUDE, ~0u) : is_minus_zero(key) ? Key(0) : mirror_negative(key, ~0u);
}

Key ordered_integer(Sort sort, Key integer) {
  const Key number = (integer ^ sort.flip) & sort.mask;
  return Key(number.x, KEY_IS_WIDE ? number.y : 0u);
}

// The unsigned number by which `key` is sorted, smallest first.
Key ordered(Sort sort, Key key) { return ordered_integer(sort, KEY_IS_FLOAT ? float_as_signed(key) : key); }

// A key whose digit in `place` no other key's exceeds.
Key last_key(Sort sort, uint place) {
  if (!KEY_IS_FLOAT) return ~sort.flip;
  const bool ascending = (sort.flip.x & 1u) == 0;
  return ascending                ? with_highest(MAGNITUDE, ~0u)
         : place == KEY_BYTES - 1 ? with_highest(MAGNITUDE + 1 + INFINITY, 0)
                                  : Key(0);
}

// The bits of the places from `place` up.
Key bits_from(uint place) {
  return Key(place < 4 ? ~0u << (8 * place) : 0u, place < 8 ? ~0u << (8 * max(place, 4u) - 32) : 0u);
}

uint digit_at(Key number, uint place) {
  return (KEY_IS_WIDE && place >= 4 ? number.y : number.x) >> (place % 4 * 8) & 255u;
}

#endif
