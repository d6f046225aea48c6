#version 460
// Top-k for a large k: a radix select among a level's candidates, with `parts` workgroups to a segment and a dispatch
// for each phase. There is a phase for each digit of the k-th score, from the highest, and then one that lists the best
// k in the order of their indices, for a stable sort.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/top_k.glsl"
#include "scoria/detail/sort/shaders/top_k_digits.glsl"

// The last digit is shorter than the others.
const uint LAST_PHASE = 8u * KEY_BYTES / DIGIT_BITS;
const uint LAST_DIGITS = 1u << 8u * KEY_BYTES % DIGIT_BITS;
const uint LIST_PHASE = LAST_PHASE + 1u;

// The known high digits of the k-th score, and how many are wanted of the candidates that start with them.
struct Threshold {
  Key score;
  uint wanted;
};

uint segment;
uint part;
Candidates candidates;
Range share;  // this part's slots

// A segment's ledger starts as zeros. For each phase it has the counts of the digits, and the threshold that follows.
Words ledger(uint of_phase) {
  return Words(advance(ledgers, segment * LIST_PHASE + of_phase, 4u * (DIGITS + threshold_words)));
}

// For each value of the last digit, and one more, how many of a part's candidates reach the threshold that ends so.
Words reached(uint of_part) { return Words(advance(tables, segment * parts + of_part, 4u * (LAST_DIGITS + 1u))); }

uint chosen_parent(uint position) { return load_word(chosen_nodes, segment * k + position); }

// The bits below the digit of a phase.
uint bits_below(uint of_phase) { return 8u * KEY_BYTES - min((of_phase + 1u) * DIGIT_BITS, 8u * KEY_BYTES); }

uint digits_of(uint of_phase) { return of_phase == LAST_PHASE ? LAST_DIGITS : DIGITS; }

Key shifted_up(uint digit, uint bits) {
  if (KEY_IS_WIDE && bits >= 32u) return Key(0u, digit << bits - 32u);
  return narrowed(Key(digit << bits, digit >> 1u >> 31u - bits));
}

uint shifted_down(Key score, uint bits) {
  if (!KEY_IS_WIDE) return score.x >> bits;
  return bits >= 32u ? score.y >> bits - 32u : score.x >> bits | score.y << 1u << 31u - bits;
}

// Every part works it out from the counts of the phase before, and the first keeps it for the next phase.
Threshold current_threshold() {
  Threshold threshold = Threshold(Key(0u), min(k, candidates.size));
  if (phase == 0u) return threshold;
  // A load from a ledger is safe whether or not it is needed.
  Words counts = ledger(max(phase, 1u) - 1u);
  Words kept = ledger(max(phase, 2u) - 2u);
  [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) own_counts[i] = counts.at[own_digit(i)];
  if (phase > 1u) threshold = Threshold(narrowed(Key(kept.at[DIGITS], kept.at[DIGITS + 1u])), kept.at[DIGITS + 2u]);
  const Bucket bucket = find_bucket(threshold.wanted);
  threshold.score |= shifted_up(bucket.digit, bits_below(phase - 1u));
  threshold.wanted -= bucket.above;
  if (part == 0u && THREAD == 0u) {
    counts.at[DIGITS] = threshold.score.x;
    counts.at[DIGITS + 1u] = threshold.score.y;
    counts.at[DIGITS + 2u] = threshold.wanted;
  }
  return threshold;
}

// In the last phase, scores above all that start as the threshold does count as the digit after the last.
void tally_digits(Threshold threshold, uint present) {
  const uint bits = bits_below(phase);
  const uint mask = digits_of(phase) - 1u;
  const Key below = KEY_IS_WIDE && bits >= 32u ? Key(~0u, (1u << bits - 32u) - 1u) : Key((1u << bits) - 1u, 0u);
  const Key highest = threshold.score | shifted_up(mask, bits) | below;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const bool is_above = is_less(highest, scores[i]);
    const bvec3 counts =
        bvec3((present & 1u << i) != 0u, !is_less(scores[i], threshold.score), phase == LAST_PHASE || !is_above);
    if (all(counts)) tally(is_above ? LAST_DIGITS : shifted_down(scores[i], bits) & mask);
  }
}

void publish_digits() {
  barrier();
  Words counts = ledger(phase);
  for (uint digit = THREAD; digit < digits_of(phase); digit += THREADS) {
    if (digit_counts[digit] != 0u) atomicAdd(counts.at[digit], digit_counts[digit]);
  }
}

void publish_reached() {
  take_counts();
  uint above = count_above_share();
  if (!has_digits()) return;
  [[unroll]] for (uint i = 0u; i < DIGITS_EACH; ++i) {
    above += own_counts[i];
    if (own_digit(i) <= LAST_DIGITS) reached(part).at[own_digit(i)] = above;
  }
}

// The bits of the items above the threshold, and of those at it.
uvec2 compare(Threshold threshold, uint present) {
  uvec2 items = uvec2(0u);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    items |= uvec2(is_less(threshold.score, scores[i]), scores[i] == threshold.score) << i;
  }
  return items & present;
}

// Of the candidates above and at the threshold. The digits' counts are free to add them up.
uvec2 counts_of_earlier_parts(Threshold threshold) {
  const uint digit = threshold.score.x % LAST_DIGITS;
  uvec2 own = uvec2(0u);
  for (uint i = THREAD; i < part; i += THREADS) own += uvec2(reached(i).at[digit + 1u], reached(i).at[digit]);
  if (own.x != 0u) atomicAdd(digit_counts[DIGITS - 1u], own.x);
  if (own.y != 0u) atomicAdd(digit_counts[DIGITS - 2u], own.y);
  barrier();
  return uvec2(digit_counts[DIGITS - 1u], digit_counts[DIGITS - 2u] - digit_counts[DIGITS - 1u]);
}

// `earlier` counts the candidates above and at the threshold before the tile. Returns the tile's own counts.
uvec2 list_tile(Threshold threshold, Range range, uint first_slot, uvec2 items, uvec2 earlier) {
  uint total;
  barrier();
  const uint before = scan_threads(bitCount(items.x) | bitCount(items.y) << 16u, total);
  uvec2 seen = earlier + uvec2(before & 0xFFFFu, before >> 16u);
  for (uint left = items.x | items.y; left != 0u; left &= left - 1u) {
    const uint i = findLSB(left);
    const uvec2 own = items >> i & 1u;
    if (own.x != 0u || seen.y < threshold.wanted) {
      const uint position = seen.x + min(seen.y, threshold.wanted);
      const uint node = node_at(candidates, first_slot + THREAD * ITEMS + i);
      if (level == 0u) {
        store_element(segment, position, range, node);
      } else {
        store_word(chosen_nodes, segment * k + position, node);
      }
    }
    seen += own;
  }
  return uvec2(total & 0xFFFFu, total >> 16u);
}

void find_share(Range range) {
  const Range parents = inside(range, fan_bits);
  candidates = all_nodes(level == 0u ? range : parents);
  if (level == 0u && fan_bits != 0u) candidates = under_chosen(range, min(k, parents.size));
  const uint tiles = divide_up(candidates.size, TILE);
  const uint tiles_each = divide_up(tiles, parts);
  share = Range(part * tiles_each * TILE, 0u);
  if (part * tiles_each >= tiles) return;
  share.size = (part + 1u) * tiles_each >= tiles ? candidates.size - share.first : tiles_each * TILE;
}

// Fills the results from `first` on. Counted in rows, no index wraps round.
void pad(uint first) {
  for (uint row = part; row < divide_up(k - first, THREADS); row += parts) {
    if (row * THREADS + THREAD < k - first) store_padding(segment, first + row * THREADS + THREAD);
  }
}

void main() {
  segment = group_index() / parts;
  part = group_index() % parts;
  if (segment >= segment_count) return;
  const Range range = segment_range(segment);
  if (level == 0u && phase == LIST_PHASE) pad(min(range.size, k));
  find_share(range);
  if (share.size == 0u) return;
  clear_digits();
  Threshold threshold;
  uvec2 listed;
  for (uint tile = 0u; tile < divide_up(share.size, TILE); ++tile) {
    const uint present = load_candidates(candidates, level, share.first + tile * TILE, share.size - tile * TILE);
    if (tile == 0u) threshold = current_threshold();
    if (phase == LIST_PHASE) {
      if (tile == 0u) listed = counts_of_earlier_parts(threshold);
      listed += list_tile(threshold, range, share.first + tile * TILE, compare(threshold, present), listed);
    } else {
      tally_digits(threshold, present);
    }
  }
  if (phase != LIST_PHASE) publish_digits();
  if (phase == LAST_PHASE) publish_reached();
}
