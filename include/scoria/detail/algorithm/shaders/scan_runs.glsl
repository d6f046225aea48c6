// The scan kernel as a reduction by key. The sum before a head holds the total of the run before it, and the number of
// runs so far. No prefix is stored, so a thread loads its share itself, and only the runs go through shared memory.
#ifndef SCORIA_SCAN_RUNS_GLSL
#define SCORIA_SCAN_RUNS_GLSL

const uint SHARE = ITEMS * PACKET;

// The sums before some of the tile's heads, each with the head's place in the tile for its `heads`.
const uint STAGED = BY_KEY ? THREADS * ((SHARE + elements_per_staged_run - 1u) / elements_per_staged_run) : 1u;
shared Sum staged_runs[STAGED];

// Those of the `whole` packets from `index` on.
uint share_heads(uint index, uint whole) {
  uint heads = 0u;
  if (PACKET == 4u && has_key_quads(cuts)) {
    Words4 quads = Words4(advance(cuts, index, 4u));
    uint previous = load_key(cuts, max(index, 1u) - 1u).x;
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const uvec4 quad = i < whole ? quads.at[i] : uvec4(0u);
      heads |= heads_of_quad(previous, quad) << i * PACKET;
      previous = quad.w;
    }
    heads |= index == 0u ? 1u : 0u;
  } else {
    for (uint i = 0u; i < whole; ++i) heads |= run_heads(cuts, index + i * PACKET, ~0u, PACKET) << i * PACKET;
  }
  return heads & ~0u >> 32u - whole * PACKET;
}

void load_whole_packets(uint index, uint whole) {
#ifdef WIDE_PACKETS
  if (SOURCE_HOLDS_TERMS && is_aligned(source, 16u)) {
    Words4 own = Words4(advance(source, index, TERM_BYTES));
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packets[i] = i < whole ? own.at[i] : empty_packet();
    return;
  }
#endif
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    packets[i] = empty_packet();
    if (i >= whole) continue;
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
      set_part(packets[i], j, load_term(source, index + i * PACKET + j, false));
    }
  }
}

uint share_size(uint length) { return min(length - min(THREAD * SHARE, length), SHARE); }

void load_share_heads(uint first, uint length) {
  const uint whole = share_size(length) / PACKET;
  head_bits = whole != 0u ? share_heads(first + THREAD * SHARE, whole) : 0u;
  if (share_size(length) % PACKET == 0u) return;
  head_bits |= packet_heads(first, length, THREAD * SHARE + whole * PACKET) << whole * PACKET;
}

void load_share_terms(uint first, uint length) {
  const uint whole = share_size(length) / PACKET;
  load_whole_packets(first + THREAD * SHARE, whole);
  if (share_size(length) % PACKET == 0u) return;
  const Packet last = gather_packet(first, length, THREAD * SHARE + whole * PACKET, false);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) packets[i] = i == whole ? last : packets[i];
}

// Returns its sum.
Sum load_share(uint first, uint length) {
  const uint index = first + THREAD * SHARE;
  load_share_heads(first, length);
  load_share_terms(first, length);
  Sum own = SUM_IDENTITY;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) own = add_packet(own, packets[i], heads_of(i), index + i * PACKET);
  own.heads = bitCount(head_bits);
  return own;
}

// Stages the tile's heads from number `skipped` on. `before` is the sum of the tile's earlier shares.
void stage_runs(uint first, Sum before, uint skipped) {
  before.heads -= skipped;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
      const uint offset = THREAD * SHARE + i * PACKET;
      Sum staged = before;
      staged.heads = offset + j;
      if (all(bvec2((heads_of(i) >> j & 1u) != 0u, before.heads < STAGED))) staged_runs[before.heads] = staged;
      before = plus(before, element(packets[i], heads_of(i), first + offset, j));
    }
  }
}

// `run` counts from 1.
void store_run(uint run, Sum total) {
  if (run == 0u) return;
  store_result(target, run - 1u, leaving(total.term));
#ifdef EXTREMES
  if (!is_null(positions)) store_word(positions, run - 1u, total.position);
#endif
}

// The tile's first head ends a run that earlier tiles have begun.
void store_staged_runs(uint first, Sum earlier, uint skipped, uint heads) {
  for (uint slot = THREAD; slot < min(heads - skipped, STAGED); slot += THREADS) {
    Sum total = staged_runs[slot];
    const uint run = earlier.heads + skipped + slot;
    const uvec4 key = load_key(cuts, first + total.heads);
    total.heads = skipped + slot;
    store_run(run, plus(earlier, total));
    store_unit(advance(run_keys, run, KEY_BYTES), KEY_BYTES, key);
  }
}

// The first heads are staged already. For more, the terms are read again, so that no register holds them meanwhile.
void store_runs(uint first, uint length, Sum before, Sum earlier, uint heads) {
  store_staged_runs(first, earlier, 0u, heads);
  for (uint skipped = STAGED; skipped < heads; skipped += STAGED) {
    barrier();
    if (before.heads < skipped + STAGED && before.heads + bitCount(head_bits) > skipped) {
      load_share_terms(first, length);
      stage_runs(first, before, skipped);
    }
    barrier();
    store_staged_runs(first, earlier, skipped, heads);
  }
}

void store_last_run(Sum total) {
  store_run(total.heads, total);
  store_word(totals, 0u, total.heads);
}

#endif
