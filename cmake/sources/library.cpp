// The definitions behind scoria.hpp, compiled once for everything that links scoria::scoria.
#define SCORIA_IMPLEMENTATION
#include <scoria/scoria.hpp>
