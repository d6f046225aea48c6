// The smallest and the largest of a tile's numbers.
#ifndef SCORIA_SORT_RANGE_GLSL
#define SCORIA_SORT_RANGE_GLSL

#include "scoria/detail/sort/shaders/tile.glsl"

// The includer defines it. Without `special` the key is no -0 and no NaN.
Key number_in(uint row, const bool special);
bool special_keys;  // whether this thread has any

#define EACH_NUMBER(statement)                                             \
  if (special_keys) {                                                      \
    EACH_ROW(row) { const Key number = number_in(row, true); statement; }  \
  } else {                                                                 \
    EACH_ROW(row) { const Key number = number_in(row, false); statement; } \
  }

Key smallest;
shared uint extremes[4];  // the inverted smallest and the largest: high words, then low words

// Before a barrier.
void clear_range() {
  if (thread < 4) extremes[thread] = 0;
}

// The largest x and y of all threads.
uvec2 largest_of_all(uvec2 own, uint at) {
  bool reports = true;
#ifndef NO_SUBGROUPS
  if (trust_subgroups) {
    [[unroll]] for (uint level = 0; level < findMSB(LANES); ++level) {
      own = max(own, subgroupShuffleXor(own, 1u << level));
    }
    reports = lane == 0;
  }
#endif
  if (reports) {
    atomicMax(extremes[at], own.x);
    atomicMax(extremes[at + 1], own.y);
  }
  barrier();
  return uvec2(extremes[at], extremes[at + 1]);
}

// Sets `smallest`, and returns the largest distance from it. For wide keys both may be a little generous.
Key find_range() {
  uvec2 own = uvec2(~0u, 0);
  EACH_NUMBER(own = uvec2(min(own.x, number[KEY_WORDS - 1]), max(own.y, number[KEY_WORDS - 1])));
  const uvec2 high = largest_of_all(uvec2(~own.x, own.y), 0);
  if (!KEY_IS_WIDE) {
    smallest = Key(~high.x, 0);
    return Key(high.y - smallest.x, 0);
  }
  uvec2 low = uvec2(~0u);
  if (high.y - ~high.x < 4096) {
    own = uvec2(0);
    forget_indices();
    EACH_NUMBER(own = max(own, mix(uvec2(0), uvec2(~number.x, number.x), equal(uvec2(~number.y, number.y), high))));
    low = largest_of_all(own, 2);
  }
  smallest = ~Key(low.x, high.x);
  return subtract(Key(low.y, high.y), smallest);
}

#endif
