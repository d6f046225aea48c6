// Each workgroup finds a piece of a segment for itself, so that no step has to list them. See pieces.glsl.
//
// The first `plan.jobs` workgroups take the first pieces of as many segments. Each further one writes a post, and takes
// the piece that holds it, if it is the first post there and no other workgroup or step has that piece.
// Offsets that fall give jobs that overlap, but lie within the span.
#ifndef SCORIA_SORT_PIECE_JOBS_GLSL
#define SCORIA_SORT_PIECE_JOBS_GLSL

#include "scoria/detail/sort/shaders/pieces.glsl"
#include "scoria/detail/sort/shaders/plan.glsl"

shared uint last_found;

// The last of the segments that starts at or before `index`, or else the first. All threads call it.
uint search_offsets(Address offsets, uint segments, uint index) {
  if (THREAD == 0) last_found = 0;
  barrier();
  uint first = 0;
  [[dont_unroll]] for (uint left = segments; left > 1;) {
    const uint stride = divide_up(left, THREADS);
    const uint probe = min(first + THREAD * stride, segments - 1);
    if (load_word(offsets, probe) <= index) atomicMax(last_found, probe);
    barrier();
    first = last_found;
    left = stride;
    if (left > 1) barrier();
  }
  return first;
}

// Its flags name the place that the sorted keys go to.
Job piece_job(Sort sort, Plan plan, Address offsets) {
  const Job none = plain_job(0, 0, 0, 0);
  const bool has_post = group_index() >= plan.jobs;
  const uint post = group_index() - plan.jobs;
  const uint index = post * plan.pass_tile;
  if (has_post && index >= sort.capacity) return none;
  const uint count = element_count(sort.count, sort.capacity);
  const uint segment = !has_post          ? group_index()
                       : is_null(offsets) ? index / sort.row_length
                                          : search_offsets(offsets, plan.segment_room, index);
  const uvec2 bounds = min(is_null(offsets) ? uvec2(segment, segment + 1) * sort.row_length
                                            : uvec2(load_word(offsets, segment), load_word(offsets, segment + 1)),
                           count);
  const uint size = max(bounds.y, bounds.x) - bounds.x;
  const Pieces pieces = cut_segment(bounds.x, size, TILE);
  uint piece = 0;
  if (has_post) {
    const bool holds_post = index - bounds.x < size;
    if (THREAD == 0) Words2(plan.base).at[post] = uvec2(bounds.x, holds_post && pieces.count > 1 ? size : 0u);
    if (!holds_post || size <= plan.pass_tile) return none;
    piece = piece_at(pieces, index);
    if (index - start_of(pieces, piece) >= plan.pass_tile || (piece == 0 && plan.jobs != 0)) return none;
  }
  const uint begin = start_of(pieces, piece);
  return plain_job(begin, start_of(pieces, piece + 1) - begin, bounds.x, pieces.count > 1 ? SPARE : RESULT);
}

#endif
