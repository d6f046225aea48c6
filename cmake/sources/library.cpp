// The definitions behind scoria.hpp, compiled once for everything that links scoria::scoria.
#include <scoria/implementation.hpp>
