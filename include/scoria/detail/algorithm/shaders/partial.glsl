// The reduction of some elements: their sum, or the first of their extremes and its position.
#ifndef SCORIA_PARTIAL_GLSL
#define SCORIA_PARTIAL_GLSL

#include "scoria/shaders/group.glsl"
#include "scoria/detail/algorithm/shaders/value.glsl"

layout(constant_id = 6) const bool EXTREME = false;

// What both reduction kernels take first.
struct Reduction {
  Address source;
  Address device_count;
  Address results;
  Address positions;  // may be null
  uvec2 if_empty;     // the extreme of no elements
  uint capacity;
  uint flip;  // all ones to find the maximum, else zero
};

const uint NOWHERE = ~0u;

struct Partial {
  Value value;  // of an extreme: its ordered bits, flipped so that the least wins
  uint position;
};

Partial nothing() { return Partial(Value(EXTREME ? ~0u : 0u), NOWHERE); }

Partial combine(Partial a, Partial b) {
  if (!EXTREME) return Partial(add(a.value, b.value), NOWHERE);
  const bool a_wins = a.value == b.value ? a.position < b.position : less(a.value, b.value);
  return a_wins ? a : b;
}

Partial element(Reduction job, Value value, uint index) {
  return Partial(EXTREME ? ordered(value) ^ job.flip : value, index);
}

Partial load_element(Reduction job, uint index) { return element(job, load_value(job.source, index), index); }

Partial load_partial(Address partials, uint index) {
  const uvec4 words = Words4(advance(partials, index, 16u)).at[0];
  return Partial(Value(words), words.z);
}

void store_partial(Address partials, uint index, Partial partial) {
  Words4(advance(partials, index, 16u)).at[0] = uvec4(uvec2(partial.value), partial.position, 0u);
}

// An extreme is fetched from the source again, so that it keeps its bits.
void store_result(Reduction job, uint index, Partial partial) {
  Value value = partial.value;
  if (EXTREME) value = partial.position == NOWHERE ? Value(job.if_empty) : load_value(job.source, partial.position);
  store_value(job.results, index, value);
  if (!is_null(job.positions)) store_word(job.positions, index, partial.position);
}

shared Value team_values[THREADS];
shared uint team_positions[THREADS];

// Combines the partials of each team of `size` neighbouring threads, a power of two, in the team's first thread.
Partial combine_team(Partial own, uint size) {
  const uint member = THREAD & (size - 1u);
  for (uint span = size / 2u; span > 0u; span /= 2u) {
    if (member >= span && member < 2u * span) {
      team_values[THREAD] = own.value;
      if (EXTREME) team_positions[THREAD] = own.position;
    }
    barrier();
    if (member < span) {
      own = combine(own, Partial(team_values[THREAD + span], EXTREME ? team_positions[THREAD + span] : NOWHERE));
    }
  }
  return own;
}

#endif
