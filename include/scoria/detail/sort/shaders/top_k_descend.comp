#version 460
// Top-k for a small k, a segment to a workgroup. It starts at the lowest level of which the segment has only a tile of
// nodes. On each level it holds the candidates in registers and drops the worst until few enough are left: so few that
// their children fit a tile, or on level 0 that sorting them is quick.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/top_k.glsl"
#include "scoria/detail/sort/shaders/top_k_digits.glsl"

const uint ROOM = (TILE / 8u + 7u) / 8u * 8u;  // at least k

shared uint survivor_count;
shared uint survivor_nodes[ROOM];
shared uint survivor_scores[ROOM];
shared uint survivor_scores_high[KEY_IS_WIDE ? ROOM : 1u];

struct Survivor {
  Key score;
  uint node;
};

void put(uint position, Survivor survivor) {
  survivor_nodes[position] = survivor.node;
  survivor_scores[position] = survivor.score.x;
  if (KEY_IS_WIDE) survivor_scores_high[position] = survivor.score.y;
}

Survivor get(uint position) {
  return Survivor(Key(survivor_scores[position], KEY_IS_WIDE ? survivor_scores_high[position] : 0u),
                  survivor_nodes[position]);
}

uint chosen_parent(uint position) { return survivor_nodes[position]; }

shared uint item_count;

// Of all threads. A barrier must come between two calls.
uint count_items(uint items) {
  if (THREAD == 0u) item_count = 0u;
  barrier();
  if (items != 0u) atomicAdd(item_count, bitCount(items));
  barrier();
  return item_count;
}

uint items_from(Key floor) {
  uint items = 0u;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) items |= is_less(scores[i], floor) ? 0u : 1u << i;
  return items;
}

// Bytes 0 to 3 are those of the distance to the last node, which breaks ties; the score's come above them.
uint digit_of(uint item, uint place, uint last_node) {
  const uint word = place < 4u ? last_node - nodes[item] : place < 8u ? scores[item].x : scores[item].y;
  return bitfieldExtract(word, int(place % 4u * 8u), 8);
}

// Returns the items that are left, in all at most `limit`, with the best k among them.
uint drop_worst(Candidates candidates, uint undecided, uint limit) {
  const uint last_node = candidates.nodes.first + candidates.nodes.size - 1u;
  uint kept = 0u;
  uint kept_count = 0u;
  uint undecided_count = count_items(undecided);
  for (uint place = KEY_BYTES + 3u; kept_count + undecided_count > limit; --place) {
    if (place == 3u) place = findMSB(candidates.nodes.size - 1u) / 8u;
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      if ((undecided & 1u << i) != 0u) tally(digit_of(i, place, last_node));
    }
    take_counts();
    const Bucket bucket = find_bucket(k - kept_count);
    uint above = 0u;
    uint within = 0u;
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const uint digit = digit_of(i, place, last_node);
      above |= digit > bucket.digit ? 1u << i : 0u;
      within |= digit == bucket.digit ? 1u << i : 0u;
    }
    kept |= undecided & above;
    undecided &= within;
    kept_count += bucket.above;
    undecided_count = bucket.size;
  }
  return kept | undecided;
}

// In any order. Returns their number.
uint list_survivors(uint items) {
  barrier();
  if (THREAD == 0u) survivor_count = 0u;
  barrier();
  if (items != 0u) {
    uint position = atomicAdd(survivor_count, bitCount(items));
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      if ((items & 1u << i) != 0u) put(position++, Survivor(scores[i], nodes[i]));
    }
  }
  barrier();
  return survivor_count;
}

bool is_better(Survivor a, Survivor b) { return mix(is_less(b.score, a.score), a.node < b.node, a.score == b.score); }

// At most so many survivors are sorted by counting the better ones, a thread for each.
const uint MOST_RANKED = THREADS < 256u ? THREADS : 256u;

void rank_survivors(uint count) {
  const Survivor own = get(min(THREAD, count - 1u));
  uint rank = 0u;
  if (THREAD < count) {
    for (uint first = 0u; first < count; first += 8u) {
      [[unroll]] for (uint i = 0u; i < 8u; ++i) {
        rank += all(bvec2(first + i < count, is_better(get(first + i), own))) ? 1u : 0u;
      }
    }
  }
  barrier();
  if (THREAD < count) put(rank, own);
  barrier();
}

// A bitonic network whose comparators all put the better first, so those that reach past the end can be left out.
void sort_survivors(uint count) {
  for (uint run = 1u; run < count; run *= 2u) {
    for (uint stride = run; stride != 0u; stride /= 2u) {
      for (uint pair = THREAD; pair + (pair & -stride) < count; pair += THREADS) {
        const uint first = pair + (pair & -stride);
        const uint second = first ^ (stride == run ? 2u * run - 1u : stride);
        if (second >= count) continue;
        const Survivor a = get(first);
        const Survivor b = get(second);
        if (is_better(a, b)) continue;
        put(first, b);
        put(second, a);
      }
      barrier();
    }
  }
}

// Leaves the best k sorted. Where a level's survivors are ranked, the k-th of them bounds the next level's from below,
// which as a rule leaves no more to drop.
void descend(Range range) {
  uint top = 0u;
  while (range.size >> (top * fan_bits) > TILE) ++top;
  const uint most_sorted = min(ROOM, 2u << findMSB(k + k / 2u + 15u));
  const bool ranks = most_sorted <= MOST_RANKED;
  const uint most_parents = ranks ? most_sorted : min(ROOM, (TILE >> fan_bits) - 2u);
  uint survivors = 0u;
  Key floor = Key(0u);
  for (int which = int(top); which >= 0; --which) {
    const Range level_nodes = inside(range, which * fan_bits);
    const Candidates candidates = which == top ? all_nodes(level_nodes) : under_chosen(level_nodes, survivors);
    const uint present = load_candidates(candidates, which, 0u, candidates.size);
    const uint limit = which == 0 ? most_sorted : most_parents;
    survivors = list_survivors(drop_worst(candidates, present & items_from(floor), limit));
    if (!ranks || survivors == 0u) continue;
    rank_survivors(survivors);
    if (survivors >= k) floor = get(k - 1u).score;
    survivors = min(survivors, k);
  }
  if (!ranks) sort_survivors(survivors);
}

void main() {
  const uint segment = group_index();
  if (segment >= segment_count) return;
  const Range range = segment_range(segment);
  if (range.size != 0u) {
    clear_digits();
    descend(range);
  }
  for (uint position = THREAD; position < k; position += THREADS) {
    if (position < range.size) {
      store_element(segment, position, range, survivor_nodes[position]);
    } else {
      store_padding(segment, position);
    }
  }
}
