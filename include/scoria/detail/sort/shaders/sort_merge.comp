#version 460
// One round of merging the runs of a small input, a thread for each key.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/merge.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  uint round;
};

void main() {
  const uint size = element_count(sort.count, sort.capacity);
  const uint index = group_index() * THREADS + THREAD;
  if (IS_HUGE && group_index() > size / THREADS) return;
  if (index >= size || round >= merge_rounds(size, sort.row_length)) return;
  const bool to_result = (merge_rounds(size, sort.row_length) - round) % 2 == 1;
  merge_element(sort, columns(sort, to_result ? SPARE : RESULT), columns(sort, to_result ? RESULT : SPARE), size,
                round, index);
}
