#version 460
// Turns a number of threads in device memory into the arguments of an indirect dispatch.
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

layout(push_constant) uniform Parameters {
  Words groups;
  Words threads;
  uint local_size;
  uint limit;
  uint columns;  // the most workgroups in a row
};

uint divide_up(uint count, uint size) { return count / size + (count % size != 0u ? 1u : 0u); }

void main() {
  const uint count = divide_up(min(threads.at[0], limit), local_size);
  const uint rows = max(divide_up(count, columns), 1u);
  groups.at[0] = divide_up(count, rows);
  groups.at[1] = rows;
  groups.at[2] = 1u;
}
