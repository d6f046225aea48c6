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
};

void main() {
  const uint count = min(threads.at[0], limit);
  groups.at[0] = count / local_size + (count % local_size != 0u ? 1u : 0u);
  groups.at[1] = 1u;
  groups.at[2] = 1u;
}
