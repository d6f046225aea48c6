#version 460
// The scan kernel for minima and maxima of a whole span.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#define EXTREMES
#include "scoria/detail/algorithm/shaders/scan.glsl"
