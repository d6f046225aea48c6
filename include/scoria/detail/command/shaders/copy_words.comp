#version 460
// Copies words. Each thread writes 16 aligned bytes.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(local_size_x_id = 0) in;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

layout(push_constant) uniform Parameters {
  uvec2 to;
  uvec2 from;
  uint count;  // Of words; below 2^29.
};

uvec2 after(uvec2 address, uint words) {
  uint carry;
  const uint low = uaddCarry(address.x, words * 4u, carry);
  return uvec2(low, address.y + carry);
}

uint word(uint index) { return Words(from).at[index]; }

uvec4 quad(uint head, uint index) {
  if (((to.x ^ from.x) & 15u) == 0u) return Quads(after(from, head)).at[index];
  const uint first = head + 4u * index;
  return uvec4(word(first), word(first + 1u), word(first + 2u), word(first + 3u));
}

void main() {
  const uint index = gl_GlobalInvocationID.x;
  const uint head = min((-to.x & 15u) / 4u, count);
  const uint quads = (count - head) / 4u;
  if (index < quads) Quads(after(to, head)).at[index] = quad(head, index);

  const uint edge = index < head ? index : index + 4u * quads;
  if (edge < count) Words(to).at[edge] = word(edge);
}
