// Keys and values: where they are, how they are read and written, and the number by which a key is sorted.
// With NARROW_STORES the device stores 8 and 16 bits at a time. An includer may define COHERENCE as `coherent`.
#ifndef SCORIA_SORT_DATA_GLSL
#define SCORIA_SORT_DATA_GLSL

#ifdef NARROW_STORES
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#endif

#include "scoria/detail/sort/shaders/key.glsl"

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
  uint row_length;  // of segments that have no offsets, or of the runs to merge
};

Columns columns(Sort sort, uint which) {
  return which == SOURCE ? sort.source : which == RESULT ? sort.result : sort.spare;
}

// The lowest bit that counts.
uint first_bit(Sort sort) { return bit_length(sort.mask) - bitCount(sort.mask.x) - bitCount(sort.mask.y); }
bool all_bits_count(Sort sort) { return bitCount(sort.mask.x) + bitCount(sort.mask.y) == 8 * KEY_BYTES; }

Key ordered_integer(Sort sort, Key integer) { return narrowed((integer ^ sort.flip) & sort.mask); }

// The unsigned number by which `key` is sorted, smallest first.
Key ordered(Sort sort, Key key) { return ordered_integer(sort, KEY_IS_FLOAT ? float_as_signed(key) : key); }

#ifndef COHERENCE
#define COHERENCE
#endif
layout(buffer_reference, std430, buffer_reference_align = 4) COHERENCE buffer Data { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) COHERENCE buffer WideData { uvec2 at[]; };
#ifdef NARROW_STORES
layout(buffer_reference, std430, buffer_reference_align = 1) COHERENCE buffer Bytes { uint8_t at[]; };
layout(buffer_reference, std430, buffer_reference_align = 2) COHERENCE buffer Shorts { uint16_t at[]; };
#endif

// `index` is small: advance `keys` to a tile first.
Key load_near(Address keys, uint index) {
  if (KEY_IS_WIDE) return WideData(keys).at[index];
  if (KEY_BYTES == 4) return Key(Data(keys).at[index], 0);
#ifdef NARROW_STORES
  return Key(KEY_BYTES == 2 ? uint(Shorts(keys).at[index]) : uint(Bytes(keys).at[index]), 0);
#else
  const uint offset = (keys.x & 3u) + index * KEY_BYTES;
  const uint word = Data(Address(keys.x & ~3u, keys.y)).at[offset / 4];
  return Key(bitfieldExtract(word, int(offset % 4 * 8), int(KEY_BYTES * 8)), 0);
#endif
}

void store_near(Address keys, uint index, Key key) {
  if (KEY_IS_WIDE) {
    WideData(keys).at[index] = key;
  } else if (KEY_BYTES == 4) {
    Data(keys).at[index] = key.x;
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
    Data words = Data(Address(keys.x & ~3u, keys.y));
    atomicAnd(words.at[offset / 4], bitfieldInsert(~0u, 0u, int(offset % 4 * 8), int(KEY_BYTES * 8)));
    atomicOr(words.at[offset / 4], bitfieldInsert(0u, key.x, int(offset % 4 * 8), int(KEY_BYTES * 8)));
#endif
  }
}

Address key_address(Address keys, uint index) { return advance(keys, index, KEY_BYTES); }
Address value_address(Address values, uint index) { return advance(values, index, 4 * VALUE_WORDS); }

Key load_key(Address keys, uint index) { return load_near(key_address(keys, index), 0); }
void store_key(Address keys, uint index, Key key) { store_near(key_address(keys, index), 0, key); }

uint load_value(Address values, uint index, uint word) { return Data(value_address(values, index)).at[word]; }
void store_value(Address values, uint index, uint word, uint value) {
  Data(value_address(values, index)).at[word] = value;
}

Key load_key_at(Address keys, uint index) { return REACHES_FAR ? load_key(keys, index) : load_near(keys, index); }
void store_key_at(Address keys, uint index, Key key) {
  store_near(REACHES_FAR ? key_address(keys, index) : keys, REACHES_FAR ? 0 : index, key);
}

// Of values of one word.
uint load_word_at(Address values, uint index) {
  return REACHES_FAR ? load_word(values, index) : Data(values).at[index];
}
void store_word_at(Address values, uint index, uint value) {
  Data(REACHES_FAR ? value_address(values, index) : values).at[REACHES_FAR ? 0 : index] = value;
}

#endif
