#version 460
// One level of the reduction of a whole span: each workgroup reduces a tile of elements, or of the level below. Given a
// tally, the workgroup that is the last to finish reduces the partials too, which saves the last dispatch.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
// variant paired: -DVALUE_BITS=64 -DFLOAT64 -DPAIRED
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/address.glsl"

layout(push_constant) uniform Arguments {
  Address source;
  Address device_count;
  Address results;
  Address positions;
  Address below;     // null on level 0
  Address partials;  // null on the last level
  Address tally;     // null, or a counter and silent statuses, which the dispatch leaves as it found them
  uint capacity;
  uint level;
};

#include "scoria/detail/algorithm/shaders/packet.glsl"
#include "scoria/detail/algorithm/shaders/partial.glsl"

layout(constant_id = id_items) const uint ITEMS = 8u;  // packets a thread
const uint TILE = THREADS * ITEMS * PACKET;

uint inputs_of_level() {
  uint count = element_count(device_count, capacity);
  for (uint i = 0u; i < level; ++i) count = divide_up(count, TILE);
  return count;
}

Partial reduce_aligned_tile(uint first) {
  Words4 packets = own_packets(source, first);
  Partial own = nothing();
  own.position = 0u;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const Packet packet = packets.at[i * THREADS];
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) own = extend(own, element(part(packet, j), i * THREADS * PACKET + j));
  }
  own.position += first + THREAD * PACKET;
  return own;
}

// In the same order, so that a float sum does not depend on where its span starts.
Partial reduce_any_tile(uint first, uint length, bool of_elements) {
  Partial own = nothing();
  for (uint offset = THREAD * PACKET; offset < length; offset += THREADS * PACKET) {
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
      const uint index = first + min(offset + j, length - 1u);
      const Partial next = of_elements ? load_element(index) : load_partial(below, index);
      own = join(own, offset + j < length ? next : nothing());
    }
  }
  return own;
}

Partial reduce_share(uint first, uint length) {
  if (level > 0u) return reduce_any_tile(first, length, false);
  if (SOURCE_HOLDS_TERMS && length == TILE && is_aligned(source, 16u)) return reduce_aligned_tile(first);
  return reduce_any_tile(first, length, true);
}

// The first `givers` threads have partials; an eighth as many take them over.
Partial join_eights(Partial own, const uint givers) {
  if (givers <= 1u) return own;
  const uint takers = max(givers / 8u, 1u);
  if (THREAD >= takers && THREAD < givers) put_partial(THREAD, own);
  barrier();
  if (THREAD < takers) {
    [[unroll]] for (uint i = 1u; i < 8u; ++i) {
      if (i < givers) own = join(own, get_partial(THREAD + i * takers));
    }
  }
  return own;
}

// In thread 0.
Partial join_workgroup(Partial own) {
  own = join_eights(join_eights(own, THREADS), THREADS / 8u);
  return join_eights(join_eights(own, THREADS / 64u), THREADS / 512u);
}

#define Sum Partial
#define SUM_BITS (32 * TERM_WORDS + 32)
#define SUM_HAS_WORDS
uint sum_word(Sum sum, uint k) { return k == TERM_WORDS ? sum.position : WORD(sum.term, k % TERM_WORDS); }
void set_sum_word(inout Sum sum, uint k, uint bits) {
  if (k < TERM_WORDS) WORD(sum.term, k) = bits;
  if (k == TERM_WORDS) sum.position = bits;
}

#include "scoria/shaders/status.glsl"

Address tally_statuses() { return add64(tally, uvec2(board_header_bytes, 0u)); }

shared bool is_last;

bool publishes_last(uint tile, uint tiles, Partial whole) {
  if (THREAD == 0u) {
    write_status(tally_statuses(), tile, OWN_TOTAL, whole);
    is_last = atomicAdd(Words(tally).at[0], 1u) == tiles - 1u;
    if (is_last) atomicExchange(Words(tally).at[0], 0u);
  }
  barrier();
  return is_last;
}

// In the order of reduce_any_tile. Every status has been stored, so one that is silent is only on its way; that is
// quicker than a memory barrier on both sides.
Partial collect_share(uint tiles) {
  const uint first = THREAD * PACKET;
  if (first >= tiles) return nothing();
  Partial own;
  for (bool is_complete = false; !is_complete;) {
    own = nothing();
    is_complete = true;
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
      Partial next;
      const uint state = read_status(tally_statuses(), min(first + j, tiles - 1u), next);
      is_complete = all(bvec2(is_complete, state != SILENT));
      own = join(own, first + j < tiles ? next : nothing());
    }
  }
  for (uint tile = first; tile < min(first + PACKET, tiles); ++tile) write_status(tally_statuses(), tile, SILENT, own);
  return own;
}

void main() {
  const uint count = inputs_of_level();
  const uint tile = group_index();
  const uint tiles = max(divide_up(count, TILE), 1u);
  if (tile >= tiles) return;
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  Partial whole = join_workgroup(reduce_share(first, length));
  if (!is_null(tally)) {
    if (!publishes_last(tile, tiles, whole)) return;
    whole = join_workgroup(collect_share(tiles));
  }
  if (THREAD != 0u) return;
  if (is_null(partials)) {
    store_reduction(0u, whole);
  } else {
    store_partial(partials, tile, whole);
  }
}
