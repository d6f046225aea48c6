// Merges sorted runs, MERGE_WAYS at a time. A thread searches the other runs for its key, and so knows where it goes.
// That is more work than a pass, but takes few dispatches and no regard of the keys' width.
#ifndef SCORIA_SORT_MERGE_GLSL
#define SCORIA_SORT_MERGE_GLSL

#include "scoria/detail/sort/shaders/data.glsl"

const uint MERGE_WAYS = 1 << merge_ways_log;

// How often sorted runs of `run` keys are merged to make one of `count`, which is not 0.
uint merge_rounds(uint count, uint run) { return uint(findMSB((count - 1) / run) + merge_ways_log) / merge_ways_log; }

bool has_room(uint index, uint step, uint end) { return IS_HUGE ? step <= end - index : index + step <= end; }

// Where the key at `index` of `size` keys belongs. The first runs have `sort.row_length` keys, a power of two.
uint merged_index(Sort sort, Address keys, uint size, uint round, uint index, Key number) {
  const uint run_log = findMSB(sort.row_length) + merge_ways_log * round;
  const uint own = index >> run_log;
  const uint first = own & ~(MERGE_WAYS - 1);
  uint found[MERGE_WAYS - 1];  // Each moves on past the keys that go before ours.
  uint ends[MERGE_WAYS - 1];
  uint target = index - ((own - first) << run_log);
  [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) {
    const uint run = first + way + uint(first + way >= own);
    found[way] = min(run, ((size - 1) >> run_log) + 1) << run_log;
    if (IS_HUGE && run > (size - 1) >> run_log) found[way] = size;
    ends[way] = min(step_on(found[way], 1u << run_log), size);
    target -= found[way];
  }
  [[dont_unroll]] for (uint stride = 1u << run_log; stride != 0; stride /= 2) {
    Key probes[MERGE_WAYS - 1];
    [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) {
      if (has_room(found[way], stride, ends[way])) probes[way] = load_key(keys, found[way] + stride - 1);
    }
    [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) {
      const Key other = ordered(sort, probes[way]);
      const bool before = first + way < own ? !is_less(number, other) : is_less(other, number);
      if (has_room(found[way], stride, ends[way]) && before) found[way] += stride;
    }
  }
  [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) target += found[way];
  return target;
}

void move_element(Columns from, uint index, Key key, Columns to, uint target) {
  store_key(to.keys, target, key);
  for (uint word = 0; word < VALUE_WORDS; ++word) {
    store_value(to.values, target, word, load_value(from.values, index, word));
  }
}

void merge_element(Sort sort, Columns from, Columns to, uint size, uint round, uint index) {
  const Key key = load_key(from.keys, index);
  const uint target = merged_index(sort, from.keys, size, round, index, ordered(sort, key));
  move_element(from, index, key, to, target);
}

#endif
