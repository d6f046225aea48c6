// The function STEP takes the points X of one stage to the NEXT_X of the next, through shared memory. A butterfly's
// results lie SPAN apart in the tile, and the next stage's points NEXT_STRIDE.
//
// A tile that is larger than shared memory goes in rounds: real parts and then imaginary parts, and PART_SIZE of each
// at a time. After each BLOCK of elements, PAD more keep the banks apart.

#define PADDED(position) ((position) + (position) / BLOCK * PAD)

// A butterfly whose points lie `step` apart is either within one part, or starts in the first and goes through all.
#define IS_SPREAD(step, radix) (step * radix > PART_SIZE)
#define FIND_BUTTERFLY(i, step, radix, parts, slots)                                                 \
  const uvec2 b = divide_butterfly(i, radix, step);                                                  \
  const uint position = (step * radix == TILE ? 0 : b.x * (step * radix)) + b.y;                     \
  parts[i] = PART_SIZE == TILE || IS_SPREAD(step, radix) ? 0 : position / PART_SIZE;                 \
  slots[i] = PADDED(position - parts[i] * PART_SIZE);
#define MAY_HAVE_PART(step, radix, own_part) (IS_SPREAD(step, radix) || own_part == part)
#define POINT_IS_IN_PART(step, radix) (!IS_SPREAD(step, radix) || q * step / PART_SIZE == part)

void STEP() {
  uint part_sent[X.length()], to[X.length()], part_taken[NEXT_X.length()], from[NEXT_X.length()];
  EACH_BUTTERFLY(i, FIND_BUTTERFLY(i, SPAN, RADIX, part_sent, to))
  EACH_NEXT_BUTTERFLY(i, FIND_BUTTERFLY(i, NEXT_STRIDE, NEXT_RADIX, part_taken, from))
  EACH_COMPONENT(c, EACH_PART(part,
    if (TILE_IS_IN_USE || c + part > 0) barrier();
    EACH_BUTTERFLY(i, if (HOLDS(i, RADIX) && MAY_HAVE_PART(SPAN, RADIX, part_sent[i])) {
      EACH_POINT(q, if (POINT_IS_IN_PART(SPAN, RADIX)) {
        tile[to[i] + PADDED(q * SPAN % PART_SIZE)] = COMPONENT(X[i][q], c);
      })
    })
    barrier();
    EACH_NEXT_BUTTERFLY(i, if (MAY_HAVE_PART(NEXT_STRIDE, NEXT_RADIX, part_taken[i])) {
      EACH_NEXT_POINT(q, if (POINT_IS_IN_PART(NEXT_STRIDE, NEXT_RADIX)) {
        COMPONENT(NEXT_X[i][q], c) = tile[from[i] + PADDED(q * NEXT_STRIDE % PART_SIZE)];
      })
    })
  ))
}
