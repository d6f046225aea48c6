#version 460
// One round of merging sorted runs, MERGE_WAYS at a time. A thread searches the other runs for its key, and so knows
// where it goes. That is more work than a radix pass, but takes few dispatches and no regard of the keys' width.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Address list;
  Address jobs;    // for each first run: its segment's start and length, and its own start in that
  uint job_limit;  // 0: the whole input is one segment
  uint first_run;  // a power of two
  uint round;
};

// Where the key at `index` of a segment of `size` keys belongs.
uint merged_index(Address keys, uint size, uint index, Key number) {
  const uint run_log = findMSB(first_run) + MERGE_WAYS_LOG * round;
  const uint own = index >> run_log;
  const uint first = own & ~(MERGE_WAYS - 1);
  uint found[MERGE_WAYS - 1];  // Each moves on past the keys that go before ours.
  uint ends[MERGE_WAYS - 1];
  uint target = index - ((own - first) << run_log);
  [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) {
    const uint run = first + way + uint(first + way >= own);
    found[way] = min(run, ((size - 1) >> run_log) + 1) << run_log;
    ends[way] = min(found[way] + (1u << run_log), size);
    target -= found[way];
  }
  [[dont_unroll]] for (uint stride = 1u << run_log; stride != 0; stride /= 2) {
    Key probes[MERGE_WAYS - 1];
    [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) {
      if (found[way] + stride <= ends[way]) probes[way] = load_key(keys, found[way] + stride - 1);
    }
    [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) {
      const Key other = ordered(sort, probes[way]);
      const bool before = first + way < own ? !is_less(number, other) : is_less(other, number);
      if (found[way] + stride <= ends[way] && before) found[way] += stride;
    }
  }
  [[unroll]] for (uint way = 0; way < MERGE_WAYS - 1; ++way) target += found[way];
  return target;
}

void main() {
  uint begin = 0;
  uint size;
  uint index;
  if (job_limit == 0) {
    size = element_count(sort.count, sort.capacity);
    index = group_index() * THREADS + THREAD;
  } else {
    if (group_index() >= min(JobList(list).head.count, job_limit)) return;
    const uvec4 job = Words4(jobs).at[group_index()];
    begin = job.x;
    size = job.y;
    index = job.z + gl_WorkGroupID.z * THREADS + THREAD;
  }
  if (index >= size || round >= merge_rounds(size, first_run)) return;

  const bool to_result = (merge_rounds(size, first_run) - round) % 2 == 1;
  const Columns from = columns(sort, to_result ? SPARE : RESULT);
  const Columns to = columns(sort, to_result ? RESULT : SPARE);
  const Key key = load_key(from.keys, begin + index);
  const uint target = begin + merged_index(key_address(from.keys, begin), size, index, ordered(sort, key));
  store_key(to.keys, target, key);
  for (uint word = 0; word < VALUE_WORDS; ++word) {
    store_value(to.values, target, word, load_value(from.values, begin + index, word));
  }
}
