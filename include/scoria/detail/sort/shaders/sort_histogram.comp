#version 460
// Before the sweeps: counts the digits of every place in one read of the keys, and clears the look-back's table.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#define NO_SUBGROUPS
#include "scoria/detail/sort/shaders/tally.glsl"
#include "scoria/detail/sort/shaders/tile.glsl"

// Two places share a word, and the host starts enough workgroups for 16 bits to do. Each pair of places has COPIES
// tables, each in a bank of its own. Neighbouring threads use different copies and take the pairs in different orders,
// so that they never meet in a bank, whatever the keys.
layout(constant_id = histogram_copies_id) const uint COPIES = 4;
const uint PLACE_PAIRS = (PLACES + 1) / 2;
const uint TABLES = PLACE_PAIRS * COPIES;
shared uint counts[BUCKETS * TABLES];

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
  uint verdicts;  // how many there are
};

bool special = false;
uint crowding = 0;

void count_number(uint number) {
  number >>= first_bit(sort);
  if (PLACES == 4) number = thread % TABLES >= COPIES ? number >> 16 | number << 16 : number;
  [[unroll]] for (uint place = 0; place < PLACES; ++place) {
    const uint table = (thread + place / 2 * COPIES) % TABLES;
    const uint digit = number >> 8 * place & 255u;
    atomicAdd(counts[digit * TABLES + table], place % 2 == 0 ? 1u : 0x10000u + opaque_zero(sort));
  }
}

// Does not wait for them.
void request_keys(uint tile) {
  const Address own = key_address(sort.source.keys, tile * TILE + thread);
  EACH_ROW(row) keys[row] = load_near(own, row * THREADS);
}

// A whole tile whose keys have been requested. So is `next` if it is an earlier one.
void count_tile(uint tile, uint next) {
  if (has_special_keys()) {
    special = true;
    EACH_ROW(row) slots[row] = ordered(sort, keys[row]).x;
  } else {
    EACH_ROW(row) slots[row] = ordered_quickly(sort, keys[row]).x;
  }
  if (next < tile) request_keys(next);
  EACH_ROW(row) count_number(slots[row]);
  // One pair stands for all the thread's keys.
  if (PLACES == 4 && ROWS > 1 && (slots[0] ^ slots[ROWS - 1]) >> 16 == 0) crowding += ROWS;
}

void count_last_tile(uint begin, uint size) {
  tile_size = size;
  EACH_ROW(row) keys[row] = load_near(key_address(sort.source.keys, begin), index_or_last(row));
  special = has_special_keys();
  EACH_KEY(row) count_number(ordered(sort, keys[row]).x);
}

shared uvec3 findings;  // as the first three words of the tally

void add_to_tally(uint first_number) {
  Tally tally = tally_of(plan);
  uint varying_places = 0;
  for (uint entry = thread; entry < PLACE_PAIRS * BUCKETS; entry += THREADS) {
    uvec2 sums = uvec2(0);
    [[unroll]] for (uint copy = 0; copy < COPIES; ++copy) {
      const uint halves = counts[entry % BUCKETS * TABLES + entry / BUCKETS * COPIES + (copy + entry) % COPIES];
      sums += uvec2(halves & 0xFFFFu, halves >> 16);
    }
    [[unroll]] for (uint upper = 0; upper < 2; ++upper) {
      if (sums[upper] == 0) continue;
      const uint place = entry / BUCKETS * 2 + upper;
      atomicAdd(tally.digits[place * BUCKETS + entry % BUCKETS], sums[upper]);
      varying_places |= uint(entry % BUCKETS != (first_number >> 8 * place & 255u)) << place;
    }
  }
  if (varying_places != 0) atomicOr(findings.x, varying_places);
  if (special) findings.y = 1;
  if (crowding != 0) atomicAdd(findings.z, crowding);
  barrier();
  if (thread != 0) return;
  atomicOr(tally.varying_places, findings.x);
  if (findings.y != 0) atomicOr(tally.special, 1);
  if (findings.z != 0) atomicAdd(tally.crowding, findings.z);
}

void main() {
  thread = THREAD;
  const uint count = element_count(sort.count, sort.capacity);
  const uint tiles = divide_up(count, TILE);
  const uint groups = min(group_count(), tiles);
  if (group_index() >= groups) return;
  const Key first_key = load_near(sort.source.keys, 0);
  for (uint word = thread; word < BUCKETS * TABLES; word += THREADS) counts[word] = 0;
  if (thread == 0) findings = uvec3(0);
  if (check_passed(plan, verdicts)) return;

  // Backwards: the cache tends to hold the end of the input, and the first sweep then finds the start there.
  const uint last = tiles - 1;
  if (group_index() == 0) count_last_tile(last * TILE, count - last * TILE);
  uint tile = last - (group_index() == 0 ? groups : group_index());
  if (tile < last) request_keys(tile);
  [[dont_unroll]] for (; tile < last; tile -= groups) count_tile(tile, tile - groups);

  const uint table_vectors = divide_up(count, plan.pass_tile * band_tiles) * (band_rows * BUCKETS / 4);
  for (uint i = group_index() * THREADS + thread; i < table_vectors; i += groups * THREADS) {
    TABLE_AT(Words4, part_of(plan, plan.tables), i, 16) = uvec4(0);
  }
  barrier();
  add_to_tally(ordered(sort, first_key).x >> first_bit(sort));
}
