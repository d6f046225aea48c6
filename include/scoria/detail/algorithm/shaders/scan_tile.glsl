// The scan kernel's tile. It waits in registers; only the sums of its packets go through shared memory.
#ifndef SCORIA_SCAN_TILE_GLSL
#define SCORIA_SCAN_TILE_GLSL

#include "scoria/detail/algorithm/shaders/packet.glsl"
#include "scoria/detail/algorithm/shaders/scan_sum.glsl"

layout(constant_id = id_items) const uint ITEMS = 7u;  // packets a thread
layout(constant_id = id_initial) const uint INITIAL = initial_none;
const uint TILE = THREADS * ITEMS * PACKET;

// Without SEGMENTED, each row has tiles of its own. It is whole packets long.
#ifdef SEGMENTED
const bool ROWS_HAVE_TILES = false;
#else
const bool ROWS_HAVE_TILES = CUT == cut_rows;
#endif

uint tiles_of(uint count) {
  if (!ROWS_HAVE_TILES) return divide_up(count, TILE);
  return count / row_length * divide_up(row_length, TILE) + divide_up(count % row_length, TILE);
}

uint tile_in_row(uint tile) { return ROWS_HAVE_TILES ? tile % divide_up(row_length, TILE) : tile; }

uint first_of_tile(uint tile) {
  return (ROWS_HAVE_TILES ? tile / divide_up(row_length, TILE) * row_length : 0u) + tile_in_row(tile) * TILE;
}

uint tile_length(uint tile, uint count) {
  return min(ROWS_HAVE_TILES ? min(TILE, row_length - tile_in_row(tile) * TILE) : TILE, count - first_of_tile(tile));
}

// A thread's packet `item` is the tile's number `item * THREADS + THREAD`.
uint packet_offset(uint item) { return (item * THREADS + THREAD) * PACKET; }

#include "scoria/detail/algorithm/shaders/scan_heads.glsl"

Term initial_term;
Packet packets[ITEMS];
Packet last_packet;  // the one after the whole packets of a partial tile
uint head_bits;      // PACKET for each of `packets`
shared Sum packet_sums[BY_KEY ? 1u : THREADS * ITEMS];

uint heads_of(uint item) { return head_bits >> item * PACKET % 32u; }

// Element `j` of the packet that starts at `index`. Each segment starts from the initial value.
Sum element(Packet packet, uint heads, uint index, uint j) {
  const uint head = heads >> j & 1u;
  const Term term = entering(part(packet, j));
  return single(INITIAL != initial_none && head != 0u ? combine(initial_term, term) : term, head, index + j);
}

Sum sum_packet(Packet packet, uint heads, uint index) {
  Sum sum = element(packet, heads, index, 0u);
  [[unroll]] for (uint j = 1u; j < PACKET; ++j) sum = plus(sum, element(packet, heads, index, j));
#ifdef SEGMENTED
  sum.heads = bitCount(heads & (1u << PACKET) - 1u);
#endif
  return sum;
}

Sum add_packet(Sum sum, Packet packet, uint heads, uint index) {
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) sum = plus(sum, element(packet, heads, index, j));
  return sum;
}

Packet empty_packet() {
  Packet packet;
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) set_part(packet, j, identity());
  return packet;
}

// The packet at `offset` of a tile of `length` terms, at least one, at any alignment.
Packet gather_packet(uint first, uint length, uint offset, bool racing) {
  Packet packet;
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
    const Term term = load_term(source, first + min(offset + j, length - 1u), racing);
    set_part(packet, j, offset + j < length ? term : identity());
  }
  return packet;
}

Sum recount_share(uint tile) {
  const uint first = first_of_tile(tile);
  Sum own = SUM_IDENTITY;
  [[dont_unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint offset = (THREAD * ITEMS + i) * PACKET;
    const uint heads = packet_heads(first, TILE, offset);
    const Packet packet = gather_packet(first, TILE, offset, true);
    if (BY_KEY) own = add_packet(own, packet, heads, first + offset);
    if (!BY_KEY) own = plus(own, sum_packet(packet, heads, first + offset));
  }
  return own;
}

bool is_whole(uint item, uint length) { return int(item * THREADS) < int(length / PACKET - THREAD); }

bool has_last_packet(uint length) { return length % PACKET != 0u && THREAD == length / PACKET % THREADS; }

uint last_heads(uint length) { return heads_of(length / PACKET / THREADS); }

// What the last packet of a partial tile gets here is not used.
void load_packets(uint first, uint length) {
#ifdef WIDE_PACKETS
  if (SOURCE_HOLDS_TERMS && is_aligned(source, 16u)) {
    Words4 own = own_packets(source, first);
    const Packet empty = empty_packet();
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packets[i] = is_whole(i, length) ? own.at[i * THREADS] : empty;
    return;
  }
#endif
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packets[i] = gather_packet(first, length, packet_offset(i), false);
}

void load_tile(uint first, uint length) {
  const uint last_offset = length / PACKET * PACKET;
  last_packet = length % PACKET != 0u ? gather_packet(first, length, last_offset, false) : empty_packet();
  load_packets(first, length);
  head_bits = own_heads(first, length);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    packet_sums[i * THREADS + THREAD] = sum_packet(packets[i], heads_of(i), first + packet_offset(i));
  }
  if (has_last_packet(length)) {
    packet_sums[length / PACKET] = sum_packet(last_packet, last_heads(length), first + last_offset);
  }
  barrier();
}

// A thread's share of the sums is ITEMS neighbouring packets.
Sum sum_share(uint first, uint length) {
  load_tile(first, length);
  Sum own = SUM_IDENTITY;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) own = plus(own, packet_sums[THREAD * ITEMS + i]);
  return own;
}

// Replaces each packet's sum by that of the packets before it.
void scan_share(Sum before) {
  Sum terms[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) terms[i] = packet_sums[THREAD * ITEMS + i];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    packet_sums[THREAD * ITEMS + i] = before;
    before = plus(before, terms[i]);
  }
}

#endif
