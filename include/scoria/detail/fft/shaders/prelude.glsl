// Precedes the body of every pass. The macros that no file here defines come from ../shader.hpp.

#include "scoria/detail/fft/shaders/arguments.glsl"
#include "scoria/detail/fft/shaders/locate.glsl"
#include "scoria/detail/fft/shaders/load_store.glsl"

uvec3 group_id, global_id;
void transform();
