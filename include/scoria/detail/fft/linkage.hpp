#pragma once

// For fft.hpp: see detail/core/linkage.hpp.

#if defined(SCORIA_FFT_COMPILED)
#define SCORIA_DETAIL_FFT_WITH_DEFINITIONS 0
#define SCORIA_DETAIL_FFT_INLINE
#else
#define SCORIA_DETAIL_FFT_WITH_DEFINITIONS 1
#define SCORIA_DETAIL_FFT_INLINE inline
#endif
