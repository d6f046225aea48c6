// The reduction of some elements: their total, or the first of their extremes and its position. The including shader
// declares `source`, `results` and `positions`, which may be null.
#ifndef SCORIA_PARTIAL_GLSL
#define SCORIA_PARTIAL_GLSL

#include "scoria/detail/algorithm/shaders/operator.glsl"
#include "scoria/shaders/group.glsl"

const uint NOWHERE = ~0u;

struct Partial {
  Term term;  // of an extreme: its rank in the order of keys, flipped so that the least wins
  uint position;
};

#if defined(SNIPPET) || defined(PAIRED)
const bool EXTREME = false;
Term rank(Term term) { return term; }
Partial first_extreme(Partial a, Partial b) { return a; }
bool is_lower(Term a, Term b) { return false; }
Term last_rank() { return identity(); }
Term extreme_term(Partial partial) { return partial.term; }
#else
const bool EXTREME = OPERATION != operation_sum;
Term rank(Term term) {
#if TERM_WORDS == 1
  const Term key = KIND == FLOATING ? float_rank(term) : ordered(term);
#else
  const Term key = ordered(term);
#endif
  return OPERATION == operation_maximum ? ~key : key;
}
Partial first_extreme(Partial a, Partial b) {
  const bool a_wins = a.term == b.term ? a.position < b.position : less(a.term, b.term);
  return a_wins ? a : b;
}
bool is_lower(Term a, Term b) { return less(a, b); }
Term last_rank() { return Term(~0u); }

// It is fetched from the source again where its rank does not tell its bits.
Term extreme_term(Partial partial) {
  if (partial.position == NOWHERE) return identity();
  const Term key = OPERATION == operation_maximum ? ~partial.term : partial.term;
  if (KIND != FLOATING) return ordered(key);
#if TERM_WORDS == 1
  if (key != FLOAT_INFINITY(4) && key <= 2u * FLOAT_INFINITY(4)) return float_of_rank(key);
#endif
  return load_term(source, partial.position, false);
}
#endif

Partial nothing() { return Partial(EXTREME ? last_rank() : identity(), NOWHERE); }

Partial join(Partial a, Partial b) { return EXTREME ? first_extreme(a, b) : Partial(combine(a.term, b.term), NOWHERE); }

// The same where `b` is known to come after `a`.
Partial extend(Partial a, Partial b) { return EXTREME ? (is_lower(b.term, a.term) ? b : a) : join(a, b); }

Partial element(Term term, uint index) { return Partial(EXTREME ? rank(term) : term, index); }

Partial load_element(uint index) { return element(load_term(source, index, false), index); }

// In scratch a partial is its term and then its position.
Address partial_at(Address partials, uint index) { return advance(partials, index, 16u * (TERM_WORDS / 4u + 1u)); }

Partial load_partial(Address partials, uint index) {
  const Address at = partial_at(partials, index);
  return Partial(load_words(at, false), EXTREME ? Words(at).at[TERM_WORDS] : NOWHERE);
}

void store_partial(Address partials, uint index, Partial partial) {
  const Address at = partial_at(partials, index);
  store_words(at, partial.term);
  if (EXTREME) Words(at).at[TERM_WORDS] = partial.position;
}

void store_reduction(uint index, Partial partial) {
  store_result(results, index, EXTREME ? extreme_term(partial) : partial.term);
  if (!is_null(positions)) store_word(positions, index, partial.position);
}

shared Term team_terms[THREADS];
shared uint team_positions[THREADS];

void put_partial(uint slot, Partial partial) {
  team_terms[slot] = partial.term;
  if (EXTREME) team_positions[slot] = partial.position;
}

Partial get_partial(uint slot) { return Partial(team_terms[slot], EXTREME ? team_positions[slot] : NOWHERE); }

// Joins the partials of each team of `size` neighbouring threads, a power of two, in the team's first thread. A user's
// operator joins neighbours, in their order; the built-in ones commute, and halve the team, which suits the banks.
Partial join_team(Partial own, uint size) {
  const uint member = THREAD & (size - 1u);
#ifdef SNIPPET
  for (uint span = 1u; span < size; span *= 2u) {
    const uint place = member & (2u * span - 1u);
    const bool gives = place == span;
    const bool takes = place == 0u;
#else
  for (uint span = size / 2u; span > 0u; span /= 2u) {
    const bool gives = member >= span && member < 2u * span;
    const bool takes = member < span;
#endif
    if (gives) put_partial(THREAD, own);
    barrier();
    if (takes) own = join(own, get_partial(THREAD + span));
  }
  return own;
}

#endif
