#version 460
// Each workgroup sorts up to a tile of keys completely: a small input, a run to be merged, one or more segments, a
// piece of one, or a window of buckets after the last pass.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/batch.glsl"
#include "scoria/detail/sort/shaders/load.glsl"
#include "scoria/detail/sort/shaders/merge.glsl"
#include "scoria/detail/sort/shaders/piece_jobs.glsl"
#include "scoria/detail/sort/shaders/store.glsl"
#include "scoria/detail/sort/shaders/tile_sort.glsl"

layout(constant_id = work_id) const uint WORK = work_runs;

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
  Address offsets;
};

Job run_job() {
  const uint count = element_count(sort.count, sort.capacity);
  const uint runs = WORK == work_runs ? 1 : TILE / sort.row_length;
  const bool is_past_end = IS_HUGE && group_index() > count / (runs * sort.row_length);
  const uint begin = is_past_end ? count : min(group_index() * runs * sort.row_length, count);
  return Job(begin, min(count - begin, runs * sort.row_length), begin, 0, runs, 0, packed_flag, group_index() * runs);
}

// So that the merges end in the result.
uint target_of_runs() {
  return merge_rounds(element_count(sort.count, sort.capacity), sort.row_length) % 2 == 1 ? SPARE : RESULT;
}

bool is_packed(Job job) {
  return (WORK == work_small || WORK == work_rows) && (job.flags & packed_flag) != 0 && job.tiles > 1;
}

// Each segment is a tie, and a run in which the keys are numbered from 0.
void mark_segments(Job job) {
  clear_runs();
  barrier();
  const uint first = step_on(job.segment, thread);
  const uint end = step_on(job.segment, job.tiles);
  [[dont_unroll]] for (uint segment = first; segment < end; segment = step_on(segment, THREADS)) {
    const uvec2 bounds = is_null(offsets) ? uvec2(segment, segment + 1) * sort.row_length
                                          : uvec2(load_word(offsets, segment), load_word(offsets, segment + 1));
    const uvec2 within = min(bounds - job.begin, job.size);
    if (within.x < within.y) mark_run(within.x, within.y, -within.x);
  }
  if (VALUE_WORDS == 1 && is_null(sort.source.values)) {
    follow_runs();
    EACH_ROW(row) values[row] = sources[row];
  } else {
    barrier();
  }
  heads = run_heads[thread * ROWS / 32] >> (thread * ROWS % 32) & OWN_SLOTS;
}

shared bool has_special;

Key number_in(uint row, const bool special) {
  return special ? ordered(sort, keys[row]) : ordered_quickly(sort, keys[row]);
}

uint put_at(uint row) { return skewed_row(thread, row); }
uint take_from(uint row) { return slots[row]; }

bool keys_are_sorted;  // Otherwise `slots` tells where each row's output is staged.

void order_tile(Job job) {
  clear_range();
  if (thread == 0) has_special = false;
  heads = 0;
  if (is_packed(job)) mark_segments(job);
  barrier();
  clear_bins();
  forget_indices();
  special_keys = has_special_keys();
  if (VALUE_WORDS == 0 && special_keys) has_special = true;
  const Key range = find_range();
  const bool by_bins = range != Key(0) && !is_packed(job);
  keys_are_sorted =
      VALUE_WORDS == 0 && !KEY_IS_WIDE && by_bins && !(KEY_IS_FLOAT && has_special) && all_bits_count(sort);
  make_marks(range, keys_are_sorted ? 0 : INDEX);
  if (!by_bins) {
    unsorted_bits = int(bit_length(range));
    EACH_ROW(row) staged[put_at(row)] = index_of(row);
  }
  sort_marks(sort, by_bins);
  forget_indices();
  EACH_ROW(row) slots[row] = staged[skewed_output_slot(row)];
  if (keys_are_sorted) {
    marks_to_keys(sort, range);
  } else {
    EACH_ROW(row) slots[row] = skewed(slots[row] & INDEX);
  }
}

void find_order(Job job) {
  begin_output(job.begin, job.size);
  keys_are_sorted = false;
  if (WORK == work_windows && (job.size == 0 || (job.flags & in_order_flag) != 0)) {
    EACH_ROW(row) slots[row] = skewed_output_slot(row);
  } else {
    order_tile(job);
  }
}

void write_tile(Job job, Columns to) {
  begin_output(job.begin, job.size);
  if (keys_are_sorted) {
    store_keys(to.keys);
  } else {
    store_tile(columns(sort, job.flags & place_flags), to);
  }
}

void sort_one_job() {
  Job job = WORK == work_pieces  ? piece_job(sort, plan, offsets)
            : WORK == work_small ? take_job(plan, small_list, job_at(plan, plan.jobs, group_index()))
                                 : run_job();
  if (job.size == 0) return;
  const uint piece_target = job.flags & place_flags;
  job.flags = (job.flags & packed_flag) | SOURCE;
  if (WORK == work_runs) job.origin = 0;
  follow_one_run(job);
  request_tile(sort, job);
  receive_tile(sort, job);
  find_order(job);
  write_tile(job, columns(sort, WORK == work_runs ? target_of_runs() : WORK == work_pieces ? piece_target : RESULT));
}

// The next keys are requested once the sort has freed its registers.
void sort_batch() {
  take_jobs(plan, plan.passes);
  if (job_count == 0) return;
  Words table = table_of(plan, max(plan.passes, 1u) - 1);
  [[dont_unroll]] for (uint index = 0; index <= job_count; ++index) {
    barrier();
    forget_indices();
    receive_tile(sort, job_in_batch(index - 1));
    request_runs(table, job_in_batch(index), 0);
    find_order(job_in_batch(index - 1));
    forget_indices();
    find_sources(table, job_in_batch(index), plan.pass_tile);
    request_tile(sort, job_in_batch(index));
    forget_indices();
    if (index != 0) write_tile(job_in_batch(index - 1), sort.result);
  }
}

void main() {
  begin_workgroup();
  if (WORK == work_windows) {
    sort_batch();
  } else {
    sort_one_job();
  }
}
