#pragma once

// Scoria has three parts: scoria.hpp, glsl.hpp and fft.hpp. In each, a public header declares, and the .ipp file that
// it includes last defines. By default every source file compiles the definitions, as inline functions. With a part's
// COMPILED macro, only the file that includes the part's implementation.hpp does.

// This part has many .ipp files, so its implementation.hpp has the headers include them, by SCORIA_IMPLEMENTATION.
#if !defined(SCORIA_COMPILED)
#define SCORIA_DETAIL_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_INLINE inline
#elif defined(SCORIA_IMPLEMENTATION)
#define SCORIA_DETAIL_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_INLINE
#else
#define SCORIA_DETAIL_WITH_DEFINITIONS 0
#endif

#if defined(SCORIA_GLSL_COMPILED)
#define SCORIA_DETAIL_GLSL_WITH_DEFINITIONS 0
#define SCORIA_DETAIL_GLSL_INLINE
#else
#define SCORIA_DETAIL_GLSL_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_GLSL_INLINE inline
#endif

#if defined(SCORIA_FFT_COMPILED)
#define SCORIA_DETAIL_FFT_WITH_DEFINITIONS 0
#define SCORIA_DETAIL_FFT_INLINE
#else
#define SCORIA_DETAIL_FFT_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_FFT_INLINE inline
#endif
