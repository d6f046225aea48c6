// With SCORIA_GLSL_COMPILED, one source file of the program includes this for the definitions behind glsl.hpp.
#pragma once

#include <scoria/detail/glsl/glsl.ipp>
