// Stores the key and the total of each run that the scan kernel's tile starts or ends: a reduction by key. The sum
// before a head holds the total of the run before it, and the number of runs so far.
#ifndef SCORIA_SCAN_RUNS_GLSL
#define SCORIA_SCAN_RUNS_GLSL

void store_run(Sum through_end) {
  store_result(target, through_end.heads - 1u, leaving(through_end.term));
#ifdef EXTREMES
  if (!is_null(positions)) store_word(positions, through_end.heads - 1u, through_end.position);
#endif
}

void store_ended_runs(Packet packet, uint heads, uint number, uint first, Sum earlier) {
  Sum before = plus(earlier, packet_sums[number]);
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
    if ((heads >> j & 1u) != 0u && before.heads != 0u) store_run(before);
    before = plus(before, element(packet, heads, first + number * PACKET, j));
  }
}

// The keys are read again, so a thread takes a turn for each of its heads, not for each of its elements.
void store_run_keys(uint first, uint earlier_heads) {
  for (uint left = head_bits; left != 0u; left &= left - 1u) {
    const uint item = findLSB(left) / PACKET;
    const uint j = findLSB(left) % PACKET;
    const uint in_tile = packet_sums[item * THREADS + THREAD].heads + bitCount(heads_of(item) & (1u << j) - 1u);
    const uvec4 key = load_key(cuts, first + packet_offset(item) + j);
    store_unit(advance(run_keys, earlier_heads + in_tile, KEY_BYTES), KEY_BYTES, key);
  }
}

void store_runs(uint first, uint length, Sum earlier) {
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    store_ended_runs(packets[i], is_whole(i, length) ? heads_of(i) : 0u, i * THREADS + THREAD, first, earlier);
  }
  if (has_last_packet(length)) store_ended_runs(last_packet, last_heads(length), length / PACKET, first, earlier);
  store_run_keys(first, earlier.heads);
}

void store_last_run(Sum total) {
  if (total.heads != 0u) store_run(total);
  store_word(totals, 0u, total.heads);
}

#endif
