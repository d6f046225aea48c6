// Stores the result for each element of the scan kernel's tile.
#ifndef SCORIA_SCAN_PREFIXES_GLSL
#define SCORIA_SCAN_PREFIXES_GLSL

// A sum of floats is added up as earlier tiles + (earlier rows + (earlier shares + (earlier packets + own packet))).
// Each level goes from left to right and starts a part with just the sum on which the part before ended. So a zero
// changes nothing, and since rounding is monotonic, no term that is not negative makes the result fall.
const bool NESTED = IS_ROUNDED && OUTPUT == output_prefixes;
shared Sum row_starts[NESTED ? ROWS : 1u];
shared Sum share_starts[NESTED ? THREADS : 1u];

// `before` is what scan_threads has just returned.
void keep_starts(Sum before) {
  if (NESTED && THREAD % ROW == 0u) row_starts[THREAD / ROW] = before;
  if (NESTED) share_starts[THREAD] = sum_before_in_row();
  scan_share(NESTED ? SUM_IDENTITY : before);
}

// What the levels add to a packet's elements. A level before a head adds nothing.
struct Starts {
  Term packet;
  Term share;
  Term row;
  Term tile;
};

Starts nested_starts(uint number, Sum earlier) {
  const Sum packet = packet_sums[number];
  const Sum share = share_starts[NESTED ? number / ITEMS : 0u];
  const Sum row = row_starts[NESTED ? number / ITEMS / ROW : 0u];
  const bvec3 cut = bvec3(has_head(packet), has_head(share), has_head(row));
  return Starts(term_of(packet), cut.x ? identity() : term_of(share), any(cut.xy) ? identity() : term_of(row),
                any(cut) ? identity() : term_of(earlier));
}

Packet scan_packet(Packet packet, uint heads, uint number, Sum earlier) {
  const bool inclusive = (flags & flag_inclusive) != 0u;
  Starts starts;
  if (NESTED) starts = nested_starts(number, earlier);
  Sum before = NESTED ? SUM_IDENTITY : plus(earlier, packet_sums[number]);
  Packet results;
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
    const Sum after = plus(before, element(packet, heads, 0u, j));
    Term term = inclusive ? term_of(after) : term_of(before);
    if (NESTED) {
      const Term in_row = combine(starts.share, combine(starts.packet, term));
      const Term nested = combine(starts.tile, combine(starts.row, in_row));
      term = (heads & (2u << j) - 1u) != 0u ? term : nested;
    }
    set_part(results, j, leaving(!inclusive && (heads >> j & 1u) != 0u ? initial_term : term));
    before = after;
  }
  return results;
}

// Those of a packet's results that lie from `begin` up to `length`, at any alignment.
void scatter_packet(Packet packet, uint heads, uint number, uint first, uint begin, uint length, Sum earlier) {
  const Packet results = scan_packet(packet, heads, number, earlier);
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
    const uint offset = number * PACKET + j;
    if (offset >= begin && offset < length) store_result(target, first + offset, part(results, j));
  }
}

void store_prefixes(uint first, uint length, Sum earlier, bool contested) {
  const uint begin = max(first_stored(), first) - first;
  if (has_last_packet(length)) {
    scatter_packet(last_packet, last_heads(length), length / PACKET, first, begin, length, earlier);
  }
#ifdef WIDE_PACKETS
  if (TARGET_HOLDS_TERMS && is_aligned(target, 16u) && begin == 0u && !contested) {
    Words4 own = own_packets(target, first);
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const Packet results = scan_packet(packets[i], heads_of(i), i * THREADS + THREAD, earlier);
      if (is_whole(i, length)) own.at[i * THREADS] = results;
    }
    return;
  }
#endif
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    scatter_packet(packets[i], heads_of(i), i * THREADS + THREAD, first, begin, length / PACKET * PACKET, earlier);
  }
}

void store_total(Term total, uint count) {
  if (!is_null(totals)) store_result(totals, 0u, leaving(total));
  if ((flags & flag_append_total) != 0u) store_result(target, count, leaving(total));
}

#endif
