// The index of a large search: a tree in which a node is 8 ordered keys, so that a step down is one trip to memory.
// Entry j of level l, from 1, is the last key of the j-th run of 8^l sorted keys. A level has only whole runs, and is
// filled up with the greatest key to the end of the node after its last whole one.
#ifndef SCORIA_SEARCH_INDEX_GLSL
#define SCORIA_SEARCH_INDEX_GLSL

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/shaders/group.glsl"

const uint FAN_BITS = search_fan_bits;
const uint FAN = 1u << FAN_BITS;

layout(push_constant) uniform Arguments {
  Address sorted;
  Address values;
  Address positions;
  Address index;  // the highest level first
  Address device_sorted_count;
  Address device_count;
  uint sorted_capacity;
  uint capacity;
  uint upper;   // 1 to pass equal keys too
  uint levels;  // 0 without an index
};

#endif
