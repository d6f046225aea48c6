// A workgroup transforms LINES lines of LENGTH points, with THREADS threads for each, by `transform_lines`.
// The macros in capitals that no file here defines come from ../stockham.hpp and ../shader.hpp.

#include "scoria/detail/fft/shaders/roots.glsl"
#include "scoria/detail/fft/shaders/stockham_tile.glsl"
#if MIXED_RADIX
#include "scoria/detail/fft/shaders/mixed_radix.glsl"
#else
#include "scoria/detail/fft/shaders/radix2.glsl"
#endif
