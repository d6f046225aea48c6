#version 460
// Reduces segments of any length in bounded time each. Level k of a pyramid holds the partials of aligned blocks of
// FAN^k elements, and a segment is covered by fewer than 2 FAN blocks a level. The same kernel builds the pyramid,
// as level k is the reduction of rows of FAN^k elements.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/partial.glsl"

// The host's plan uses the same three numbers.
const uint FAN = 64u;
const uint ELEMENTS_PER_MEMBER = 8u;
const uint LARGEST_TEAM = 32u;

layout(push_constant) uniform Arguments {
  Reduction job;
  Address offsets;  // null for rows
  Address device_segment_count;
  Address pyramid;   // levels 1 to `top`, end to end
  Address partials;  // the level being built, or null to write results
  uint segment_capacity;
  uint row_length;
  uint top;
};

// The segment's first element and its end, within `count` whatever the offsets hold.
uvec2 bounds(uint segment, uint count) {
  const uvec2 range = is_null(offsets) ? uvec2(segment, segment + 1u) * row_length
                                       : uvec2(load_word(offsets, segment), load_word(offsets, segment + 1u));
  const uint end = min(range.y, count);
  return uvec2(min(range.x, end), end);
}

// This thread's share of `range`: on each level the ragged ends, leaving the whole blocks between to the next.
Partial reduce_share(uvec2 range, uint member, uint team) {
  Partial own = nothing();
  uint level_start = 0u;
  uint level_size = job.capacity;
  for (uint level = 0u; range.x < range.y; ++level) {
    uvec2 blocks = uvec2(divide_up(range.x, FAN), range.y / FAN);
    if (level == top || blocks.x >= blocks.y) blocks = uvec2(0u);
    const uint skipped = (blocks.y - blocks.x) * FAN;
    for (uint k = member; k < range.y - range.x - skipped; k += team) {
      const uint index = range.x + k + (range.x + k >= blocks.x * FAN ? skipped : 0u);
      own = combine(own, level == 0u ? load_element(job, index) : load_partial(pyramid, level_start + index));
    }
    if (level > 0u) level_start += level_size;
    level_size /= FAN;
    range = blocks;
  }
  return own;
}

void main() {
  const uint count = element_count(job.device_count, job.capacity);
  const uint segments = is_null(partials) ? element_count(device_segment_count, segment_capacity) : count / row_length;
  const uint mean_length = count / max(segments, 1u);
  const uint team = 1u << findMSB(clamp(mean_length / ELEMENTS_PER_MEMBER, 1u, min(LARGEST_TEAM, THREADS)));
  const uint teams = THREADS / team;
  const uint member = THREAD % team;

  for (uint batch = group_index(); batch < divide_up(segments, teams); batch += group_count()) {
    const uint segment = batch * teams + THREAD / team;
    const uvec2 range = segment < segments ? bounds(segment, count) : uvec2(0u);
    const Partial whole = combine_team(reduce_share(range, member, team), team);
    if (member == 0u && segment < segments) {
      if (is_null(partials)) {
        store_result(job, segment, whole);
      } else {
        store_partial(partials, segment, whole);
      }
    }
    barrier();
  }
}
