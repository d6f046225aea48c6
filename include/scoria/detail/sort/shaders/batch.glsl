// A workgroup takes up to `plan.batch` consecutive jobs of a pass or of the finish, so that it can request the keys of
// each while it still works on the one before.
#ifndef SCORIA_SORT_BATCH_GLSL
#define SCORIA_SORT_BATCH_GLSL

#include "scoria/detail/sort/shaders/plan.glsl"
#include "scoria/detail/sort/shaders/workgroup.glsl"

const uint MOST_JOBS = 16;
shared uvec4 job_halves[2][MOST_JOBS + 2];
uint first_job;
uint job_count;

// How many jobs the last workgroups take.
uint jobs_of_last(Plan plan, uint groups) {
  const uint level = min(groups / TAPER, plan.batch - 1);
  return (groups - level * TAPER / 2) * (level + 1);
}

// Thread i takes job i. A barrier must come before the others read it. The jobs outside the batch are all zeros.
void take_jobs(Plan plan, uint pass) {
  const uint later = group_count() - 1 - group_index();
  const uint batch = min(later / TAPER + 1, plan.batch);
  first_job = jobs_of_last(plan, group_count()) - jobs_of_last(plan, later + 1);
  JobRef own = job_of_pass(plan, pass, first_job + min(thread, batch - 1));
  const uvec4 first_half = own.halves[0];
  const uvec4 second_half = own.halves[1];
  job_count = min(max(head_of(plan, job_list(pass)).entries, first_job) - first_job, batch);
  if (thread < MOST_JOBS) {
    const uint kept = thread < job_count && first_half.y != 0 ? ~0u : 0u;
    job_halves[0][thread] = first_half & kept;
    job_halves[1][thread] = second_half & kept;
  }
}

// From -1 to one past the batch.
Job job_in_batch(uint index) { return job_from(job_halves[0][index % MOST_JOBS], job_halves[1][index % MOST_JOBS]); }

#endif
