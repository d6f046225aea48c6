#version 460
// Reduces segments of any length in bounded time each. Level k of a pyramid holds the partials of aligned blocks of
// fan^k elements, and a segment is covered by fewer than 2 fan blocks a level. The same kernel builds the pyramid,
// as level k is the reduction of rows of fan^k elements.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
// variant paired: -DVALUE_BITS=64 -DFLOAT64 -DPAIRED
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/dispatch/shaders/snippet_constants.glsl"
#include "scoria/shaders/address.glsl"

layout(push_constant) uniform Arguments {
  Address source;
  Address device_count;
  Address results;
  Address positions;
  Address offsets;  // null for rows
  Address device_segment_count;
  Address pyramid;   // levels 1 to `top`, end to end
  Address partials;  // the level being built, or null to write results
  uint capacity;
  uint segment_capacity;
  uint row_length;
  uint top;
  uint arguments[map_argument_words];
};

#include "scoria/detail/algorithm/shaders/partial.glsl"

// The segment's first element and its end, within `count` whatever the offsets hold.
uvec2 bounds(uint segment, uint count) {
  const uvec2 range = is_null(offsets) ? uvec2(segment, segment + 1u) * row_length
                                       : uvec2(load_word(offsets, segment), load_word(offsets, segment + 1u));
  const uint end = min(range.y, count);
  return uvec2(min(range.x, end), end);
}

// What a segment has of one level: two ragged ends, and between them whole blocks, which are left to the next.
struct Cover {
  uint level;
  uint start;  // of the level in the pyramid
  uint size;
  uvec2 range;
};

bool is_left(Cover cover) { return cover.range.x < cover.range.y; }

uvec2 whole_blocks(Cover cover) {
  const uvec2 blocks = uvec2(divide_up(cover.range.x, fan), cover.range.y / fan);
  return cover.level == top || blocks.x >= blocks.y ? uvec2(0u) : blocks;
}

Cover next_level(Cover cover) {
  const uint start = cover.level == 0u ? 0u : cover.start + cover.size;
  return Cover(cover.level + 1u, start, cover.size / fan, whole_blocks(cover));
}

// The lengths of the two ends.
uvec2 ends(Cover cover) {
  const uvec2 whole = whole_blocks(cover) * fan;
  if (whole.y == 0u) return uvec2(cover.range.y - cover.range.x, 0u);
  return uvec2(whole.x - cover.range.x, cover.range.y - whole.y);
}

Partial load_part(Cover cover, uint index) {
  return cover.level == 0u ? load_element(index) : load_partial(pyramid, cover.start + index);
}

#ifdef SNIPPET

// The `length` parts from `index` on are the segment's from `place` on. Joins those that fall to this thread.
Partial reduce_end(Cover cover, uint index, uint length, uint place, uvec2 share) {
  Partial own = nothing();
  for (uint k = max(share.x, place); k < min(share.y, place + length); ++k) {
    own = join(own, load_part(cover, index + k - place));
  }
  return own;
}

// In the segment's order, the left ends rise through the levels and the right ends fall. A thread takes neighbours.
Partial reduce_share(uvec2 range, uint member, uint team) {
  const Cover lowest = Cover(0u, 0u, capacity, range);
  uvec2 places = uvec2(0u);
  for (Cover cover = lowest; is_left(cover); cover = next_level(cover)) places.y += ends(cover).x + ends(cover).y;
  const uvec2 share = uvec2(member, member + 1u) * divide_up(places.y, team);
  Partial front = nothing();
  Partial back = nothing();
  for (Cover cover = lowest; is_left(cover); cover = next_level(cover)) {
    const uvec2 lengths = ends(cover);
    places.y -= lengths.y;
    front = join(front, reduce_end(cover, cover.range.x, lengths.x, places.x, share));
    back = join(reduce_end(cover, cover.range.y - lengths.y, lengths.y, places.y, share), back);
    places.x += lengths.x;
  }
  return join(front, back);
}

#else

const uint BATCH = 4u;  // loads that a thread has in flight

uint index_in_ends(Cover cover, uvec2 lengths, uint k) {
  return k < lengths.x ? cover.range.x + k : cover.range.y - (lengths.x + lengths.y - k);
}

// Neighbouring threads take neighbouring parts.
Partial reduce_share(uvec2 range, uint member, uint team) {
  Partial own = nothing();
  for (Cover cover = Cover(0u, 0u, capacity, range); is_left(cover); cover = next_level(cover)) {
    const uvec2 lengths = ends(cover);
    const uint length = lengths.x + lengths.y;
    uint k = member;
    for (; cover.level == 0u && k + (BATCH - 1u) * team < length; k += BATCH * team) {
      [[unroll]] for (uint i = 0u; i < BATCH; ++i) {
        own = join(own, load_element(index_in_ends(cover, lengths, k + i * team)));
      }
    }
    for (; k < length; k += team) own = join(own, load_part(cover, index_in_ends(cover, lengths, k)));
  }
  return own;
}

#endif

void main() {
  const uint count = element_count(device_count, capacity);
  const uint segments = is_null(partials) ? element_count(device_segment_count, segment_capacity) : count / row_length;
  const uint mean_length = count / max(segments, 1u);
  const uint team = 1u << findMSB(clamp(mean_length / elements_per_member, 1u, min(largest_team, THREADS)));
  const uint teams = THREADS / team;
  const uint member = THREAD % team;

  for (uint batch = group_index(); batch < divide_up(segments, teams); batch += group_count()) {
    const uint segment = batch * teams + THREAD / team;
    const uvec2 range = segment < segments ? bounds(segment, count) : uvec2(0u);
    const Partial whole = join_team(reduce_share(range, member, team), team);
    if (member == 0u && segment < segments) {
      if (is_null(partials)) {
        store_reduction(segment, whole);
      } else {
        store_partial(partials, segment, whole);
      }
    }
    barrier();
  }
}
