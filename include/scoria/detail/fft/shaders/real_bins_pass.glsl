// The last pass of real rows that are longer than a tile. Each of COUNT threads makes two bins.

#include "scoria/detail/fft/shaders/roots.glsl"
#include "scoria/detail/fft/shaders/real_bins.glsl"

layout(local_size_x = 128) in;

void transform() {
  if (global_id.x >= COUNT) return;
  const uint start = global_id.x / (AXIS / 2 + 1) * (AXIS + 1);
  const uint k = global_id.x % (AXIS / 2 + 1);
  store_bins(start, k, 0, load_element(start + k, 0), load_element(start + (k == 0 ? 0 : AXIS - k), 0));
}
