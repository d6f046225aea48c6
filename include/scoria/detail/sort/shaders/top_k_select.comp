#version 460
// Top-k for a large k: a radix select among a level's candidates, with `parts` workgroups to a segment and a dispatch
// for each phase. There is a phase for each byte of the k-th score, from the highest; then one that counts the scores
// above and at it in each part; then one that lists the best k in the order of their indices, for a stable sort.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/top_k.glsl"
#include "scoria/detail/sort/shaders/top_k_digits.glsl"

const uint COUNT_PHASE = KEY_BYTES;
const uint LIST_PHASE = KEY_BYTES + 1u;

// The known high bytes of the k-th score, and how many are wanted of the candidates that start with them.
struct Threshold {
  Key score;
  uint wanted;
};

// A segment's ledger starts as zeros. For each byte it has the counts of its digits and the threshold that follows from
// them; then, for each part, its two counts.
const uint BYTE_WORDS = DIGITS + 3u;
const uint PARTS_WORD = KEY_BYTES * BYTE_WORDS;

uint segment;
uint part;
Address ledger;
Candidates candidates;
Range share;  // this part's slots

uint chosen_parent(uint position) { return load_word(chosen_nodes, segment * k + position); }

Threshold load_threshold(uint byte) {
  Words words = Words(advance(ledger, byte * BYTE_WORDS + DIGITS, 4u));
  return Threshold(narrowed(Key(words.at[0], words.at[1])), words.at[2]);
}

// `digit` as the `byte`th highest of a score.
Key placed(uint digit, uint byte) {
  const uint place = KEY_BYTES - 1u - byte;
  return narrowed(place < 4u ? Key(digit << place % 4u * 8u, 0u) : Key(0u, digit << place % 4u * 8u));
}

// Every part works it out from the counts of the phase before, and the first keeps it for the next phase.
Threshold current_threshold() {
  Threshold threshold = Threshold(Key(0u), min(k, candidates.size));
  if (phase == 0u) return threshold;
  // A load from a ledger is safe whether or not it is needed.
  const uint byte = min(phase, KEY_BYTES) - 1u;
  const Threshold kept = load_threshold(phase == LIST_PHASE ? byte : max(byte, 1u) - 1u);
  if (phase == LIST_PHASE) return kept;
  if (byte != 0u) threshold = kept;
  Words words = Words(advance(ledger, byte * BYTE_WORDS, 4u));
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) digit_counts[digit] = words.at[digit];
  const Bucket bucket = find_bucket(threshold.wanted);
  threshold = Threshold(threshold.score | placed(bucket.digit, byte), threshold.wanted - bucket.above);
  if (part == 0u && THREAD == 0u) {
    words.at[DIGITS] = threshold.score.x;
    words.at[DIGITS + 1u] = threshold.score.y;
    words.at[DIGITS + 2u] = threshold.wanted;
  }
  return threshold;
}

Key scores[ITEMS];
uint nodes[ITEMS];

// Returns a bit for each item that this thread has. Only the list needs a thread's items to be neighbours.
uint load_tile(Address address, uint tile) {
  const uint size = share.size - tile * TILE;
  uint present = 0u;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint offset = phase == LIST_PHASE ? THREAD * ITEMS + i : i * THREADS + THREAD;
    nodes[i] = node_at(candidates, share.first + tile * TILE + min(offset, size - 1u));
    present |= offset < size ? 1u << i : 0u;
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) scores[i] = load_score(address, nodes[i], level);
  return present;
}

void tally_digits(Threshold threshold, uint present) {
  const uint place = KEY_BYTES - 1u - phase;
  const uint higher = ~0xFFu << place % 4u * 8u;
  const Key known = place < 4u ? Key(higher, ~0u) : Key(0u, higher);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    if ((present & 1u << i) == 0u || (scores[i] & known) != threshold.score) continue;
    tally(bitfieldExtract(place < 4u ? scores[i].x : scores[i].y, int(place % 4u * 8u), 8));
  }
}

void publish_digits() {
  end_run();
  barrier();
  Words words = Words(advance(ledger, phase * BYTE_WORDS, 4u));
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) {
    if (digit_counts[digit] != 0u) atomicAdd(words.at[digit], digit_counts[digit]);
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

// Over the workgroup. The digits' counts are free by now.
uvec2 add_up(uvec2 own) {
  if (own.x != 0u) atomicAdd(digit_counts[0], own.x);
  if (own.y != 0u) atomicAdd(digit_counts[1], own.y);
  barrier();
  return uvec2(digit_counts[0], digit_counts[1]);
}

Words part_counts(uint which) { return Words(advance(ledger, PARTS_WORD + 2u * which, 4u)); }

uvec2 counts_of_earlier_parts() {
  uvec2 own = uvec2(0u);
  for (uint i = THREAD; i < part; i += THREADS) own += uvec2(part_counts(i).at[0], part_counts(i).at[1]);
  return add_up(own);
}

// `earlier` counts the candidates above and at the threshold before the tile. Returns the tile's own counts.
uvec2 list_tile(Threshold threshold, Range range, uvec2 items, uvec2 earlier) {
  uint total;
  barrier();
  const uint before = scan_threads(bitCount(items.x) | bitCount(items.y) << 16u, total);
  uvec2 seen = earlier + uvec2(before & 0xFFFFu, before >> 16u);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uvec2 own = items >> i & 1u;
    if (own.x != 0u || (own.y != 0u && seen.y < threshold.wanted)) {
      const uint position = seen.x + min(seen.y, threshold.wanted);
      if (level == 0u) {
        store_element(segment, position, range, nodes[i]);
      } else {
        store_word(chosen_nodes, segment * k + position, nodes[i]);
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

void main() {
  segment = group_index() / parts;
  part = group_index() % parts;
  if (segment >= segment_count) return;
  const Range range = segment_range(segment);
  if (level == 0u && phase == LIST_PHASE) {
    for (uint i = min(range.size, k) + part * THREADS + THREAD; i < k; i += parts * THREADS) store_padding(segment, i);
  }
  find_share(range);
  if (share.size == 0u) return;
  ledger = advance(ledgers, segment, 4u * (PARTS_WORD + 2u * parts));
  clear_digits();
  const Threshold threshold = current_threshold();

  const Address address = level_address(level);
  uvec2 counted = phase == LIST_PHASE ? counts_of_earlier_parts() : uvec2(0u);
  for (uint tile = 0u; tile < divide_up(share.size, TILE); ++tile) {
    const uint present = load_tile(address, tile);
    if (phase < COUNT_PHASE) {
      tally_digits(threshold, present);
    } else {
      const uvec2 items = compare(threshold, present);
      counted += phase == LIST_PHASE ? list_tile(threshold, range, items, counted) : uvec2(bitCount(items));
    }
  }
  if (phase < COUNT_PHASE) publish_digits();
  if (phase == COUNT_PHASE) {
    const uvec2 total = add_up(counted);
    if (THREAD < 2u) part_counts(part).at[THREAD] = total[THREAD];
  }
}
