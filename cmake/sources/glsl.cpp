// All that uses glslang, compiled once for everything that links scoria::glsl.
#include <scoria/detail/glsl/glsl.ipp>
