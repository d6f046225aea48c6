// All that uses glslang, compiled once for everything that links scoria::glsl.
#include <scoria/glsl/implementation.hpp>
