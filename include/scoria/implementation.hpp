#pragma once

// With SCORIA_COMPILED, one source file of the program includes this to compile what is behind scoria.hpp.

#if defined(SCORIA_DETAIL_WITH_DEFINITIONS) && !SCORIA_DETAIL_WITH_DEFINITIONS
#error "Include <scoria/implementation.hpp> before Scoria's other headers."
#endif

#if !defined(SCORIA_IMPLEMENTATION)
#define SCORIA_IMPLEMENTATION
#endif
#include <scoria/scoria.hpp>
