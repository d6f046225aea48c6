#pragma once

// Scoria has three parts: scoria.hpp, glsl.hpp and fft.hpp. In each, a public header declares, and the .ipp file that
// it includes last defines. By default every source file compiles the definitions, as inline functions. With a part's
// COMPILED macro, only the file that includes the part's implementation.hpp does. The other two parts have a
// linkage.hpp each, so that their macros may be defined after scoria.hpp, or a precompiled header of it.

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
