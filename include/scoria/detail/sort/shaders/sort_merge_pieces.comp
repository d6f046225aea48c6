#version 460
// Merges the sorted pieces of each segment that was cut, all in one round, a thread for each key.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/merge.glsl"
#include "scoria/detail/sort/shaders/pieces.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Address posts;
  uint post_stride;
  uint tile;
};

#define EACH_WAY(way) [[unroll]] for (uint way = 0; way < ways; ++way)

// How many keys go before ours in `ways` of the other pieces, from the one numbered `first` among those. A probe past
// a piece's end takes its last key instead, which saves a branch.
uint keys_before(Pieces pieces, uint own, Key number, uint first, const uint ways) {
  uint found[MERGE_WAYS - 1];
  uint ends[MERGE_WAYS - 1];
  uint sum = 0;
  EACH_WAY(way) {
    const uint piece = first + way + uint(first + way >= own);
    found[way] = start_of(pieces, piece);
    ends[way] = start_of(pieces, piece + 1);
    sum -= found[way];
  }
  [[dont_unroll]] for (uint stride = 1u << findMSB(pieces.size + 1); stride != 0; stride /= 2) {
    EACH_WAY(way) {
      const uint further = min(found[way] + stride, ends[way]);
      const Key other = ordered(sort, load_key_at(sort.spare.keys, further - 1));
      const bool before = mix(is_less(other, number), !is_less(number, other), first + way < own);
      found[way] = before ? further : found[way];
    }
  }
  EACH_WAY(way) sum += found[way];
  return sum;
}

void main() {
  const uint index = group_index() * THREADS + THREAD;
  if (index >= sort.capacity) return;
  // A segment that was cut holds the post before each of its keys, or the one after.
  const uvec2 before = Words2(posts).at[index / post_stride];
  const uvec2 after = Words2(posts).at[min(index / post_stride + 1, (sort.capacity - 1) / post_stride)];
  const uvec2 segment = index - before.x < before.y ? before : after;
  if (index - segment.x >= segment.y) return;

  const Pieces pieces = cut_segment(segment.x, segment.y, tile);
  const uint own = piece_at(pieces, index);
  const Key key = load_key(sort.spare.keys, index);
  const Key number = ordered(sort, key);
  uint target = pieces.begin + index - start_of(pieces, own);
  if (pieces.count == 2) {
    target += keys_before(pieces, own, number, 0, 1);
  } else if (pieces.count <= 4) {
    target += keys_before(pieces, own, number, 0, 3);
  } else {
    [[dont_unroll]] for (uint first = 0; first < pieces.count - 1; first += MERGE_WAYS - 1) {
      target += keys_before(pieces, own, number, first, MERGE_WAYS - 1);
    }
  }
  move_element(sort.spare, index, key, sort.result, target);
}
