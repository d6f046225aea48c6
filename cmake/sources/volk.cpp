// volk's definitions, compiled once for everything that links scoria::scoria.
#define VOLK_IMPLEMENTATION
#include <volk.h>
