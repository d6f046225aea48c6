// See operator.glsl. Numbers of under 32 bits are widened to 32. Complex sums are those of 64 bits whose kind is
// FLOATING although FLOAT64 is not defined, and those where PAIRED is. `combine` adds, or with EXTREMES compares.
#include "scoria/detail/algorithm/shaders/value.glsl"
#include "scoria/detail/dispatch/shaders/half.glsl"
#include "scoria/detail/dispatch/shaders/units.glsl"

#ifdef PAIRED
#define TERM_WORDS 4
#else
#define TERM_WORDS (VALUE_BITS / 32)
#endif

#include "scoria/detail/algorithm/shaders/term.glsl"

layout(constant_id = id_operation) const uint OPERATION = operation_sum;
layout(constant_id = id_source_bytes) const uint SOURCE_BYTES = TERM_BYTES;  // 0 if every 32-bit term is 1
layout(constant_id = id_source_kind) const uint SOURCE_KIND = UNSIGNED;
layout(constant_id = id_result_bytes) const uint RESULT_BYTES = TERM_BYTES;

const bool SOURCE_HOLDS_TERMS = SOURCE_BYTES == TERM_BYTES;
const bool TARGET_HOLDS_TERMS = RESULT_BYTES == TERM_BYTES;
const bool IS_ROUNDED = KIND == FLOATING && OPERATION == operation_sum;
const bool IS_EXACT = !IS_ROUNDED;

#ifdef PAIRED

Term load_term(Address source, uint index, bool racing) {
  return load_words(advance(source, index, TERM_BYTES), racing);
}

Term from_stored(Term term) { return term; }
Term load_result(Address at) { return load_words(at, false); }
void store_result(Address target, uint index, Term term) { store_words(advance(target, index, TERM_BYTES), term); }

#else

// `bits` is a number of at most 4 bytes.
Term widened(uint bits, uint bytes, uint kind) {
  if (bytes < 4u && kind == FLOATING) bits = floatBitsToUint(unpackHalf2x16(bits).x);
  if (bytes < 4u && kind == SIGNED) bits = uint(bitfieldExtract(int(bits), 0, int(8u * bytes)));
#if VALUE_BITS == 32
  return bits;
#elif defined(FLOAT64)
  return unpackDouble2x32(double(uintBitsToFloat(bits)));
#else
  return Term(bits, kind == SIGNED ? uint(int(bits) >> 31) : 0u);
#endif
}

Term load_number(Address at, uint bytes, uint kind, bool racing) {
  if (bytes == TERM_BYTES) return load_words(at, racing);
  const uint around = load_racing(Address(at.x & ~3u, at.y), 0u, racing);
  return widened(bytes == 4u ? around : narrow_part(around, at, bytes), bytes, kind);
}

Term load_term(Address source, uint index, bool racing) {
  if (SOURCE_BYTES == 0u) return Term(1u);
  return load_number(advance(source, index, SOURCE_BYTES), SOURCE_BYTES, SOURCE_KIND, racing);
}

Term from_stored(Term term) { return TARGET_HOLDS_TERMS ? term : widened(WORD(term, 0u), RESULT_BYTES, KIND); }

Term load_result(Address at) { return load_number(at, RESULT_BYTES, KIND, false); }

void store_result(Address target, uint index, Term term) {
  const Address at = advance(target, index, RESULT_BYTES);
  if (TARGET_HOLDS_TERMS) {
    store_words(at, term);
  } else {
    const uint bits = WORD(term, 0u);
    store_part_of_word(at, RESULT_BYTES, KIND == FLOATING ? scoria_half_bits(uintBitsToFloat(bits)) : bits);
  }
}

#endif

Term of_nothing = from_stored(stored_identity());

#ifdef EXTREMES

// The minimum of NaNs is the first of them, so no number is an identity. One NaN, which no input is left to be, stands
// for no elements, and leaves as infinity.
const bool HAS_STAND_IN = KIND == FLOATING && OPERATION == operation_minimum;
const Term STAND_IN = Term(0x7FFDA5C3u);

#define identity() (HAS_STAND_IN ? STAND_IN : of_nothing)
Term entering(Term term) { return HAS_STAND_IN && term == STAND_IN ? term + 1u : term; }
Term leaving(Term term) { return HAS_STAND_IN && term == STAND_IN ? of_nothing : term; }

// `ordered` of order.glsl for one width, in a tenth of the code to inline.
Term rank(Term bits) {
  const uint top = WORD(bits, TERM_WORDS - 1);
  const Term sign = Term(VALUE_BITS == 32 ? uvec2(0x80000000u) : uvec2(0u, 0x80000000u));
  if (KIND != FLOATING) return KIND == SIGNED ? bits ^ sign : bits;
  const uint magnitude = top & 0x7FFFFFFFu | (VALUE_BITS == 64 ? min(WORD(bits, 0u), 1u) : 0u);
  const Term number = top > 0x7FFFFFFFu && magnitude != 0u ? ~bits : bits | sign;
  return magnitude > FLOAT_INFINITY(VALUE_BITS / 8) ? Term(~0u) : number;
}

// Whether `b` is nearer to the extreme than `a`.
bool beats(Term b, Term a) {
  const Term flip = Term(OPERATION == operation_maximum ? ~0u : 0u);
  return less(rank(b) ^ flip, rank(a) ^ flip);
}

Term combine(Term a, Term b) { return (HAS_STAND_IN && a == STAND_IN) || beats(b, a) ? b : a; }

#else

#define identity() of_nothing
#define entering(term) (term)
#define leaving(term) (term)

#if defined(PAIRED)
Term combine(Term a, Term b) {
  const Value real = add(Value(a[0], a[1]), Value(b[0], b[1]));
  const Value imaginary = add(Value(a[2], a[3]), Value(b[2], b[3]));
  return Term(real.x, real.y, imaginary.x, imaginary.y);
}
#elif VALUE_BITS == 64 && !defined(FLOAT64)
Term combine(Term a, Term b) {
  precise vec2 pair = uintBitsToFloat(a) + uintBitsToFloat(b);
  return KIND == FLOATING ? floatBitsToUint(pair) : add(a, b);
}
#else
#define combine add
#endif

#endif
