#pragma once

// For glsl.hpp: see detail/core/linkage.hpp.

#if defined(SCORIA_GLSL_COMPILED)
#define SCORIA_DETAIL_GLSL_WITH_DEFINITIONS 0
#define SCORIA_DETAIL_GLSL_INLINE
#else
#define SCORIA_DETAIL_GLSL_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_GLSL_INLINE inline
#endif
