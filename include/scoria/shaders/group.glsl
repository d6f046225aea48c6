// The workgroup, and its place in a grid that has several rows where one would exceed the device's group count.
#ifndef SCORIA_GROUP_GLSL
#define SCORIA_GROUP_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "scoria/shaders/constants.glsl"

layout(local_size_x_id = id_threads) in;
const uint THREADS = gl_WorkGroupSize.x;  // a power of two, at least 16

#define THREAD gl_LocalInvocationID.x

uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }

uint group_count() { return gl_NumWorkGroups.y * gl_NumWorkGroups.x; }

// Does not overflow.
uint divide_up(uint count, uint size) { return count / size + (count % size != 0u ? 1u : 0u); }

#endif
