// What every kernel of the sort is specialised by.
#ifndef SCORIA_SORT_CONSTANTS_GLSL
#define SCORIA_SORT_CONSTANTS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"
// After `Address`.
#include "scoria/detail/sort/shaders/layout.glsl"

layout(constant_id = rows_id) const uint ROWS = 4;  // keys that a thread holds
layout(constant_id = key_bytes_id) const uint KEY_BYTES = 4;
layout(constant_id = key_is_float_id) const bool KEY_IS_FLOAT = false;
layout(constant_id = value_words_id) const uint VALUE_WORDS = 0;
layout(constant_id = reach_id) const uint REACH = reach_near;

const bool REACHES_FAR = REACH >= reach_far;  // Otherwise an address takes less than half the instructions.
const bool IS_HUGE = REACH == reach_huge;     // An index may be so large that a step wraps it round.

const uint TILE = THREADS * ROWS;
const uint BUCKETS = radix;

// Of a number that is not 0.
uint log2_up(uint number) { return findMSB(number - 1) + 1; }

// `index + step`, or past every count if that would wrap round.
uint step_on(uint index, uint step) { return IS_HUGE ? index + min(step, ~index) : index + step; }

#endif
