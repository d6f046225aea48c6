// Between two stages the threads trade points through shared memory, in as many rounds as its size demands.

// Spreads a stride of POINTS over the banks.
#define PADDED(position) ((position) + (position) / POINTS)

void exchange(uint span, bool tile_in_use) {
  const uint position = thread / span * span * POINTS + thread % span;
  const uint part_written = PARTS == 1 ? 0 : position / (LENGTH / PARTS);
  const uint to = line * PITCH + PADDED(position % (LENGTH / PARTS));
  const uint step = PADDED(span);
  if (STORES_ACROSS != LOADS_ACROSS) assign_threads(STORES_ACROSS);
  const uint from = line * PITCH + PADDED(thread);
  Complex received[POINTS];
  EACH_ROUND(
    const uint c = round_index / PARTS; const uint part = round_index % PARTS;
    if (tile_in_use || round_index > 0) barrier();
    if (part == part_written) { EACH_POINT(tile[to + k * step] = COMPONENT(x[k], c);) }
    barrier();
    EACH_POINT_OF_PART(COMPONENT(received[part * (POINTS / PARTS) + k], c) = tile[from + PADDED(k * THREADS)];)
  )
  EACH_POINT(x[k] = received[k];)
}
