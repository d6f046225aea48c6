#pragma once

// With SCORIA_GLSL_COMPILED, one source file of the program includes this to compile all that uses glslang.

#include <scoria/detail/glsl/glsl.ipp>
