#version 460
// A sample now and then leaves a bucket larger than a tile. The finish has sorted its pieces, of `sort.row_length`
// keys, and one workgroup merges them in pairs. `plan.jobs` leads to the list.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#define COHERENCE coherent
#include "scoria/detail/sort/shaders/merge.glsl"
#include "scoria/detail/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
};

// A lone workgroup mostly waits for memory, so a thread searches for ROWS keys at once.
#define EACH_ROW(row) [[unroll]] for (uint row = 0; row < ROWS; ++row)

Job job;

// Each key goes past those of the neighbouring run that come before it. A `run` that holds the whole job only moves
// them, and 0 stands for 2^32.
void merge_tile(Columns from, Columns to, uint first, uint run) {
  const Address bucket = key_address(from.keys, job.begin);
  uint indices[ROWS];
  Key keys[ROWS];
  uint passed[ROWS];
  EACH_ROW(row) {
    indices[row] = min(first + row * THREADS, job.size - 1);
    keys[row] = load_key(bucket, indices[row]);
    passed[row] = 0;
  }
  [[dont_unroll]] for (uint stride = run < job.size ? run : 0; stride != 0; stride /= 2) {
    EACH_ROW(row) {
      const uint probe = ((indices[row] & ~(run - 1)) ^ run) + passed[row] + stride - 1;
      const Key other = ordered(sort, load_key(bucket, min(probe, job.size - 1)));
      const Key own = ordered(sort, keys[row]);
      const bool before = mix(is_less(other, own), !is_less(own, other), (indices[row] & run) != 0);
      passed[row] += all(bvec3(before, probe < job.size, passed[row] < run)) ? stride : 0u;
    }
  }
  EACH_ROW(row) {
    if (first + row * THREADS >= job.size) continue;
    move_element(from, job.begin + indices[row], keys[row], to, job.begin + (indices[row] & ~run) + passed[row]);
  }
}

void main() {
  job = take_job(plan, oversize_list, job_at(plan, plan.jobs, group_index()));
  uint place = RESULT;
  [[dont_unroll]] for (uint run = sort.row_length; (run != 0 && run < job.size) || place != RESULT; run *= 2) {
    const Columns from = columns(sort, place);
    place = place == RESULT ? SPARE : RESULT;
    [[dont_unroll]] for (uint first = THREAD; first < job.size; first = step_on(first, TILE)) {
      merge_tile(from, columns(sort, place), first, run);
    }
    memoryBarrierBuffer();
    barrier();
  }
}
