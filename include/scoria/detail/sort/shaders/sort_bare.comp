#version 460
// A finish for bare keys only: integers of up to 32 bits, all of which count, and which carry nothing and lie in one
// piece. It needs half the registers, so twice as many workgroups run at once. `plan.jobs` leads to bare_list.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#define BINS_APART
#include "scoria/detail/sort/shaders/plan.glsl"
#include "scoria/detail/sort/shaders/store.glsl"
#include "scoria/detail/sort/shaders/tile_sort.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
};

Key number_in(uint row, const bool special) { return ordered_quickly(sort, keys[row]); }

void main() {
  begin_workgroup();
  const Job job = take_job(plan, bare_list, job_at(plan, plan.jobs, group_index()));
  if (job.size == 0) return;
  begin_output(job.begin, job.size);
  const Address from = key_address(columns(sort, job.flags & place_flags).keys, job.begin);
  EACH_ROW(row) keys[row] = load_near(from, index_or_last(row));
  clear_range();
  clear_bins();
  barrier();
  special_keys = false;
  const Key range = find_range();
  make_marks(range, 0);
  const uint fullest = stage_in_bins(sort);
  if (range.x != 0) sort_staged(max(fullest, 1u), true);
  if (range.x == 0) barrier();
  forget_indices();
  EACH_ROW(row) slots[row] = staged[skewed_output_slot(row)];
  marks_to_keys(sort, range);
  store_keys(sort.result.keys);
}
