// What a tile tells later tiles. `board` is zeroed memory: 16 bytes that hold the next ticket, then each tile's status.
// A sum needs all of its bits, so a status is split over words that each repeat the state in their top two bits. Words
// that agree belong together, so relaxed atomics are enough.
#ifndef SCORIA_STATUS_GLSL
#define SCORIA_STATUS_GLSL

#extension GL_KHR_memory_scope_semantics : require

#include "scoria/shaders/address.glsl"

const uint SILENT = 0u;
const uint OWN_TOTAL = 1u;  // the sum of the tile's terms
const uint INCLUSIVE = 2u;  // the sum of all terms up to the tile's end

const uint PAYLOAD = 0x3FFFFFFFu;

#if SUM_BITS == 32
#define Status uvec2
const uint STATUS_WORDS = 2u;
Status split(Sum sum) { return Status(sum & PAYLOAD, sum >> 30u); }
Sum join(Status parts) { return parts.x | parts.y << 30u; }
#else
#define Status uvec3
const uint STATUS_WORDS = 3u;
Status split(Sum sum) { return Status(sum & PAYLOAD, sum.x >> 30u | sum.y >> 30u << 2u); }
Sum join(Status parts) { return parts.xy | uvec2(parts.z, parts.z >> 2u) << 30u; }
#endif

layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer Board {
  uint next_ticket;
  uint padding[3];
  uint words[];
};

void write_status(Address board, uint tile, uint state, Sum sum) {
  const Status words = split(sum) | state << 30u;
  [[unroll]] for (uint i = 0u; i < STATUS_WORDS; ++i) {
    atomicStore(Board(board).words[tile * STATUS_WORDS + i], words[i], gl_ScopeDevice, gl_StorageSemanticsNone,
                gl_SemanticsRelaxed);
  }
}

// Returns the state. A status that is half written counts as SILENT.
uint read_status(Address board, uint tile, out Sum sum) {
  Status words;
  [[unroll]] for (uint i = 0u; i < STATUS_WORDS; ++i) {
    words[i] = atomicLoad(Board(board).words[tile * STATUS_WORDS + i], gl_ScopeDevice, gl_StorageSemanticsNone,
                          gl_SemanticsRelaxed);
  }
  sum = join(words & PAYLOAD);
  const Status states = words >> 30u;
  return states == Status(states.x) ? states.x : SILENT;
}

#endif
