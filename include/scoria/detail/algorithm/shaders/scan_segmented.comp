#version 460
// The scan kernel for sums by segment and by key.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
// variant paired: -DVALUE_BITS=64 -DFLOAT64 -DPAIRED
#extension GL_GOOGLE_include_directive : require

#define SEGMENTED
#include "scoria/detail/algorithm/shaders/scan.glsl"
