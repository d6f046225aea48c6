// The kernel of an Elementwise: calls the generated `scoria_apply` for each element.
#include "scoria/detail/dispatch/shaders/snippet_constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(push_constant) uniform Arguments {
  Address device_count;
  uint capacity;
  uint arguments[elementwise_argument_words];
};

#include "scoria/detail/dispatch/shaders/parameters.glsl"

const uint TILE = THREADS * elementwise_items;

void main() {
  const uint count = element_count(device_count, capacity);
  if (group_index() >= divide_up(count, TILE)) return;
  const uint first = group_index() * TILE;
  const uint length = min(TILE, count - first);

  Row rows[elementwise_items];
  [[unroll]] for (uint item = 0u; item < elementwise_items; ++item) {
    const uint offset = item * THREADS + THREAD;
    if (offset < length) rows[item] = load_row(first + offset);
  }
  [[unroll]] for (uint item = 0u; item < elementwise_items; ++item) {
    const uint offset = item * THREADS + THREAD;
    if (offset < length) store_row(first + offset, scoria_apply(first + offset, rows[item]));
  }
}
