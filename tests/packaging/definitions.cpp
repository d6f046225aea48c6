// All that a build without CMake can compile once, by the older names. cmake/sources/ has the newer.

#define VOLK_IMPLEMENTATION
#define SCORIA_IMPLEMENTATION
#include <scoria/fft/vkfft/generate.hpp>
#include <scoria/glsl.ipp>
#include <scoria/scoria.hpp>
