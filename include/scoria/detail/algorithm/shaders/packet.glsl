// Sixteen bytes of neighbouring terms: what a thread moves with one instruction where the address allows it. A term
// whose size does not divide that is a packet by itself.
#ifndef SCORIA_PACKET_GLSL
#define SCORIA_PACKET_GLSL

#include "scoria/detail/algorithm/shaders/operator.glsl"
#include "scoria/shaders/group.glsl"

#if 4 % TERM_WORDS == 0
#define WIDE_PACKETS
#define Packet uvec4
const uint PACKET = 4u / TERM_WORDS;

// This thread's packets of the tile that starts at term `first`, at `at[0]`, `at[THREADS]` and so on.
// `base` is a multiple of 16.
Words4 own_packets(Address base, uint first) { return Words4(advance(base, first + THREAD * PACKET, TERM_BYTES)); }
#else
#define Packet uint[TERM_WORDS]
const uint PACKET = 1u;
#endif

Term part(Packet packet, uint j) {
  Term term;
  EACH_WORD(WORD(term, k) = packet[j * TERM_WORDS + k])
  return term;
}

void set_part(inout Packet packet, uint j, Term term) { EACH_WORD(packet[j * TERM_WORDS + k] = WORD(term, k)) }

#endif
