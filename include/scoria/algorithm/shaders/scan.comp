#version 460
// Prefix sums in one pass over memory. A tile waits in registers; only the sums of its packets go through shared memory.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#include "scoria/algorithm/shaders/packet.glsl"

layout(constant_id = 2) const uint ITEMS = 7u;  // packets a thread
const uint TILE = THREADS * ITEMS * PACKET;

layout(push_constant) uniform Arguments {
  Address source;
  Address target;
  Address device_count;
  Address board;
  uint capacity;
  uint inclusive;
};

// The packet at `offset` of a tile of `length` values, at least one, at any alignment. Zero past the tile's end.
Packet gather_packet(uint first, uint length, uint offset) {
  Packet packet = Packet(0u);
  [[unroll]] for (uint i = 0u; i < PACKET; ++i) {
    const Value value = load_value(source, first + min(offset + i, length - 1u));
    set_part(packet, i, offset + i < length ? value : Value(0u));
  }
  return packet;
}

Value sum_packet(Packet packet) {
  Value sum = part(packet, 0u);
  [[unroll]] for (uint i = 1u; i < PACKET; ++i) sum = add(sum, part(packet, i));
  return sum;
}

#define Sum Value
#define SUM_BITS VALUE_BITS
#define plus add

Sum recount_share(uint tile) {
  Sum own = Sum(0u);
  [[dont_unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    own = add(own, sum_packet(gather_packet(tile * TILE, TILE, (THREAD * ITEMS + i) * PACKET)));
  }
  return own;
}

#include "scoria/algorithm/shaders/look_back.glsl"

Packet packets[ITEMS];  // packet i is the tile's number i * THREADS + THREAD
shared Sum packet_sums[THREADS * ITEMS];

void load_tile(uint first, uint length) {
  if (length == TILE && is_aligned(source, 16u)) {
    Words4 own = own_packets(source, first);
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packets[i] = own.at[i * THREADS];
  } else {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      packets[i] = gather_packet(first, length, (i * THREADS + THREAD) * PACKET);
    }
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packet_sums[i * THREADS + THREAD] = sum_packet(packets[i]);
  barrier();
}

// A thread's share of the sums is ITEMS neighbouring packets.
Sum sum_share() {
  Sum own = Sum(0u);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) own = add(own, packet_sums[THREAD * ITEMS + i]);
  return own;
}

// Replaces each packet's sum by that of the packets before it.
void scan_share(Sum before) {
  Sum terms[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) terms[i] = packet_sums[THREAD * ITEMS + i];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    packet_sums[THREAD * ITEMS + i] = before;
    before = add(before, terms[i]);
  }
}

Packet scan_packet(uint item, Sum earlier) {
  Sum before = packet_sums[item * THREADS + THREAD];
  Packet sums = Packet(0u);
  [[unroll]] for (uint i = 0u; i < PACKET; ++i) {
    const Sum after = add(before, part(packets[item], i));
    set_part(sums, i, add(earlier, inclusive != 0u ? after : before));
    before = after;
  }
  return sums;
}

void store_tile(uint first, uint length, Sum earlier) {
  if (length == TILE && is_aligned(target, 16u)) {
    Words4 own = own_packets(target, first);
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) own.at[i * THREADS] = scan_packet(i, earlier);
    return;
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const Packet sums = scan_packet(i, earlier);
    const uint offset = (i * THREADS + THREAD) * PACKET;
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
      if (offset + j < length) store_value(target, first + offset + j, part(sums, j));
    }
  }
}

void main() {
  const uint count = element_count(device_count, capacity);
  if (group_index() >= divide_up(count, TILE)) return;
  const uint tile = take_tile(board);
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  load_tile(first, length);
  Sum total;
  const Sum before = scan_threads(sum_share(), total);
  publish_total(board, tile, total);
  scan_share(before);
  store_tile(first, length, look_back(board, tile, total, source == target));
}
