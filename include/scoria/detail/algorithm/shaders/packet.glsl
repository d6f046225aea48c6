// Sixteen bytes of neighbouring values: what a thread moves with one instruction where the address allows it.
#ifndef SCORIA_PACKET_GLSL
#define SCORIA_PACKET_GLSL

#include "scoria/shaders/group.glsl"
#include "scoria/detail/algorithm/shaders/value.glsl"

#define Packet uvec4
const uint PACKET = 128u / VALUE_BITS;

#if VALUE_BITS == 32
Value part(Packet packet, uint i) { return packet[i]; }
void set_part(inout Packet packet, uint i, Value value) { packet[i] = value; }
#else
Value part(Packet packet, uint i) { return i == 0u ? packet.xy : packet.zw; }
void set_part(inout Packet packet, uint i, Value value) {
  packet = i == 0u ? Packet(value, packet.zw) : Packet(packet.xy, value);
}
#endif

// This thread's packets of the tile that starts at value `first`, at `at[0]`, `at[THREADS]` and so on.
// `base` is a multiple of 16.
Words4 own_packets(Address base, uint first) {
  return Words4(advance(base, first + THREAD * PACKET, VALUE_BITS / 8u));
}

#endif
