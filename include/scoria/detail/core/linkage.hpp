#pragma once

// A public header declares, and the .ipp file that it includes last defines. By default every source file that uses a
// definition compiles it. With SCORIA_COMPILED, only the one that also defines SCORIA_IMPLEMENTATION does.

#if !defined(SCORIA_COMPILED)
#define SCORIA_DETAIL_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_INLINE inline
#elif defined(SCORIA_IMPLEMENTATION)
#define SCORIA_DETAIL_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_INLINE
#else
#define SCORIA_DETAIL_WITH_DEFINITIONS 0
#endif
