// What the kernels of top-k share.
//
// A score is an ordered key, turned over if the smallest are wanted, so that the best is the highest; of equal scores
// the one with the lower index is better. Level 0 of the pyramid is the input, and a node of each level above holds the
// best score of its 2^fan_bits children. An element among a segment's best k lies under one of the best k nodes of
// every level, or under a node that reaches outside the segment. So only their children are candidates.
#ifndef SCORIA_TOP_K_GLSL
#define SCORIA_TOP_K_GLSL

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/detail/dispatch/shaders/units.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 8u;
const uint TILE = THREADS * ITEMS;

layout(push_constant) uniform Arguments {
  Address source;
  Address offsets;  // null for rows
  Address device_count;
  Address pyramid;  // its levels from 1 on, one after another
  Address values;
  Address indices;
  Address chosen_nodes;  // this and the next two are for top_k_select.comp
  Address ledgers;
  Address tables;
  uint capacity;
  uint row_length;
  uint segment_count;
  uint k;
  uint fan_bits;
  uint flip;   // all ones if the smallest are wanted
  uint level;  // of the dispatch, if it has only one
  uint parts;  // workgroups a segment
  uint phase;
};

const uint NO_POSITION = ~0u;

Key score_of(Key bits) { return ordered(bits) ^ (all_ones() & flip); }

Key best_of(Key a, Key b) { return either(is_less(a, b), b, a); }

Address level_address(uint which) {
  uint before = 0u;
  for (uint below = 1u; below < which; ++below) before += capacity >> (below * fan_bits);
  return which == 0u ? source : advance(pyramid, before, TABLE_BYTES);
}

Key load_score(Address nodes, uint node, uint which) {
  return load_ordered(nodes, node, which != 0u) ^ (all_ones() & (which == 0u ? flip : 0u));
}

struct Range {
  uint first;
  uint size;
};

Range segment_range(uint segment) {
  const uint count = element_count(device_count, capacity);
  if (is_null(offsets)) {
    const uint first = min(segment * row_length, count);
    return Range(first, min(row_length, count - first));
  }
  const uint first = element_count(advance(offsets, segment, 4u), count);
  return Range(first, max(element_count(advance(offsets, segment + 1u, 4u), count), first) - first);
}

// The nodes, 2^bits times as large, that lie wholly inside `range`.
Range inside(Range range, uint bits) {
  const uint first = (range.first >> bits) + ((range.first & ((1u << bits) - 1u)) != 0u ? 1u : 0u);
  return Range(first, max((range.first + range.size) >> bits, first) - first);
}

// In this order: the nodes before the first whole parent, the children of the chosen parents, the nodes after the last.
struct Candidates {
  Range nodes;
  uint before;
  uint children;
  uint size;
};

Candidates all_nodes(Range nodes) { return Candidates(nodes, nodes.size, 0u, nodes.size); }

Candidates under_chosen(Range nodes, uint chosen) {
  const uint passed_over = inside(nodes, fan_bits).size - chosen;
  return Candidates(nodes, min(-nodes.first & ((1u << fan_bits) - 1u), nodes.size), chosen << fan_bits,
                    nodes.size - (passed_over << fan_bits));
}

// The includer's list of the chosen parents.
uint chosen_parent(uint position);

uint node_at(Candidates candidates, uint slot) {
  const uint child = slot - candidates.before;
  if (slot >= candidates.before && child < candidates.children) {
    return chosen_parent(child >> fan_bits) << fan_bits | child & ((1u << fan_bits) - 1u);
  }
  return candidates.nodes.first + slot + (slot < candidates.before ? 0u : candidates.nodes.size - candidates.size);
}

// A thread's candidates are ITEMS neighbouring slots.
Key scores[ITEMS];
uint nodes[ITEMS];

// Whether they are neighbouring words that start at a multiple of 16 bytes.
bool load_packets(Address at, uint which) {
  const uint per_packet = 16u / TABLE_BYTES;
  if (ITEMS % per_packet != 0u || (KEY_BYTES < 4u && which == 0u) || !is_aligned(at, 16u)) return false;
  [[unroll]] for (uint i = 0u; i < ITEMS / per_packet; ++i) {
    const uvec4 packet = Words4(at).at[i];
    [[unroll]] for (uint j = 0u; j < per_packet; ++j) scores[i * per_packet + j] = unpack(packet, j, TABLE_BYTES);
  }
  return true;
}

// Loads those from slot `first` on, of `size` in all, and returns a bit for each that exists.
uint load_candidates(Candidates candidates, uint which, uint first, uint size) {
  if (THREAD * ITEMS >= size) return 0u;
  const uint own = min(size - THREAD * ITEMS, ITEMS);
  const uint slot = first + THREAD * ITEMS;
  const Address address = level_address(which);
  const uint bytes = which == 0u ? KEY_BYTES : TABLE_BYTES;
  const uint node = node_at(candidates, slot);
  const uint last_parent_slot = slot + ITEMS - 1u - candidates.before;
  const bool is_one_run = own == ITEMS && (candidates.children == 0u ? candidates.size == candidates.nodes.size
      : slot >= candidates.before && last_parent_slot >> fan_bits == slot - candidates.before >> fan_bits);
  if (is_one_run && load_packets(advance(address, node, bytes), which)) {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) nodes[i] = node + i;
  } else {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) nodes[i] = node_at(candidates, slot + min(i, own - 1u));
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) scores[i] = load_bits(address, nodes[i], bytes);
  }
  if (which == 0u) {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) scores[i] = score_of(scores[i]);
  }
  return ~0u >> 32u - own;
}

void store_result(uint segment, uint position, Key bits, uint index) {
  const uint at = segment * k + position;
  store_word(indices, at, index);
  if (KEY_BYTES >= 4u) {
    store_words(values, at, bits);
  } else {
    store_part_of_word(advance(values, at, KEY_BYTES), KEY_BYTES, bits.x);
  }
}

void store_element(uint segment, uint position, Range range, uint element) {
  store_result(segment, position, load_bits(source, element, KEY_BYTES), element - range.first);
}

// What a segment of fewer than k elements is filled up with: the value that comes last.
void store_padding(uint segment, uint position) {
  Key last = (all_ones() & flip) ^ (KIND == UNSIGNED ? Key(0u) : sign_bit());
  if (KIND == FLOATING && flip == 0u) last |= infinity();
  store_result(segment, position, last, NO_POSITION);
}

#endif
