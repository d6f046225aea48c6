// What every kernel of the sort is specialised by. The ids are those of detail::SortConstant.
#ifndef SCORIA_SORT_CONSTANTS_GLSL
#define SCORIA_SORT_CONSTANTS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = 1) const uint ROWS = 4;  // keys that a thread holds
layout(constant_id = 2) const uint KEY_BYTES = 4;
layout(constant_id = 3) const bool KEY_IS_FLOAT = false;
layout(constant_id = 4) const uint VALUE_WORDS = 0;

const uint TILE = THREADS * ROWS;
const uint BUCKETS = 256;  // the most that one pass makes of a segment

// Of a number that is not 0.
uint log2_up(uint number) { return findMSB(number - 1) + 1; }

#endif
