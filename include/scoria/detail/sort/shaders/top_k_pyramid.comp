#version 460
// Builds a level of top-k's pyramid from the one below. A node has at least a packet of children, and at most a tile.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/top_k.glsl"

uint chosen_parent(uint position) { return 0u; }

// The best score of each 16-byte packet, with a gap after each 32 that spreads the nodes over the banks.
const uint SLOTS = TILE + TILE / 32u;
shared uint bests[SLOTS];
shared uint bests_high[KEY_IS_WIDE ? SLOTS : 1u];

void put(uint packet, Key score) {
  bests[packet + packet / 32u] = score.x;
  if (KEY_IS_WIDE) bests_high[packet + packet / 32u] = score.y;
}

Key get(uint packet) { return Key(bests[packet + packet / 32u], KEY_IS_WIDE ? bests_high[packet + packet / 32u] : 0u); }

void reduce_packets(Address children, uint packets, bool are_elements) {
  const uint bytes = are_elements ? KEY_BYTES : TABLE_BYTES;
  if (packets == TILE && is_aligned(children, 16u)) {
    uvec4 loaded[ITEMS];
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) loaded[i] = Words4(children).at[i * THREADS + THREAD];
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      Key best = Key(0u);
      [[unroll]] for (uint j = 0u; j < 16u / bytes; ++j) {
        const Key bits = unpack(loaded[i], j, bytes);
        best = best_of(best, are_elements ? score_of(bits) : bits);
      }
      put(i * THREADS + THREAD, best);
    }
    return;
  }
  for (uint packet = THREAD; packet < packets; packet += THREADS) {
    Key best = Key(0u);
    [[unroll]] for (uint j = 0u; j < 16u / bytes; ++j) {
      best = best_of(best, load_score(children, packet * (16u / bytes) + j, are_elements ? 0u : 1u));
    }
    put(packet, best);
  }
}

void main() {
  const uint bytes = level == 1u ? KEY_BYTES : TABLE_BYTES;
  const uint packets_each = (bytes << fan_bits) / 16u;
  const uint tile_nodes = TILE / packets_each;
  const uint level_nodes = element_count(device_count, capacity) >> (level * fan_bits);
  if (group_index() >= divide_up(level_nodes, tile_nodes)) return;
  const uint first = group_index() * tile_nodes;
  const uint nodes = min(tile_nodes, level_nodes - first);

  const Address children = advance(level_address(level - 1u), first << fan_bits, bytes);
  if (level == 1u) {
    reduce_packets(children, nodes * packets_each, true);
  } else {
    reduce_packets(children, nodes * packets_each, false);
  }
  barrier();
  const Address parents = level_address(level);
  for (uint node = THREAD; node < nodes; node += THREADS) {
    Key best = Key(0u);
    for (uint i = 0u; i < packets_each; ++i) best = best_of(best, get(node * packets_each + i));
    store_words(parents, first + node, best);
  }
}
