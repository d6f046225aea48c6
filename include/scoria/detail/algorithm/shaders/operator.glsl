// The operator of a scan or a reduction: a built-in one, or a user's. Either defines `Term` and
//
//   identity(), combine(a, b)           associative; `a` comes first in the input
//   load_term(source, index, racing)    an input, converted or mapped
//   from_stored(term)                   a result's bits in memory as a term
//   load_result(at), store_result(target, index, term)
//   entering(term), leaving(term)       what a scan does to each input and each result
//   SOURCE_HOLDS_TERMS, TARGET_HOLDS_TERMS    whether memory needs no conversion, and so can move in packets
//   IS_ROUNDED                          whether it is a sum of floats
//   IS_EXACT                            whether the grouping of its terms is known to change no bit
#ifndef SCORIA_OPERATOR_GLSL
#define SCORIA_OPERATOR_GLSL

#ifdef SNIPPET
#include "scoria/detail/algorithm/shaders/user_operator.glsl"
#else
#include "scoria/detail/algorithm/shaders/built_in_operator.glsl"
#endif

#endif
