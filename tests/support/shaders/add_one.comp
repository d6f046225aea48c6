#version 460

layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { uint values[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < values.length()) values[i] += 1;
}
