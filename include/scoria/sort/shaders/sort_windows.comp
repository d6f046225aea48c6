#version 460
// After the top passes: cuts the keys, between buckets, into windows that sort_local.comp can finish. If a bucket is
// too large for that, calls the finish off and the standby passes on. A thread finds one window's start.
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Address plan;
  Address boundaries;
  uint finish_tile;
  uint largest_tile;  // of the workgroups that take oversize windows
  uint top_passes;
  uint all_passes;
};

Address keys;
Key bucket_bits;

Key bucket_of(uint index) { return ordered(sort, load_key(keys, index)) & bucket_bits; }

void call_standby_passes() {
  atomicExchange(Plan(plan).finish.groups_x, 0);
  for (uint i = top_passes; i < all_passes; ++i) {
    atomicExchange(Plan(plan).passes[i].groups_x, Plan(plan).passes[i].standby_x);
  }
}

// The start of `bucket`, which is after `outside` and not after `inside`.
uint bucket_start(Key bucket, uint outside, uint inside) {
  [[dont_unroll]] while (inside - outside > 1) {
    const uint middle = outside + (inside - outside) / 2;
    const bool within = bucket_of(middle) == bucket;
    inside = within ? middle : inside;
    outside = within ? outside : middle;
  }
  return inside;
}

void main() {
  const uint window = group_index() * THREADS + THREAD;
  const uint windows = Plan(plan).finish.count;
  if (window >= windows) return;
  keys = columns(sort, Plan(plan).finish_from).keys;
  bucket_bits = bits_from(Plan(plan).bucket_place);

  const uint nominal = window * Plan(plan).window;
  const uint expected = nominal - min(nominal, finish_tile - Plan(plan).window);
  const uint earliest = nominal - min(nominal, largest_tile - Plan(plan).window);
  const Key bucket = bucket_of(nominal);
  uint start = 0;
  const bool as_expected = bucket_of(expected) != bucket;
  if (as_expected || bucket_of(earliest) != bucket) {
    start = bucket_start(bucket, as_expected ? expected : earliest, nominal);
  } else if (earliest != 0) {
    call_standby_passes();
  }
  Words(boundaries).at[window] = start;
  if (window == 0) Words(boundaries).at[windows] = Plan(plan).count;
}
