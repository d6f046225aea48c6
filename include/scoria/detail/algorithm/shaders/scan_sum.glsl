// What the scan kernel adds up. For a whole span that is a term. With SEGMENTED it is the number of heads, which are
// the first elements of segments, and the total since the last one; EXTREMES adds where an extreme was found.
#ifndef SCORIA_SCAN_SUM_GLSL
#define SCORIA_SCAN_SUM_GLSL

#include "scoria/detail/algorithm/shaders/operator.glsl"

#define SUM_HAS_WORDS
#define starts_afresh has_head

#ifndef SEGMENTED

#define Sum Term
#define SUM_BITS (32 * TERM_WORDS)
#define SUM_IDENTITY identity()
#define plus combine
#define single(term, heads, position) (term)
#define term_of(sum) (sum)
#define has_head(sum) false

uint sum_word(Sum sum, uint k) { return WORD(sum, k); }
void set_sum_word(inout Sum sum, uint k, uint bits) { WORD(sum, k) = bits; }

#else

const uint NOWHERE = ~0u;

struct Sum {
  Term term;
  uint heads;
#ifdef EXTREMES
  uint position;
#endif
};

#define SUM_IDENTITY single(identity(), 0u, NOWHERE)
#define term_of(sum) (sum).term
#define has_head(sum) ((sum).heads != 0u)

#ifdef EXTREMES
#define SUM_BITS (32 * TERM_WORDS + 64)
#define single(term, heads, position) Sum(term, heads, position)

Sum plus(Sum a, Sum b) {
  const bool takes_b = b.heads != 0u || a.position == NOWHERE || beats(b.term, a.term);
  return Sum(takes_b ? b.term : a.term, a.heads + b.heads, takes_b ? b.position : a.position);
}
#else
#define SUM_BITS (32 * TERM_WORDS + 32)
#define single(term, heads, position) Sum(term, heads)

Sum plus(Sum a, Sum b) {
  const Term both = combine(a.term, b.term);
  return Sum(b.heads != 0u ? b.term : both, a.heads + b.heads);
}
#endif

uint sum_word(Sum sum, uint k) {
#ifdef EXTREMES
  if (k > TERM_WORDS) return sum.position;
#endif
  return k == TERM_WORDS ? sum.heads : WORD(sum.term, k % TERM_WORDS);
}

void set_sum_word(inout Sum sum, uint k, uint bits) {
  if (k < TERM_WORDS) WORD(sum.term, k) = bits;
  if (k == TERM_WORDS) sum.heads = bits;
#ifdef EXTREMES
  if (k > TERM_WORDS) sum.position = bits;
#endif
}

#endif
#endif
