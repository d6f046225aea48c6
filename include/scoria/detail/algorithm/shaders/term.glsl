// What a scan or a reduction combines, carried as TERM_WORDS words.
#ifndef SCORIA_TERM_GLSL
#define SCORIA_TERM_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/shaders/address.glsl"

// Drivers inline every call before they drop dead code, so what a kernel does a hundred times is kept short: macros,
// and no loop over one or two words. EACH_WORD does its statement for each word `k`.
#if TERM_WORDS == 1
#define Term uint
#define WORD(term, k) term
#define EACH_WORD(statement) { const uint k = 0u; statement; }
#elif TERM_WORDS == 2
#define Term uvec2
#define WORD(term, k) term[k]
#define EACH_WORD(statement) { const uint k = 0u; statement; } { const uint k = 1u; statement; }
#else
#define Term uint[TERM_WORDS]
#define WORD(term, k) term[k]
#define EACH_WORD(statement) [[unroll]] for (uint k = 0u; k < TERM_WORDS; ++k) statement;
#endif

const uint TERM_BYTES = 4u * TERM_WORDS;

// `racing`, a constant, says that another workgroup may be storing it.
uint load_racing(Address at, uint k, bool racing) {
  if (!racing) return Words(at).at[k];
  return atomicLoad(Words(at).at[k], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

Term load_words(Address at, bool racing) {
#if TERM_WORDS == 2 && !defined(SNIPPET)
  if (!racing) return Words2(at).at[0];
#endif
  Term term;
  EACH_WORD(WORD(term, k) = load_racing(at, k, racing))
  return term;
}

// Another workgroup may be loading it.
void store_words(Address at, Term term) {
  EACH_WORD(atomicStore(Words(at).at[k], WORD(term, k), gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed))
}

#define IDENTITY_WORD(k) layout(constant_id = id_identity + k) const uint IDENTITY_##k = 0u;
IDENTITY_WORD(0) IDENTITY_WORD(1) IDENTITY_WORD(2) IDENTITY_WORD(3)
IDENTITY_WORD(4) IDENTITY_WORD(5) IDENTITY_WORD(6) IDENTITY_WORD(7)
IDENTITY_WORD(8) IDENTITY_WORD(9) IDENTITY_WORD(10) IDENTITY_WORD(11)
IDENTITY_WORD(12) IDENTITY_WORD(13) IDENTITY_WORD(14) IDENTITY_WORD(15)

// The result for no elements, with its bits as they are in memory.
Term stored_identity() {
  const uint words[16] = {IDENTITY_0, IDENTITY_1, IDENTITY_2,  IDENTITY_3,  IDENTITY_4,  IDENTITY_5,  IDENTITY_6,
                          IDENTITY_7, IDENTITY_8, IDENTITY_9, IDENTITY_10, IDENTITY_11, IDENTITY_12, IDENTITY_13,
                          IDENTITY_14, IDENTITY_15};
  Term term;
  EACH_WORD(WORD(term, k) = words[k])
  return term;
}

#endif
