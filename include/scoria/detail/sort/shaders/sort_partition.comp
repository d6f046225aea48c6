#version 460
// One pass: a workgroup orders a tile of a segment by bucket, stably, and writes it out in one piece, with a row of the
// table that tells where each bucket's run ends. Whoever reads a bucket next gathers its runs, so no workgroup needs to
// know of another, and nothing is counted beforehand.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#define WARP_STRIPED
#include "scoria/detail/sort/shaders/batch.glsl"
#include "scoria/detail/sort/shaders/load.glsl"
#include "scoria/detail/sort/shaders/rank.glsl"
#include "scoria/detail/sort/shaders/store.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
  uint pass;
};

shared uvec4 segment_parts[2][MOST_JOBS + 3];  // of each job's segment, what tells a key's bucket

void take_segments() {
  if (thread >= job_count) return;
  const Segment own = segment_at(plan, job_in_batch(thread).segment).it;
  segment_parts[0][thread] = uvec4(own.base, own.shift, own.depth);
  segment_parts[1][thread] = uvec4(own.splitters, own.buckets, 0, 0);
}

Segment segment;

void read_segment(uint index) {
  const uvec4 first = segment_parts[0][index];
  segment.base = first.xy;
  segment.shift = first.z;
  segment.depth = first.w;
  segment.splitters = segment_parts[1][index].x;
  segment.buckets = segment_parts[1][index].y;
}

// Where each bucket starts, skewed, so that the first steps of a search read from different banks.
const uint SPLITTER_WORDS = BUCKETS / 32 * 33;
shared uint splitters[KEY_IS_WIDE ? 1 : SPLITTER_WORDS];
shared uvec2 wide_splitters[KEY_IS_WIDE ? SPLITTER_WORDS : 1];

void load_splitters() {
  EACH_SHARE(bucket, BUCKETS) {
    if (bucket == 0 || bucket >> segment.depth != 0) continue;
    const Key splitter = splitters_of(plan, segment).at[bucket - 1];
    if (KEY_IS_WIDE) wide_splitters[skewed(bucket)] = splitter;
    if (!KEY_IS_WIDE) splitters[skewed(bucket)] = splitter.x;
  }
}

const uint SEARCHED = 8;  // rows at a time
#define EACH_SEARCHED(k) [[unroll]] for (uint k = 0; k < SEARCHED; ++k) if (first + k < ROWS)

bool special;

void find_buckets_from(const uint first) {
  if (first >= ROWS) return;
  Key numbers[SEARCHED];
  EACH_SEARCHED(k) numbers[k] = ordered_quickly(sort, keys[first + k]);
  if (special) EACH_SEARCHED(k) numbers[k] = ordered(sort, keys[first + k]);
  if (segment.depth == 0) {
    EACH_SEARCHED(k) slots[first + k] = even_bucket(segment, numbers[k]) << 16;
    return;
  }
  uint found[SEARCHED];  // skewed
  EACH_SEARCHED(k) found[k] = 0;
  [[dont_unroll]] for (uint step = segment.buckets / 2; step != 0; step /= 2) {
    EACH_SEARCHED(k) {
      const uint further = found[k] + skewed(step);
      const Key splitter = KEY_IS_WIDE ? wide_splitters[further] : Key(splitters[further], 0);
      if (!is_less(numbers[k], splitter)) found[k] = further;
    }
  }
  // Times 32/33, rounded up.
  EACH_SEARCHED(k) slots[first + k] = (found[k] * 63550 + 64000) & 0xFFFF0000u;
}

// Not a loop: NVIDIA's compiler unrolls none that holds another.
void find_buckets() {
  special = has_special_keys();
  find_buckets_from(0);
  find_buckets_from(8);
  find_buckets_from(16);
  find_buckets_from(24);
  find_buckets_from(32);
  find_buckets_from(40);
}

shared uint run_ends[BUCKETS];

// Rows without a key go last, in the last bucket. A barrier must come before `run_ends` is read.
void order_tile() {
  if (thread == 0) misranked = false;
  barrier();
  clear_counters();
  find_buckets();
  const bool padded = !has_key(ROWS - 1);
  if (padded) EACH_ROW(row) slots[row] = has_key(row) ? slots[row] : (BUCKETS - 1) << 16;

  // Equal keys that carry nothing cannot be told apart.
  const bool order_matters = VALUE_WORDS > 0 || !all_bits_count(sort);
  bool verifies = TRUSTS_ATOMICS && VALUE_WORDS > 0 && trust_subgroups;
  [[dont_unroll]] for (;; verifies = false) {
    barrier();
    rank_keys(padded || (!verifies && (order_matters || special)));
    ranks_to_slots();
    EACH_OWN_BUCKET(k) run_ends[own_bucket(k)] = min(bucket_ends[k], tile_size);
    if (!verifies || slots_are_stable()) break;
    EACH_ROW(row) slots[row] &= 0xFFFF0000u;
    clear_counters();
    forget_indices();
  }
}

uint put_at(uint row) { return slots[row]; }
uint take_from(uint row) { return skewed_output_slot(row); }

bool partitions(Job job) { return job.size != 0 && (job.flags & in_order_flag) == 0; }

void find_slots(Job job) {
  tile_size = job.size;
  if (partitions(job)) {
    order_tile();
  } else {
    EACH_ROW(row) slots[row] = index_of(row);
  }
  EACH_ROW(row) slots[row] = skewed(slots[row] & 0xFFFFu);
}

void write_tile(Job job, uint row) {
  begin_output(job.begin, job.size);
  store_tile(columns(sort, job.flags & place_flags), columns(sort, target_of_pass(plan, pass)));
  if (!partitions(job)) return;
  EACH_SHARE(word, ROW_WORDS) {
    const uint index = table_index(row, word);
    TABLE_AT(Words, table_of(plan, pass), index, 4) = run_ends[2 * word] | run_ends[2 * word + 1] << 16;
  }
}

void main() {
  begin_workgroup();
  one = 1 + opaque_zero(sort);
  take_jobs(plan, pass);
  take_segments();
  uint loaded_segment = ~0u;
  barrier();
  Words table = table_of(plan, max(pass, 1u) - 1);
  if (job_count == 0) return;
  [[dont_unroll]] for (uint index = 0; index <= job_count; ++index) {
    forget_indices();
    const Job job = job_in_batch(index - 1);
    if (partitions(job)) {
      read_segment(index - 1);
      if (job.segment != loaded_segment && segment.depth != 0) load_splitters();
      loaded_segment = job.segment;
    }
    receive_tile(sort, job);
    request_runs(table, job_in_batch(index), 0);
    forget_indices();
    find_slots(job);
    forget_indices();
    find_sources(table, job_in_batch(index), plan.pass_tile);
    request_tile(sort, job_in_batch(index));
    forget_indices();
    if (job.size != 0) {
      write_tile(job_in_batch(index - 1), first_job + index - 1);
    } else {
      barrier();
    }
  }
}
