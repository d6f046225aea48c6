#version 460
// Prefix sums in one pass over memory. A tile waits in registers; only the sums of its packets go through shared memory.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/packet.glsl"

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

#include "scoria/shaders/look_back.glsl"

Packet packets[ITEMS];  // packet i is the tile's number i * THREADS + THREAD
Packet last_packet;      // the one after the whole packets of a partial tile
shared Sum packet_sums[THREADS * ITEMS];

bool is_whole(uint item, uint length) { return int(item * THREADS) < int(length / PACKET - THREAD); }

void load_tile(uint first, uint length) {
  last_packet = length % PACKET != 0u ? gather_packet(first, length, length / PACKET * PACKET) : Packet(0u);
  if (is_aligned(source, 16u)) {
    Words4 own = own_packets(source, first);
    // No sum that is stored depends on the packets after the last.
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packets[i] = is_whole(i, length) ? own.at[i * THREADS] : last_packet;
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

Packet scan_packet(Packet packet, uint number, Sum earlier) {
  Sum before = packet_sums[number];
  Packet sums = Packet(0u);
  [[unroll]] for (uint i = 0u; i < PACKET; ++i) {
    const Sum after = add(before, part(packet, i));
    set_part(sums, i, add(earlier, inclusive != 0u ? after : before));
    before = after;
  }
  return sums;
}

// The sums of a packet, at any alignment and up to the tile's end.
void scatter_sums(Packet packet, uint number, uint first, uint length, Sum earlier) {
  const Packet sums = scan_packet(packet, number, earlier);
  [[unroll]] for (uint i = 0u; i < PACKET; ++i) {
    if (number * PACKET + i < length) store_value(target, first + number * PACKET + i, part(sums, i));
  }
}

void store_tile(uint first, uint length, Sum earlier) {
  if (!is_aligned(target, 16u)) {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) scatter_sums(packets[i], i * THREADS + THREAD, first, length, earlier);
    return;
  }
  Words4 own = own_packets(target, first);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const Packet sums = scan_packet(packets[i], i * THREADS + THREAD, earlier);
    if (is_whole(i, length)) own.at[i * THREADS] = sums;
  }
  if (THREAD == 0u && length % PACKET != 0u) scatter_sums(last_packet, length / PACKET, first, length, earlier);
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
