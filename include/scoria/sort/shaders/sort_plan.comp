#version 460
// Turns the digits' counts into offsets and chooses the passes, before any data moves. One workgroup of 128.
//
// A place in which all keys agree is skipped. If passes over a few top places would leave buckets that fit a
// workgroup, those passes run and sort_local.comp finishes; the passes over all places then stand by, for the
// counts of single digits cannot rule out a larger bucket.
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Address plan;
  Address tally;
  uint pass_tile;
  uint finish_tile;
  uint top_passes;  // The plan has room for this many passes before the finish,
  uint all_passes;  // and this many in all.
  bool may_use_integers;
};

uint findings;

const uint PART = 16;  // digits for each thread
const uint PARTS = DIGITS / PART;
shared uint part_sums[8 * PARTS];
shared uint commonest[8];  // for each place, the count of its most frequent digit
shared uint frequent[9];

void counts_to_offsets(uint count) {
  const bool in_use = THREAD < KEY_BYTES * PARTS;
  uint counts[PART];
  uint sum = 0;
  uint most = 0;
  [[unroll]] for (uint k = 0; k < PART; ++k) {
    counts[k] = in_use ? Tally(tally).digits[THREAD * PART + k] : 0u;
    sum += counts[k];
    most = max(most, counts[k]);
  }
  part_sums[THREAD] = sum;
  if (THREAD < 8) commonest[THREAD] = 0;
  if (THREAD <= COPY) frequent[THREAD] = NO_DIGIT;
  barrier();
  atomicMax(commonest[THREAD / PARTS], most);
  uint offset = 0;
  [[unroll]] for (uint part = 0; part < PARTS; ++part) {
    offset += part < THREAD % PARTS ? part_sums[THREAD / PARTS * PARTS + part] : 0u;
  }
  [[unroll]] for (uint k = 0; k < PART; ++k) {
    if (in_use) Tally(tally).digits[THREAD * PART + k] = offset;
    if (counts[k] > count / 3) atomicMin(frequent[THREAD / PARTS], THREAD % PARTS * PART + k);
    offset += counts[k];
  }
  barrier();
}

// Sets of places are masks.
uint varying_places(uint count) {
  uint places = 0;
  [[unroll]] for (uint place = 0; place < KEY_BYTES; ++place) places |= uint(commonest[place] < count) << place;
  return places;
}

// Whether so many keys may be alike that their bucket cannot be small. A key that repeats very often shows in every
// place. Of 32-bit keys the finish saves only two passes, so it must be all but sure: a crowd shows in both top places,
// and crowds of n all over raise some count there by about 3 sqrt(n mean).
bool may_hold_a_crowd(uint count) {
  uint flattest = count;
  [[unroll]] for (uint place = 0; place < KEY_BYTES; ++place) {
    if (KEY_IS_WIDE || place >= 2) flattest = min(flattest, commonest[place]);
  }
  const uint mean = count / DIGITS;
  return flattest > (KEY_IS_WIDE ? 4 * mean + finish_tile / 2 : mean + uint(3 * sqrt(16.0 * mean)));
}

// The fewest top places that promise small buckets, if the finish then saves a pass; `slack` is the room that a window
// needs for its first bucket.
uint choose_top_places(uint places, uint count, out uint slack) {
  slack = 0;
  if (may_hold_a_crowd(count)) return 0;

  uint top = 0;
  float bucket = float(count);
  for (uint taken = 0; taken < top_passes && bitCount(places & ~top) > 2; ++taken) {
    const uint place = findMSB(places & ~top);
    top |= 1u << place;
    bucket *= float(commonest[place]) / float(count);
    slack = max(uint(bucket + 4 * sqrt(bucket)) + 16, finish_tile / 4);
    // A single top pass could leave the standby passes without room for a copy.
    if (taken > 0 && slack <= finish_tile / 4 * 3) return Tally(tally).crowding <= slack + slack / 2 ? top : 0;
  }
  return 0;
}

// The data alternates between RESULT and SPARE. From SOURCE it starts so that it ends in RESULT.
uint position_after(uint start, uint moves, uint all_moves) {
  if (moves == 0) return start;
  const uint to_go = start == SOURCE ? all_moves - moves : moves + uint(start == SPARE);
  return to_go % 2 == 0 ? RESULT : SPARE;
}

// Pass `index` of those that sort by `places`, lowest first. If `settles`, a copy follows where one is needed to end
// in RESULT.
Pass nth_pass(uint index, uint places, uint start, bool settles, uint count) {
  const uint sorts = bitCount(places);
  const uint moves = sorts + uint(settles && position_after(start, sorts, sorts) != RESULT);
  const bool whole_keys = bitCount(sort.mask.x) + bitCount(sort.mask.y) == 8 * KEY_BYTES;
  const uint first_place = whole_keys && (findings & UNLIKE_EQUALS) == 0 ? findLSB(places) : NO_PLACE;
  const bool as_integers = may_use_integers && (findings & UNLIKE_EQUALS) == 0;
  for (uint skipped = 0; skipped < index; ++skipped) places &= places - 1;
  const uvec2 groups = grid(index < moves ? divide_up(count, pass_tile) : 0);
  const uint place = places != 0 ? findLSB(places) : COPY;
  return Pass(groups.x, groups.y, 1, place, first_place, frequent[place], uint(as_integers),
              index == 0 ? ~0u : 0u, index + 1 == sorts ? ~0u : 0u, position_after(start, index, moves),
              position_after(start, index + 1, moves), index, groups.x);
}

void main() {
  const uint count = element_count(sort.count, sort.capacity);
  findings = Tally(tally).findings;
  counts_to_offsets(count);
  if (THREAD > all_passes) return;

  const uint places = (findings & OUT_OF_ORDER) == 0 ? 0 : varying_places(count);
  uint slack;
  const uint top = choose_top_places(places, count, slack);
  const uint after_top = position_after(sort.origin, bitCount(top), bitCount(top));
  if (THREAD < top_passes) {
    Plan(plan).passes[THREAD] = nth_pass(THREAD, top, sort.origin, false, count);
  } else if (THREAD < all_passes) {
    Pass pass = nth_pass(THREAD - top_passes, places, after_top, true, count);
    pass.turn += bitCount(top);
    if (top != 0) pass.groups_x = 0;
    Plan(plan).passes[THREAD] = pass;
  } else {
    const uint windows = top != 0 ? divide_up(count, finish_tile - slack) : 0;
    const uvec2 groups = grid(windows);
    Plan(plan).finish = Jobs(groups.x, groups.y, 1, windows);
    Plan(plan).crowded = Jobs(0, 0, 0, 0);
    Plan(plan).oversize = Jobs(0, 0, 0, 0);
    Plan(plan).finish_from = after_top;
    Plan(plan).window = finish_tile - slack;
    Plan(plan).bucket_place = findLSB(top);
    Plan(plan).count = count;
  }
}
