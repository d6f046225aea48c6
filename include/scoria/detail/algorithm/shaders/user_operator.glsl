// See operator.glsl. The generated code before it defines TERM_WORDS, `scoria_combine`, and perhaps `scoria_map`.
#include "scoria/detail/algorithm/shaders/term.glsl"

// Off above the first level of a reduction, whose terms are mapped already.
layout(constant_id = id_mapped) const bool MAPPED = false;

const bool SOURCE_HOLDS_TERMS = !MAPPED;
const bool TARGET_HOLDS_TERMS = true;
const bool IS_ROUNDED = false;
const bool IS_EXACT = false;

uint[TERM_WORDS] as_array(Term term) {
  uint words[TERM_WORDS];
  EACH_WORD(words[k] = WORD(term, k))
  return words;
}

Term as_term(uint words[TERM_WORDS]) {
  Term term;
  EACH_WORD(WORD(term, k) = words[k])
  return term;
}

Term of_nothing = stored_identity();
#define identity() of_nothing

Term combine(Term a, Term b) { return as_term(scoria_combine(as_array(a), as_array(b))); }

#ifdef PARAMETERS
#include "scoria/detail/dispatch/shaders/parameters.glsl"
#endif

Term load_term(Address source, uint index, bool racing) {
#ifdef PARAMETERS
  if (MAPPED) return as_term(scoria_map(index, load_row(index)));
#endif
  return load_words(advance(source, index, TERM_BYTES), racing);
}

Term from_stored(Term term) { return term; }
Term load_result(Address at) { return load_words(at, false); }
void store_result(Address target, uint index, Term term) { store_words(advance(target, index, TERM_BYTES), term); }

#define entering(term) (term)
#define leaving(term) (term)
